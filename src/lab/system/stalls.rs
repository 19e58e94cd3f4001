//! Noticing when the machine, and not an engine, has lost time.

use std::fs;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const BEAT: Duration = Duration::from_millis(4);
/// A longer wait between two beats is a stall.
const LONGEST_BEAT: Duration = Duration::from_millis(10);

struct Heart {
    last_beat: Instant,
    stalled: Duration,
}

/// How long the lab's whole process has stood still, since the first call: stopped, swapped out, or on a paused machine.
pub fn lab_stood_still() -> Duration {
    static HEART: LazyLock<Mutex<Heart>> = LazyLock::new(|| {
        thread::spawn(|| {
            loop {
                thread::sleep(BEAT);
                lab_stood_still();
            }
        });
        Mutex::new(Heart { last_beat: Instant::now(), stalled: Duration::ZERO })
    });
    // Every caller beats too, since it may wake from a stall before the thread does.
    let mut heart = HEART.lock().unwrap_or_else(PoisonError::into_inner);
    let gap = heart.last_beat.elapsed();
    heart.last_beat += gap;
    if gap > LONGEST_BEAT {
        heart.stalled += gap;
    }
    heart.stalled
}

/// How long this thread has waited for a core. Only Linux says; elsewhere it is 0.
pub fn thread_waited() -> Duration {
    waited(Path::new("/proc/thread-self"))
}

/// The same for the thread of a process that has waited longest.
pub fn process_waited(id: u32) -> Duration {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    threads.map(|thread| waited(&thread.path())).max().unwrap_or_default()
}

fn waited(thread: &Path) -> Duration {
    let counters = fs::read_to_string(thread.join("schedstat")).unwrap_or_default();
    Duration::from_nanos(counters.split(' ').nth(1).and_then(|text| text.parse().ok()).unwrap_or(0))
}
