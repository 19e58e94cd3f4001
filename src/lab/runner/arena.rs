//! Playing the pairs that a run still lacks.

use std::ops::ControlFlow;

use anyhow::Result;

use super::{Openings, Pair, Plan, Run, Standings};
use crate::chess::Position;
use crate::lab::games::book::Book;
use crate::lab::games::game as referee;
use crate::lab::player::{Contestant, Player};
use crate::lab::stats::Sprt;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// Each job keeps this many engines alive between pairs.
const KEPT_CONTESTANTS: usize = 8;

/// Ends when the run is complete, or on an interrupt.
pub fn play(run: &mut Run, players: &[Player], book: Option<&Book>, pool: &Pool) -> Result<()> {
    if run.standings.is_complete() {
        return Ok(());
    }
    let plan = &run.standings.plan.clone();
    let rounds = (0..plan.rounds.unwrap_or(u64::MAX)).zip(Openings::new(book, plan.seed)?);
    let tasks = rounds
        .take_while(|_| !pool.interrupt.is_stopped())
        .filter(|(round, _)| plan.shard.holds(*round))
        .flat_map(|(round, opening)| (0..plan.pairings.len()).map(move |pairing| (round, pairing, opening.clone())))
        .skip(run.standings.pairs as usize);

    let mut meter = Meter::new("games", 2 * run.standings.pairs, 0);
    let work = |bench: &mut Bench, task, control: &_| bench.play_pair(plan, players, task, control);
    pool.run(tasks, work, |pair| {
        run.record(&pair)?;
        meter.expect(expected_pairs(&run.standings).saturating_mul(2));
        meter.advance(2, || news(&run.standings));
        Ok(if run.standings.is_complete() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })
}

/// One job's idle contestants with their players' indexes, the last used last.
#[derive(Default)]
struct Bench(Vec<(usize, Contestant)>);

impl Bench {
    fn play_pair(
        &mut self,
        plan: &Plan,
        players: &[Player],
        task: (u64, usize, Position),
        control: &Control,
    ) -> Result<Pair> {
        let (round, index, opening) = task;
        let pairing = &plan.pairings[index];
        let mut call = |player: usize| match self.0.iter().position(|(kept, _)| *kept == player) {
            Some(place) => Ok(self.0.remove(place).1),
            None => Contestant::new(&players[player], plan.patience()),
        };
        let (mut first, mut second) = (call(pairing.first)?, call(pairing.second)?);
        let games = referee::play_pair([&mut first, &mut second], &opening, pairing.limit, plan.adjudication, control);
        self.0.extend([(pairing.first, first), (pairing.second, second)]);
        self.0.drain(..self.0.len().saturating_sub(KEPT_CONTESTANTS));
        Ok(Pair { round, pairing: index, opening: opening.to_string(), games })
    }
}

/// For an SPRT, where the trend so far reaches a bound, but no further than a test of its width usually has to go.
fn expected_pairs(standings: &Standings) -> u64 {
    let (plan, pairs) = (&standings.plan, standings.pairs);
    let by_sprt = plan.sprt.zip(standings.llr()).filter(|_| plan.shard.of == 1).map(|(sprt, llr)| {
        let by_trend = (pairs as f64 * Sprt::BOUND / llr.abs()) as u64;
        by_trend.clamp(pairs, pairs.saturating_add(sprt.expected_pairs()))
    });
    by_sprt.into_iter().chain(plan.pairs()).min().unwrap_or(pairs)
}

fn news(standings: &Standings) -> String {
    let [tally] = &standings.tallies[..] else { return String::new() };
    let llr = standings.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
    format!("Elo {}{llr}", tally.pentanomial.estimate().elo_text())
}
