//! Carrying out commands, one after another.

use std::thread;
use std::time::Duration;

use super::go::Go;
use super::info::{NO_MOVE, Reporter};
use super::input::{MAX_LINE_BYTES, Request, Searches};
use super::options::{self, Settings};
use super::output::Output;
use super::source::{Declaration, EngineSource};
use super::tools;
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::engine::strength_limit;
use crate::random::Random;
use crate::search::{Control, Limits, Progress};
use crate::tablebase::Tablebases;
use crate::variants::describe;

/// A `go` line may be all nonsense, and a megabyte long.
const MOST_FAULTS_SHOWN: usize = 4;

pub struct Session {
    source: Box<dyn EngineSource>,
    engine: Engine,
    settings: Settings,
    game: Game,
    /// Why the latest `position` was refused, if it was. The client is then not at `game`.
    position_fault: Option<String>,
    output: Output,
    searches: Searches,
    refusals: usize,
}

impl Session {
    pub fn new(source: Box<dyn EngineSource>, output: Output, searches: Searches) -> Self {
        Self {
            engine: source.engine(),
            source,
            settings: Settings::default(),
            game: Game::new(Position::start()),
            position_fault: None,
            output,
            searches,
            refusals: 0,
        }
    }

    /// Returns how many lines were refused.
    pub fn serve(mut self, requests: impl IntoIterator<Item = Request>) -> usize {
        for request in requests {
            match request {
                Request::Go(go, control) => self.go(&go, &control),
                Request::Line(line) => self.execute(&line).unwrap_or_else(|cause| self.refuse(&cause)),
                Request::Overlong { is_position } => self.refuse_overlong(is_position),
            }
            if self.output.is_gone() {
                break;
            }
        }
        self.refusals
    }

    fn refuse(&mut self, cause: &str) {
        self.refusals += 1;
        self.output.remark(cause);
    }

    fn refuse_overlong(&mut self, is_position: bool) {
        let cause = format!("a line may have at most {MAX_LINE_BYTES} bytes");
        self.refuse(&cause);
        if is_position {
            self.position_fault = Some(cause);
        }
    }

    fn execute(&mut self, line: &str) -> Result<(), String> {
        let output = &self.output;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["uci", ..] => output.say(&self.handshake()),
            ["isready", ..] => output.say("readyok"),
            ["ucinewgame", ..] => self.engine.clear(),
            ["setoption", ..] => {
                for news in options::set(line, &mut self.engine, &mut self.settings, &mut *self.source)? {
                    output.remark(&news);
                }
            }
            ["position", ref words @ ..] => {
                let game = self.read_position(words);
                self.position_fault = game.as_ref().err().cloned();
                self.game = game?;
            }
            ["debug" | "register", ..] => {}
            ["describe"] => output.say(&describe::as_text(&self.source.variant(), &self.source.knobs())),
            ["describe", "--json"] => output.say(&describe::as_json(&self.source.variant(), &self.source.knobs())),
            ["bench", ref words @ ..] => output.say(&tools::bench(words, self.source.engine())?),
            ["genfens", ref words @ ..] => tools::genfens(words, self.source.engine(), output)?,
            ["d"] => output.say(&tools::diagram(self.game.position())),
            ["eval"] => output.say(&tools::evaluation(&mut self.engine, &self.game)),
            ["help" | "--help" | "-h", ..] => output.say(tools::HELP),
            ["--version" | "-V"] => output.say(&self.name()),
            _ => return Err(format!("unknown command {:?}; try help", line.chars().take(40).collect::<String>())),
        }
        Ok(())
    }

    fn name(&self) -> String {
        match self.source.variant().name() {
            "default" => format!("standpat {}", env!("CARGO_PKG_VERSION")),
            name => format!("standpat-{name} {}", env!("CARGO_PKG_VERSION")),
        }
    }

    fn handshake(&self) -> String {
        let line = |Declaration { name, kind }| format!("option name {name} type {kind}\n");
        let declarations: String = options::declarations(&*self.source).map(line).collect();
        format!("id name {}\nid author the standpat contributors\n{declarations}uciok", self.name())
    }

    fn read_position(&self, words: &[&str]) -> Result<Game, String> {
        let mut parts = words.splitn(2, |&word| word == "moves");
        let start = match parts.next().unwrap_or_default() {
            ["startpos"] => Position::start(),
            ["fen", fields @ ..] => {
                Position::from_fields(fields, self.settings.rules).map_err(|error| format!("bad FEN: {error}"))?
            }
            _ => return Err("position takes: startpos or fen FEN, then optionally moves MOVE...".into()),
        };
        let mut game = Game::new(start);
        for (number, text) in (1..).zip(parts.next().unwrap_or_default()) {
            game.play_uci(text).map_err(|error| format!("move {number} of the list: {error}"))?;
        }
        Ok(game)
    }

    fn go(&mut self, go: &Go, control: &Control) {
        for fault in go.faults.iter().take(MOST_FAULTS_SHOWN) {
            self.refuse(fault);
        }
        let answer = if let Some(depth) = go.perft {
            tools::divide(self.game.position(), depth, self.settings.rules, control, &self.output)
        } else if let Some(cause) = &self.position_fault {
            self.refuse(&format!("there is nothing to search, since the last position was refused: {cause}"));
            wait_for_release(go, control);
            NO_MOVE.into()
        } else {
            self.search(go, control)
        };
        self.searches.finish_oldest();
        self.output.say(&answer);
    }

    /// Returns the `bestmove` line.
    fn search(&mut self, go: &Go, control: &Control) -> String {
        let limits = self.limits(go);
        let table = self.engine.table();
        let reporter = Reporter::new(&self.game, &self.settings, &table);
        let report = self.engine.search(&self.game, &limits, control, &mut |progress| {
            self.output.say(&reporter.progress(progress));
            if self.output.is_gone() {
                control.stop();
            }
        });
        for fault in self.settings.tablebases.iter().flat_map(Tablebases::take_new_faults) {
            self.output.remark(&fault);
        }
        wait_for_release(go, control);
        // Clients forget what was said before `ponderhit`, and a bot needs the score to resign or accept a draw.
        if go.ponder {
            self.output.say(&reporter.progress(Progress::Lines(&report)));
        }
        reporter.best_move(&report)
    }

    fn limits(&mut self, go: &Go) -> Limits {
        let side = self.game.position().side();
        let mut limits = Limits { overhead: self.settings.overhead, lines: self.settings.lines, ..go.limits(side) };
        for text in &go.searchmoves {
            match self.game.position().parse_uci(text) {
                Ok(mv) => limits.only_moves.push(mv),
                Err(error) => self.refuse(&format!("searchmoves: {error}")),
            }
        }
        if self.settings.limits_strength {
            strength_limit::impose(self.settings.elo, self.game.position(), &mut limits, &mut Random::unpredictable());
        }
        limits
    }
}

/// The protocol forbids moving while pondering, or in an infinite search, until the client says so.
fn wait_for_release(go: &Go, control: &Control) {
    while (go.infinite || control.is_pondering()) && !control.is_stopped() {
        thread::sleep(Duration::from_micros(500));
    }
}
