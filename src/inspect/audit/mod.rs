//! What each quiescence rule does, call by call. A call is one entry from the main search into quiescence.

mod rules;
mod tables;
mod trial;

use anyhow::Result;
use serde::Serialize;

use self::rules::RULES;
use self::trial::{Call, Findings, Trial};
use super::tracer::Tracer;
use crate::chess::{Game, Position};
use crate::engine::Engine;
use crate::lab::games::book::Book;
use crate::lab::games::openings::Openings;
use crate::lab::players::Player;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::random::Random;
use crate::search::Limits;

/// From each opening the variant plays up to this many plies, so that endings are sampled too.
const MOST_PLIES: usize = 100;
const PLAYING_NODES: u64 = 500;
const SEARCH_NODES: u64 = 10_000;
const CALLS_PER_SEARCH: usize = 200;

/// Which searches the calls come from.
pub struct Sample<'a> {
    /// Without one, the positions are from the player's own games.
    pub book: Option<&'a Book>,
    pub searches: usize,
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Audit {
    variant: String,
    rules: Vec<Findings>,
}

pub fn audit(player: &Player, sample: &Sample, pool: &Pool) -> Result<Audit> {
    let searches = sample.book.map_or(sample.searches, |book| book.len().min(sample.searches));
    let mut trials: Vec<Trial> = RULES.iter().map(|rule| Trial::new(rule, player)).collect::<Result<_>>()?;
    let mut engine = player.engine()?;
    let mut tracer = Tracer::new(&player.engine_spec()?)?;
    let mut random = Random::new(sample.seed);
    let mut meter = Meter::new("positions", 0, searches as u64);
    for (search, opening) in Openings::new(sample.book, sample.seed)?.take(searches).enumerate() {
        let plies = if sample.book.is_some() { 0 } else { random.below(MOST_PLIES) };
        let mut calls = tracer.horizon(&play_on(opening, plies, &mut engine), SEARCH_NODES);
        random.shuffle(&mut calls);
        for (position, window) in calls.into_iter().take(CALLS_PER_SEARCH) {
            let call = Call { position, window, search };
            for trial in &mut trials {
                trial.examine(&call)?;
            }
            pool.check_interrupt()?;
        }
        meter.advance(1, String::new);
    }
    Ok(Audit { variant: player.name.clone(), rules: trials.into_iter().map(|trial| trial.findings).collect() })
}

fn play_on(opening: Position, plies: usize, engine: &mut Engine) -> Position {
    let mut game = Game::new(opening);
    for _ in 0..plies {
        let Some(mv) = engine.think(&game, &Limits::nodes(PLAYING_NODES)).best_move() else { break };
        game.play(mv);
    }
    game.position().clone()
}
