//! A child process that is spoken to in lines, and can neither block the lab nor outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::transcript::{Transcript, Voice};
use crate::lab::players::Fault;
use crate::lab::system::process_group::ProcessGroup;
use crate::search::Control;

const MAX_LINE_BYTES: usize = 1 << 16;
/// Between two commands. An engine that analyses for hours says far less.
const MAX_BYTES: usize = 8 << 20;
const MAX_LINES: usize = 100_000;
const QUEUED_LINES: usize = 256;
const CONTROL_POLL: Duration = Duration::from_millis(50);
/// How long an engine has to obey `quit`.
const QUIT_GRACE: Duration = Duration::from_millis(500);

/// How an engine is started.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub command: PathBuf,
    pub arguments: Vec<String>,
    /// Its working folder, if not the lab's.
    pub folder: Option<PathBuf>,
    pub timeouts: Timeouts,
}

/// How long an engine may take to answer, where it has a time of its own for that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timeouts {
    /// For `uciok`.
    pub startup: Option<Duration>,
    /// For `readyok` after `ucinewgame`.
    pub new_game: Option<Duration>,
    /// For any other `readyok`.
    pub ping: Option<Duration>,
}

pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
    heard_lines: usize,
    heard_bytes: usize,
    transcript: Transcript,
    error_listener: JoinHandle<()>,
    group: ProcessGroup,
}

impl Process {
    pub fn start(program: &Program, transcript: &Transcript) -> io::Result<Self> {
        let mut command = Command::new(&program.command);
        command.args(&program.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        let (mut child, group) = ProcessGroup::spawn(&mut command)?;
        let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };

        let (commands, to_write) = mpsc::channel::<String>();
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|text| input.write_all(text.as_bytes())))?;
        let (heard, lines) = mpsc::sync_channel(QUEUED_LINES);
        thread::Builder::new().spawn(move || lines_of(output).try_for_each(|line| heard.send(line)))?;
        let error_listener = thread::Builder::new().spawn({
            let transcript = transcript.clone();
            move || {
                for line in lines_of(errors) {
                    transcript.note(Voice::StandardError, line.trim_end());
                }
            }
        })?;
        let transcript = transcript.clone();
        Ok(Self { child, commands, lines, heard_lines: 0, heard_bytes: 0, transcript, error_listener, group })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, lines: &str) {
        self.heard_lines = 0;
        self.heard_bytes = 0;
        for line in lines.lines() {
            self.transcript.note(Voice::Lab, line);
        }
        // A process that has gone is noticed when its answer is due.
        let _ = self.commands.send(format!("{lines}\n"));
    }

    pub fn receive(&mut self, deadline: Instant, control: &Control) -> Result<String, Fault> {
        while Instant::now() < deadline && !control.is_stopped() {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()).min(CONTROL_POLL)) {
                Ok(line) => return self.hear(&line),
                // Its own children may hold the pipe open after it has died.
                Err(RecvTimeoutError::Timeout) if self.is_running() => {}
                Err(_) => return Err(Fault::Crash),
            }
        }
        Err(Fault::Hang)
    }

    fn hear(&mut self, line: &str) -> Result<String, Fault> {
        self.heard_lines += 1;
        self.heard_bytes += line.len();
        self.transcript.note(Voice::Engine, line.trim_end());
        let floods = line.len() >= MAX_LINE_BYTES || self.heard_lines > MAX_LINES || self.heard_bytes > MAX_BYTES;
        if floods { Err(Fault::Flood) } else { Ok(line.trim().into()) }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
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
        self.send("quit");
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
