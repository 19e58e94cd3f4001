//! How long a thread or another program has had a core, which a busy machine hardly changes.

use std::time::{Duration, Instant};

#[cfg(unix)]
pub type ThreadTime = cpu_time::ThreadTime;
/// Windows counts a thread's time in steps that are longer than a short search.
#[cfg(not(unix))]
pub type ThreadTime = Instant;

/// The share of the time for which a thread that never waits has a core just now.
pub fn available_share() -> f64 {
    /// Several of the scheduler's slices.
    const WORK: Duration = Duration::from_millis(20);
    let (started, worked) = (Instant::now(), ThreadTime::now());
    while worked.elapsed() < WORK {}
    WORK.div_duration_f64(started.elapsed())
}

/// Of a process and all that it has started, since an engine may be a script around the real one. Only Linux says.
#[cfg(target_os = "linux")]
pub fn of_process(id: u32) -> Option<Duration> {
    use std::fs;

    let threads = fs::read_dir(format!("/proc/{id}/task")).ok()?.flatten();
    let children: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    let living: Duration = children.split_whitespace().filter_map(|child| of_process(child.parse().ok()?)).sum();
    Some(linux::own_time(id)? + linux::time_of_ended_children(id)? + living)
}

#[cfg(not(target_os = "linux"))]
pub fn of_process(_id: u32) -> Option<Duration> {
    None
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod linux {
    use std::time::Duration;

    /// The unit of `/proc/PID/stat`, whatever the kernel's own tick is.
    const TICK: Duration = Duration::from_millis(10);
    /// After the program's name, so many fields come before the children's user and system time.
    const FIELDS_BEFORE_CHILDREN: usize = 13;

    /// To the nanosecond, and with its threads that have ended.
    pub fn own_time(id: u32) -> Option<Duration> {
        let mut clock = 0;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: each call writes only to the local that it is given.
        let is_read = unsafe {
            libc::clock_getcpuclockid(id as libc::pid_t, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
        };
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    pub fn time_of_ended_children(id: u32) -> Option<Duration> {
        let status = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let ticks = status.rsplit_once(')')?.1.split_whitespace().skip(FIELDS_BEFORE_CHILDREN).take(2);
        ticks.map(|ticks| Some(TICK * ticks.parse().ok()?)).sum()
    }
}
