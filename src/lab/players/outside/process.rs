//! A child process that is spoken to in lines, and can neither block the lab nor outlive it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::Program;
use super::pipes::{self, Pipes};
use super::transcript::{Transcript, Voice};
use crate::lab::players::Fault;
use crate::lab::system::process_group::ProcessGroup;
use crate::search::Control;

const MAX_LINE_BYTES: usize = 1 << 16;
/// Between two commands. An engine that analyses for hours says far less.
const MAX_BYTES: usize = 8 << 20;
const MAX_LINES: usize = 100_000;
const CONTROL_POLL: Duration = Duration::from_millis(50);
/// How long an engine has to obey `quit`.
const QUIT_GRACE: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    pipes: Box<dyn Pipes>,
    /// What has come from it, and how much of that has been given out as lines.
    output: Vec<u8>,
    given: usize,
    heard_lines: usize,
    heard_bytes: usize,
    /// The last thing that it is told.
    pub farewell: &'static str,
    transcript: Transcript,
    error_listener: JoinHandle<()>,
    group: ProcessGroup,
}

impl Process {
    pub fn start(program: &Program, transcript: &Transcript) -> io::Result<Self> {
        let open = |path| {
            let file = File::options().create(true).append(true).open(path);
            file.map_err(|error| io::Error::other(format!("its stderr= file cannot be written: {error}")))
        };
        let error_file = program.handling.error_file.as_ref().map(open).transpose()?;
        let mut command = Command::new(&program.command);
        command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        let (mut child, group) = ProcessGroup::spawn(&mut command)?;
        let (Some(input), Some(output), Some(errors)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        Ok(Self {
            child,
            pipes: pipes::connect(input, output, program.handling.ponders)?,
            output: Vec::new(),
            given: 0,
            heard_lines: 0,
            heard_bytes: 0,
            farewell: "quit\n",
            transcript: transcript.clone(),
            error_listener: listen_to_errors(errors, transcript.clone(), error_file)?,
            group,
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Each line has its newline.
    pub fn send(&mut self, lines: &str) {
        self.heard_lines = 0;
        self.heard_bytes = 0;
        for line in lines.lines() {
            self.transcript.note(Voice::Lab, line);
        }
        self.pipes.send(lines.as_bytes());
    }

    /// The next line, trimmed.
    pub fn receive(&mut self, deadline: Instant, control: &Control) -> Result<Cow<'_, str>, Fault> {
        let length = self.await_line(deadline, control)?;
        let line = &self.output[self.given..][..length];
        self.given += length;
        self.heard_lines += 1;
        self.heard_bytes += length;
        let line = line.trim_ascii();
        // The check alone is several times as quick as the conversion.
        let line = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed);
        self.transcript.note(Voice::Engine, &line);
        let floods = length >= MAX_LINE_BYTES || self.heard_lines > MAX_LINES || self.heard_bytes > MAX_BYTES;
        if floods { Err(Fault::Flood) } else { Ok(line) }
    }

    /// Leaves it to be received. Returns its length, with its newline; one that is too long is cut.
    pub fn await_line(&mut self, deadline: Instant, control: &Control) -> Result<usize, Fault> {
        loop {
            let mut unread = &self.output[self.given..];
            let length = unread.skip_until(b'\n').unwrap_or(0);
            if length >= MAX_LINE_BYTES || self.output[self.given..][..length].ends_with(b"\n") {
                return Ok(length);
            }
            self.output.drain(..std::mem::take(&mut self.given));
            let wait = deadline.saturating_duration_since(Instant::now());
            if wait.is_zero() || control.is_stopped() {
                return Err(Fault::Hang);
            }
            let is_closed = self.pipes.receive(&mut self.output, wait.min(CONTROL_POLL)).is_err();
            // Its own children may hold the pipe open after it has died.
            if is_closed || (self.output.len() == length && !self.is_running()) {
                // It may have spoken just before it ended, and without a newline.
                let _ = self.pipes.receive(&mut self.output, Duration::ZERO);
                if self.output.is_empty() {
                    return Err(Fault::Crash);
                }
                self.output.push(b'\n');
            }
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

fn listen_to_errors(errors: ChildStderr, transcript: Transcript, mut file: Option<File>) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(move || {
        for line in lines_of(errors) {
            transcript.note(Voice::StandardError, line.trim_end());
            if let Some(file) = &mut file {
                let _ = file.write_all(line.as_bytes());
            }
        }
    })
}

/// A line that is too long comes in pieces.
fn lines_of(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&line).into())
    })
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send(self.farewell);
        wait_until(|| !self.is_running());
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Its last words belong in the transcript.
        wait_until(|| self.error_listener.is_finished());
    }
}

fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + QUIT_GRACE;
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}
