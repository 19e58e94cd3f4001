//! A program with all that it starts, since an engine may be a script around the real one.
//!
//! Ctrl-C at the terminal does not reach the group. An engine that died of it would seem to have crashed.
#![allow(unsafe_code)]

#[cfg(unix)]
pub use self::unix::ProcessGroup;
#[cfg(windows)]
pub use self::windows::ProcessGroup;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    pub struct ProcessGroup(libc::pid_t);

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            command.process_group(0);
            #[cfg(target_os = "linux")]
            // SAFETY: `prctl` is safe between fork and exec. It ends the child even if the lab is killed.
            unsafe {
                command.pre_exec(|| {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                    Ok(())
                });
            }
            let child = command.spawn()?;
            let group = Self(child.id() as libc::pid_t);
            Ok((child, group))
        }

        pub fn kill(&self) {
            // SAFETY: a system call that touches no memory, on the group that `spawn` made.
            unsafe { libc::killpg(self.0, libc::SIGKILL) };
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::{io, ptr};

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
        TerminateJobObject,
    };
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

    /// A job object. Windows ends its processes when the handle closes, so even if the lab is killed.
    pub struct ProcessGroup(OwnedHandle);

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let group = Self::new()?;
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // SAFETY: both handles are open. It fails for a child that has ended, which its silence then shows.
            unsafe { AssignProcessToJobObject(group.0.as_raw_handle(), child.as_raw_handle()) };
            Ok((child, group))
        }

        fn new() -> io::Result<Self> {
            // SAFETY: both arguments may be null, and the result is null or a handle that nothing else owns.
            let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
            let size = size_of_val(&limits) as u32;
            // SAFETY: the handle is open, and `limits` has the type that is named and the size that is given.
            let status = unsafe {
                SetInformationJobObject(
                    job.as_raw_handle(),
                    JobObjectExtendedLimitInformation,
                    (&raw const limits).cast(),
                    size,
                )
            };
            if status == 0 { Err(io::Error::last_os_error()) } else { Ok(Self(job)) }
        }

        pub fn kill(&self) {
            // SAFETY: the handle is open.
            unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
        }
    }
}
