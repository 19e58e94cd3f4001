//! Adding games, and a speed, to one experiment's result.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Ledger, Outcome};
use crate::lab::analysis::speed;
use crate::lab::games::book::Book;
use crate::lab::games::game::{self as referee, Adjudication};
use crate::lab::games::limit::Limit;
use crate::lab::games::openings::Openings;
use crate::lab::player::{Contestant, Player, processor};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::{Pool, made_once};

/// The most play that a kill loses.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
const SPEED_LIMIT: Limit = Limit::Nodes(20_000);
const SPEED_ROUNDS: usize = 8;

/// Goes on from the first opening that the counts lack, until they are enough or the pool is interrupted.
pub fn play(
    outcome: &mut Outcome,
    error: f64,
    (players, book): (&[Player; 2], Option<&Book>),
    ledger: &mut Ledger,
    pool: &Pool,
) -> Result<()> {
    let (limit, played) = (outcome.experiment.limit, outcome.pentanomial.pairs() as usize);
    let openings = Openings::new(book, outcome.experiment.seed)?.skip(played);
    let play_pair = |seats: &mut Option<[Contestant; 2]>, opening, control: &_| {
        let seats =
            made_once(seats, || Ok([Contestant::new(&players[0], None)?, Contestant::new(&players[1], None)?]))?;
        Ok(referee::play_pair(seats.each_mut(), &opening, limit, Adjudication::USUAL, control))
    };
    outcome.processors.extend(limit.is_timed().then(processor));
    let (mut meter, mut saved) = (Meter::new("games", outcome.games(), 0), Instant::now());
    let played = pool.run(openings, play_pair, |games| {
        outcome.pentanomial.0[referee::half_points(&games)] += 1;
        outcome.forfeits += games.iter().filter(|game| game.ending.is_forfeit()).count() as u64;
        let estimate = outcome.pentanomial.estimate();
        let excess = estimate.elo_error.map_or(1.0, |width| (width / error).max(1.0));
        meter.expect((outcome.games() as f64 * excess * excess) as u64);
        meter.advance(2, || format!("Elo {}", estimate.elo_text()));
        if saved.elapsed() >= SAVE_INTERVAL {
            ledger.save(outcome)?;
            saved = Instant::now();
        }
        Ok(if outcome.has_enough_games(error) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    ledger.save(outcome).and(played)
}

pub fn measure_speed(outcome: &mut Outcome, [first, second]: &[Player; 2], pool: &Pool) -> Result<()> {
    outcome.speed = speed::speeds(&[second.clone(), first.clone()], SPEED_LIMIT, SPEED_ROUNDS, pool)?.pop();
    outcome.processors.insert(processor());
    Ok(())
}
