//! What a program has used by the time it ends.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;

pub struct Usage {
    /// With that of the programs that it started.
    pub processor_time: Duration,
    /// Resident, of the largest among them.
    pub peak_bytes: u64,
}

/// Runs the command, and also says whether it succeeded.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn of(command: &mut Command) -> Result<(bool, Usage)> {
    const PEAK_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let id = command.spawn()?.id() as libc::pid_t;
    let mut status = 0;
    // SAFETY: all zeros are a valid `rusage`, and the call writes only to the two locals that it is given.
    let (ended, used) = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut used), used)
    };
    anyhow::ensure!(ended == id, std::io::Error::last_os_error());
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let processor_time = duration(used.ru_utime) + duration(used.ru_stime);
    Ok((status == 0, Usage { processor_time, peak_bytes: used.ru_maxrss as u64 * PEAK_UNIT }))
}

#[cfg(not(unix))]
pub fn of(_command: &mut Command) -> Result<(bool, Usage)> {
    anyhow::bail!("this benchmark needs Linux or macOS")
}
