//! The words that ask an engine for a move.

use std::fmt::Write;

use super::Etiquette;
use crate::chess::{Color, Move, Position, Rules};
use crate::lab::players::Turn;

/// Keeps its `position` command from move to move, since that only grows.
#[derive(Default)]
pub struct Request {
    start: Option<(Position, Rules)>,
    moves: Vec<Move>,
    text: String,
    position_length: usize,
}

impl Request {
    /// `position` and `go`. With `expected`, the engine is to ponder as if its opponent had played that.
    pub fn of(&mut self, turn: &Turn, rules: Rules, expected: Option<Move>, etiquette: Etiquette) -> &str {
        self.text.truncate(self.position_length);
        let has_start = self.start.as_ref().is_some_and(|start| start.0 == *turn.start && start.1 == rules);
        if !has_start || !turn.moves.starts_with(&self.moves) {
            self.start = Some((turn.start.clone(), rules));
            self.moves.clear();
            self.text = match turn.start {
                start if rules == Rules::Chess960 && etiquette != Etiquette::Lab => format!("position fen {start:#}"),
                start if *start == Position::start() => "position startpos".into(),
                start => format!("position fen {start}"),
            };
        }
        for &mv in turn.moves[self.moves.len()..].iter().chain(&expected) {
            self.text += if self.moves.is_empty() { " moves " } else { " " };
            self.text += &mv.to_uci(rules);
            self.moves.push(mv);
        }
        self.position_length = self.text.len();
        self.text += if expected.is_some() { "\ngo ponder" } else { "\ngo" };
        let mover = if expected.is_some() { !turn.game.position().side() } else { turn.game.position().side() };
        let clock = clock_limits(turn, mover, etiquette);
        let move_time = [("movetime", turn.limit.move_time_ms.map(u64::from))];
        let nodes = [("nodes", turn.limit.nodes)];
        let depth = [("depth", turn.limit.depth.map(u64::from))];
        let limits: [&[_]; 4] = match etiquette {
            Etiquette::Lab => [&clock, &move_time, &nodes, &depth],
            Etiquette::Fastchess => [&nodes, &depth, &move_time, &clock],
            Etiquette::Cutechess => [&clock, &move_time, &depth, &nodes],
        };
        for (key, value) in limits.into_iter().flatten() {
            if let Some(value) = value {
                let _ = write!(self.text, " {key} {value}");
            }
        }
        self.text.push('\n');
        &self.text
    }
}

fn clock_limits(turn: &Turn, mover: Color, etiquette: Etiquette) -> [(&'static str, Option<u64>); 5] {
    let own = turn.clocks[mover];
    // An opponent without a clock is shown with ours, since some engines need both.
    let clocks = turn.clocks.map(|clock| own.and(clock.or(own)));
    let [white_time, black_time] = clocks.map(|clock| Some((clock?.remaining.as_millis() as u64).max(1)));
    let is_told = |increment: &u64| *increment > 0 || etiquette == Etiquette::Lab;
    let [white_increment, black_increment] =
        clocks.map(|clock| Some(clock?.increment.as_millis() as u64).filter(is_told));
    [
        ("wtime", white_time),
        ("btime", black_time),
        ("winc", white_increment),
        ("binc", black_increment),
        ("movestogo", own.and_then(|clock| clock.moves_to_go).map(u64::from)),
    ]
}
