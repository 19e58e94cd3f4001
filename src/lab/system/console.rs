//! Standard error: remarks, and progress as a bar on a terminal or as plain lines in a pipe.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const PLAIN_LINE_INTERVAL: Duration = Duration::from_secs(10);

pub fn remark(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: &str) {
    remark(&format!("warning: {message}"));
}

pub fn warn_once_each(messages: impl IntoIterator<Item = String>) {
    for message in BTreeSet::from_iter(messages) {
        warn(&message);
    }
}

/// Such as `40 s`, `12 min` or `3.5 h`.
pub fn roughly(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{:.0} s", seconds.max(1.0)),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

pub struct Meter {
    bar: Option<ProgressBar>,
    unit: &'static str,
    done: u64,
    /// What was done before this process began, which says nothing of its pace.
    done_before: u64,
    total: u64,
    start: Instant,
    last_line: Instant,
}

impl Meter {
    pub fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {wide_msg}").ok().filter(|_| io::stderr().is_terminal());
        let bar = style.map(|style| ProgressBar::new(total).with_style(style).with_position(done));
        Self { bar, unit, done, done_before: done, total, start: Instant::now(), last_line: Instant::now() }
    }

    /// For a total that is itself an estimate.
    pub fn expect(&mut self, total: u64) {
        self.total = total;
    }

    pub fn advance(&mut self, steps: u64, news: impl FnOnce() -> String) {
        self.done += steps;
        if self.bar.is_none() && self.last_line.elapsed() < PLAIN_LINE_INTERVAL {
            return;
        }
        let pace = self.start.elapsed().as_secs_f64() / (self.done - self.done_before).max(1) as f64;
        let left = roughly(pace * self.total.saturating_sub(self.done) as f64);
        let line = format!("{}/{} {}, {left} left  {}", self.done, self.total, self.unit, news());
        match &self.bar {
            Some(bar) => {
                bar.set_length(self.total);
                bar.set_position(self.done);
                bar.set_message(line);
            }
            None => remark(line.trim_end()),
        }
        self.last_line = Instant::now();
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
