//! Work that ends at a time, as it would on Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::pool::Pool;
use crate::search::Control;

const POLL: Duration = Duration::from_millis(20);

/// `work` gets a pool that is also interrupted once the time is over. With no time, it gets this one.
pub fn within<T>(time: Option<Duration>, pool: &Pool, work: impl FnOnce(&Pool) -> T) -> T {
    let Some(time) = time else { return work(pool) };
    let start = Instant::now();
    let timed = &Pool { jobs: pool.jobs, interrupt: Control::default() };
    let (working, is_working) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while start.elapsed() < time && !pool.interrupt.is_stopped() {
                if is_working.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
            timed.interrupt.stop();
        });
        let _working = working;
        work(timed)
    })
}
