//! A child process that is spoken to in lines, and can neither block the lab nor outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::Fault;
use crate::search::Control;

const MAX_LINE_BYTES: usize = 1 << 16;
/// Between two commands. An engine that analyses for hours says far less.
const MAX_BYTES: usize = 8 << 20;
const MAX_LINES: usize = 100_000;
const QUEUED_LINES: usize = 256;
const CONTROL_POLL: Duration = Duration::from_millis(50);

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<Vec<u8>>,
    heard_lines: usize,
    heard_bytes: usize,
}

impl Process {
    pub fn start(program: &Path, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        family::tie(&mut command);
        let mut child = command.spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((commands, to_write), (heard, lines)) = (mpsc::channel::<String>(), mpsc::sync_channel(QUEUED_LINES));
        let process = Self { child, commands, lines, heard_lines: 0, heard_bytes: 0 };
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|text| input.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || listen(output, &heard))?;
        Ok(process)
    }

    pub fn send(&mut self, lines: &str) {
        (self.heard_lines, self.heard_bytes) = (0, 0);
        // A process that has gone is noticed when its answer is due.
        let _ = self.commands.send(format!("{lines}\n"));
    }

    pub fn receive(&mut self, deadline: Instant, control: &Control) -> Result<String, Fault> {
        while Instant::now() < deadline && !control.is_stopped() {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()).min(CONTROL_POLL)) {
                Ok(line) => {
                    (self.heard_lines, self.heard_bytes) = (self.heard_lines + 1, self.heard_bytes + line.len());
                    let floods =
                        line.len() >= MAX_LINE_BYTES || self.heard_lines > MAX_LINES || self.heard_bytes > MAX_BYTES;
                    return if floods { Err(Fault::Flood) } else { Ok(String::from_utf8_lossy(&line).trim().into()) };
                }
                // Its own children may hold the pipe open after it has died.
                Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => {}
                Err(_) => return Err(Fault::Crash),
            }
        }
        Err(Fault::Hang)
    }
}

fn listen(output: ChildStdout, heard: &SyncSender<Vec<u8>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let read = output.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line);
        if !read.is_ok_and(|count| count > 0) || heard.send(line).is_err() {
            return;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        family::kill(&self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An engine may be a script that starts others, so it gets a process group of its own.
#[cfg(unix)]
#[allow(unsafe_code)]
mod family {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    pub fn tie(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is safe between fork and exec. It ends the child even if the lab is killed.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
    }

    pub fn kill(child: &Child) {
        // SAFETY: a system call that touches no memory, on the group that `tie` made.
        unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    }
}
