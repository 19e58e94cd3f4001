//! Carrying out commands, one after another.

use std::thread;
use std::time::Duration;

use super::go::Go;
use super::input::{Request, Searches};
use super::maker::Maker;
use super::options::{self, Settings};
use super::output::Output;
use super::{info, tools};
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::engine::strength_limit;
use crate::random::Random;
use crate::search::{Control, Limits, Progress};
use crate::variants::describe;

pub struct Session {
    maker: Box<dyn Maker>,
    engine: Engine,
    settings: Settings,
    game: Game,
    output: Output,
    searches: Searches,
    refusals: usize,
}

impl Session {
    pub fn new(maker: Box<dyn Maker>, output: Output, searches: Searches) -> Self {
        let game = Game::new(Position::start());
        Self { engine: maker.engine(), maker, settings: Settings::default(), game, output, searches, refusals: 0 }
    }

    /// Returns how many lines were refused.
    pub fn serve(mut self, requests: impl IntoIterator<Item = Request>) -> usize {
        for request in requests {
            match request {
                Request::Go(go, control) => self.go(&go, &control),
                Request::Line(line) => self.execute(&line).unwrap_or_else(|cause| self.refuse(&cause)),
                Request::Refusal(cause) => self.refuse(&cause),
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

    fn execute(&mut self, line: &str) -> Result<(), String> {
        let output = &self.output;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["uci", ..] => output.say(&self.handshake()),
            ["isready", ..] => output.say("readyok"),
            ["ucinewgame", ..] => self.engine.clear(),
            ["setoption", ..] => {
                let news = options::set(line, &mut self.engine, &mut self.settings, &mut *self.maker)?;
                news.inspect(|news| output.remark(news));
            }
            ["position", ref words @ ..] => self.game = self.read_position(words)?,
            ["debug" | "register", ..] => {}
            ["describe"] => output.say(&describe::as_text(&self.maker.variant(), &self.maker.knobs())),
            ["describe", "--json"] => output.say(&describe::as_json(&self.maker.variant(), &self.maker.knobs())),
            ["bench", ref words @ ..] => output.say(&tools::bench(words, self.maker.engine())?),
            ["genfens", ref words @ ..] => tools::genfens(words, self.maker.engine(), output)?,
            ["d"] => output.say(&tools::diagram(self.game.position())),
            ["eval"] => output.say(&tools::evaluation(&mut self.engine, &self.game)),
            ["help" | "--help" | "-h", ..] => output.say(tools::HELP),
            ["--version" | "-V"] => output.say(&self.name()),
            _ => return Err(format!("unknown command {:?}; try help", line.chars().take(40).collect::<String>())),
        }
        Ok(())
    }

    fn name(&self) -> String {
        match self.maker.variant().name() {
            "default" => format!("standpat {}", env!("CARGO_PKG_VERSION")),
            name => format!("standpat-{name} {}", env!("CARGO_PKG_VERSION")),
        }
    }

    fn handshake(&self) -> String {
        let declarations: String = options::declarations(&*self.maker).map(|line| line + "\n").collect();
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
        go.faults.iter().take(4).for_each(|fault| self.refuse(fault));
        let answer = match go.perft {
            Some(depth) => tools::divide(self.game.position(), depth, self.settings.rules, control, &self.output),
            None => self.search(go, control),
        };
        self.searches.finish_oldest();
        self.output.say(&answer);
    }

    /// Returns the `bestmove` line.
    fn search(&mut self, go: &Go, control: &Control) -> String {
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
        let table = self.engine.table();
        let report = self.engine.search(&self.game, &limits, control, &mut |progress| {
            self.output.say(&info::progress(progress, &self.settings, &table));
            if self.output.is_gone() {
                control.stop();
            }
        });
        // The protocol forbids moving before the client has released such a search.
        while (go.infinite || control.is_pondering()) && !control.is_stopped() {
            thread::sleep(Duration::from_micros(500));
        }
        // Clients forget what was said before `ponderhit`, and a bot needs the score to resign or accept a draw.
        if go.ponder {
            self.output.say(&info::progress(Progress::Lines(&report), &self.settings, &table));
        }
        info::best_move(&report, &self.settings)
    }
}
