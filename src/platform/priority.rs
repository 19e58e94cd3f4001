//! Giving way to other programs.
#![allow(unsafe_code)]

use std::io;

/// Gives the lowest priority to this thread and to those that it starts.
#[cfg(unix)]
pub fn lower() -> io::Result<()> {
    const NICEST: i32 = 19;
    // SAFETY: the call takes no pointers.
    let status = unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, NICEST) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Gives the lowest priority to this process.
#[cfg(windows)]
pub fn lower() -> io::Result<()> {
    const IDLE_PRIORITY_CLASS: u32 = 0x40;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetCurrentProcess() -> isize;
        fn SetPriorityClass(process: isize, class: u32) -> i32;
    }
    // SAFETY: the handle of the current process is always valid.
    let status = unsafe { SetPriorityClass(GetCurrentProcess(), IDLE_PRIORITY_CLASS) };
    if status != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
