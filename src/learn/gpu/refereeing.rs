//! The processor's part in the card's games: it starts them, checks their moves, and decides them.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::board::{Board, read_move};
use super::messages::{Report, Start, Turn};
use crate::chess::Position;
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::eval::network::AnyNetwork;
use crate::lab::games::referee::Referee;
use crate::learn::train::games::{PlayedGame, ScoredMove};
use crate::learn::train::selfplay::{self, Style};
use crate::random::Random;
use crate::search::Score;

/// One move in so many has its network's score checked against the engine's.
const CHECK_EVERY: usize = 16;

/// What came of one launch.
#[derive(Default)]
pub struct Outcome {
    pub finished: Vec<PlayedGame>,
    pub nodes: u64,
}

/// One thread's share of the lanes.
pub struct Worker<'a> {
    pub random: Random,
    /// Those that the card has not been told of.
    pub starts: Vec<Start>,
    /// It makes the openings.
    judge: Engine,
    lanes: Vec<Lane<'a>>,
}

impl<'a> Worker<'a> {
    pub fn new(lanes: Range<usize>, judge: Engine) -> Self {
        let lanes = lanes.map(|number| Lane { number, game_number: 0, game: None }).collect();
        Self { random: Random::new(0), starts: Vec::new(), judge, lanes }
    }

    /// `reports` has one for each lane of the card, from searches with this `network`.
    pub fn follow(&mut self, reports: &[Report], style: Style<'a>, network: &mut AnyNetwork) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        for lane in &mut self.lanes {
            let report = &reports[lane.number];
            for turn in &report.turns[..report.length as usize] {
                outcome.nodes += u64::from(turn.nodes);
                // A lane plays on in a decided game until it hears of the next.
                if report.game_number == lane.game_number {
                    outcome.finished.extend(lane.play(turn, network)?);
                }
            }
            if lane.game.is_none() {
                self.starts.extend(lane.begin(selfplay::begin(&mut self.judge, style, &mut self.random)));
            }
        }
        Ok(outcome)
    }
}

struct Lane<'a> {
    number: usize,
    game_number: u32,
    game: Option<GameInPlay<'a>>,
}

struct GameInPlay<'a> {
    referee: Referee<'a>,
    start: Position,
    moves: Vec<ScoredMove>,
}

impl<'a> Lane<'a> {
    /// `None` for a game that is decided as it starts.
    fn begin(&mut self, referee: Referee<'a>) -> Option<Start> {
        if referee.decision().is_some() {
            return None;
        }
        let start = referee.game().position().clone();
        let board = Board::of(&start);
        self.game_number += 1;
        self.game = Some(GameInPlay { referee, start, moves: Vec::new() });
        Some(Start { board, lane: self.number as u32, game_number: self.game_number })
    }

    /// Returns the game, if this turn ends it.
    fn play(&mut self, turn: &Turn, network: &mut AnyNetwork) -> Result<Option<PlayedGame>> {
        let Some(GameInPlay { referee, moves, .. }) = &mut self.game else { return Ok(None) };
        let position = referee.game().position();
        if (self.number + moves.len()).is_multiple_of(CHECK_EVERY) {
            network.start(position);
            let (cards, engines) = (i32::from(turn.evaluation), network.evaluate(position));
            ensure!(cards == engines, "the card scores {position} as {cards}, and the engine as {engines}");
        }
        let mv = read_move(position, turn.mv).with_context(|| format!("the card's move is not legal in {position}"))?;
        referee.play(mv, Some(Score::estimate(turn.score.into())));
        moves.push(ScoredMove { mv, score: Some(turn.score) });
        let Some(decision) = referee.decision() else { return Ok(None) };
        let white_half_points = decision.white_half_points();
        Ok(self.game.take().map(|GameInPlay { start, moves, .. }| PlayedGame { start, white_half_points, moves }))
    }
}
