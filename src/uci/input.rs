//! Reading commands, and acting at once on those that concern a running search.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::ops::ControlFlow;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::command::skip_unknown_words;
use super::go::Go;
use super::output::Output;
use crate::search::Control;

/// Enough for a game of 200,000 plies.
pub const MAX_LINE_BYTES: u64 = 1 << 20;

/// Work for the session.
pub enum Request {
    Go(Box<Go>, Control),
    Line(String),
    /// A line that was dropped for its length.
    Overlong {
        is_position: bool,
    },
}

/// The `go` commands that have not been answered, oldest first.
#[derive(Clone, Default)]
pub struct Searches(Arc<Mutex<VecDeque<Pending>>>);

struct Pending {
    control: Control,
    has_limit: bool,
    is_perft: bool,
}

impl Searches {
    pub fn finish_oldest(&self) {
        self.lock().pop_front();
    }

    fn stop(&self, which: impl Fn(&Pending) -> bool) {
        for search in self.lock().iter().filter(|search| which(search)) {
            search.control.stop();
        }
    }

    fn end_pondering(&self) {
        for search in self.lock().iter() {
            search.control.set_pondering(false);
        }
    }

    /// Stops those that only a command could end.
    fn stop_endless(&self) {
        self.stop(|search| !search.has_limit || search.control.is_pondering());
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Pending>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Dispatcher {
    pub queue: Sender<Request>,
    pub searches: Searches,
    pub output: Output,
}

impl Dispatcher {
    /// Dropping the queue at the end tells the session that no more is coming.
    pub fn read(self, mut input: impl BufRead) {
        let mut bytes = Vec::new();
        while input.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
            let is_cut_off = bytes.len() as u64 > MAX_LINE_BYTES && bytes.last() != Some(&b'\n');
            let text = String::from_utf8_lossy(&bytes);
            let line = skip_unknown_words(&text);
            if is_cut_off {
                let _ = input.skip_until(b'\n');
                self.send(Request::Overlong { is_position: line.starts_with("position") });
            } else if self.dispatch(line).is_break() {
                return;
            }
            bytes.clear();
        }
        self.searches.stop_endless();
    }

    fn dispatch(&self, line: &str) -> ControlFlow<()> {
        let mut words = line.split_whitespace();
        match words.next() {
            None => {}
            Some("quit") => {
                // Scripts pipe `go perft` and `quit` together, and want the count.
                self.searches.stop(|search| !search.is_perft);
                return ControlFlow::Break(());
            }
            Some("stop") => self.searches.stop(|_| true),
            Some("ponderhit") => self.searches.end_pondering(),
            Some("isready") if self.is_searching() => self.output.say("readyok"),
            Some("go") => self.go(Go::parse(words)),
            Some(_) => self.send(Request::Line(line.into())),
        }
        ControlFlow::Continue(())
    }

    fn go(&self, go: Go) {
        self.searches.stop_endless();
        let control = Control::default();
        control.set_pondering(go.ponder);
        self.searches.lock().push_back(Pending {
            control: control.clone(),
            has_limit: go.has_limit(),
            is_perft: go.perft.is_some(),
        });
        self.send(Request::Go(Box::new(go), control));
    }

    fn is_searching(&self) -> bool {
        self.searches.lock().iter().any(|search| !search.control.is_stopped() && !search.is_perft)
    }

    fn send(&self, request: Request) {
        // The session has ended if this fails, and the process is about to.
        let _ = self.queue.send(request);
    }
}
