//! Bytes to and from a child process, without ever waiting for longer than is asked.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const CHUNK_BYTES: usize = 8 << 10;
/// What an engine may say while it ponders, before it is made to wait.
const QUEUED_CHUNKS: usize = 4096;

pub trait Pipes: Send {
    /// A process that has gone is noticed when its answer is due.
    fn send(&mut self, bytes: &[u8]);

    /// Adds what comes within this time, which may be nothing. Fails once the process has closed its output.
    fn receive(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()>;
}

/// `speaks_unasked` if the process may say much while nobody waits for it.
pub fn connect(input: ChildStdin, output: ChildStdout, speaks_unasked: bool) -> io::Result<Box<dyn Pipes>> {
    match speaks_unasked {
        #[cfg(unix)]
        false => Ok(Box::new(polled::Polled::new(input, output)?)),
        _ => Ok(Box::new(Threaded::new(input, output)?)),
    }
}

/// A thread for each direction, which works on any system.
struct Threaded {
    to_write: Sender<Vec<u8>>,
    chunks: Receiver<Vec<u8>>,
}

impl Threaded {
    fn new(mut input: ChildStdin, mut output: ChildStdout) -> io::Result<Self> {
        let (to_write, unwritten) = mpsc::channel::<Vec<u8>>();
        thread::Builder::new().spawn(move || unwritten.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        let (heard, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; CHUNK_BYTES];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && heard.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self { to_write, chunks })
    }
}

impl Pipes for Threaded {
    fn send(&mut self, bytes: &[u8]) {
        let _ = self.to_write.send(bytes.into());
    }

    fn receive(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()> {
        match self.chunks.recv_timeout(wait) {
            Ok(chunk) => bytes.extend(chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
        }
        Ok(())
    }
}

/// The job's own thread reads and writes. Waking other threads would be most of the runner's time for a move.
#[cfg(unix)]
#[allow(unsafe_code)]
mod polled {
    use std::os::fd::AsRawFd;

    use super::*;

    pub struct Polled {
        input: ChildStdin,
        output: ChildStdout,
        /// What did not fit in the pipe.
        unwritten: Vec<u8>,
        chunk: Box<[u8; CHUNK_BYTES]>,
    }

    impl Polled {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            // SAFETY: a system call that touches no memory, on a pipe that is open.
            if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(Self { input, output, unwritten: Vec::new(), chunk: Box::new([0; CHUNK_BYTES]) })
        }

        fn write_what_fits(&mut self) {
            match self.input.write(&self.unwritten) {
                Ok(length) => drop(self.unwritten.drain(..length)),
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
                Err(_) => self.unwritten.clear(),
            }
        }
    }

    impl Pipes for Polled {
        fn send(&mut self, bytes: &[u8]) {
            self.unwritten.extend_from_slice(bytes);
            self.write_what_fits();
        }

        fn receive(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()> {
            let mut ends = [(self.output.as_raw_fd(), libc::POLLIN), (self.input.as_raw_fd(), libc::POLLOUT)]
                .map(|(fd, events)| libc::pollfd { fd, events, revents: 0 });
            let watched = if self.unwritten.is_empty() { 1 } else { 2 };
            let milliseconds = wait.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
            // SAFETY: the call writes only to `ends`, which has that many entries. If it fails, none is ready.
            unsafe { libc::poll(ends.as_mut_ptr(), watched, milliseconds) };
            let [is_readable, is_writable] = ends.map(|end| end.revents != 0);
            if is_writable {
                self.write_what_fits();
            }
            if is_readable {
                match self.output.read(&mut self.chunk[..])? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    length => bytes.extend_from_slice(&self.chunk[..length]),
                }
            }
            Ok(())
        }
    }
}
