//! Whether a run's time can be turned into nodes, and the speeds that it starts with.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::lab::analysis::speed::Speed;
use crate::lab::players::limit::{Limit, TimeControl};
use crate::lab::players::{Contestant, Player, probe, vetting};
use crate::lab::runs::{Pairing, SpeedHistory, nps_at};
use crate::lab::stats::Measure;
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// In place of the time of some nodes. On a shorter one, many engines keep all their time in reserve.
const REAL_CLOCK: Limit = Limit::clock(TimeControl { base_ms: 500, increment_ms: 5, moves: None });
/// An engine that takes longer over a trial is ignoring the limit, or is so slow that it gets next to no nodes.
const TRIAL_PATIENCE: Duration = Duration::from_secs(2);
const USUAL_NPS: f64 = 1e6;

pub enum Trial {
    /// By player, a first guess.
    Speeds(Vec<Speed>),
    /// Why the run needs the real clock.
    Unfit(String),
}

/// Tries the players in searches of so many nodes. Only a virtual clock charges one that has a limit of its own.
pub fn try_players(
    players: &[Player],
    nodes: u64,
    has_virtual_clock: bool,
    patience: Option<Duration>,
    pool: &Pool,
) -> Result<Trial> {
    let is_charged = |player: &&Player| has_virtual_clock || player.limit.is_none();
    if let Some(player) = players.iter().filter(is_charged).find(|player| player.threads() > 1) {
        return Ok(Trial::Unfit(format!("{} has several threads, so its nodes are no measure of time", player.name)));
    }
    let is_new_program = |index: usize| {
        let program = players[index].program();
        program.is_some() && players[..index].iter().filter(is_charged).all(|earlier| earlier.program() != program)
    };
    let try_player = |index: usize, control: &Control| {
        let player = &players[index];
        if !is_charged(&player) || (index >= probe::MOST_PLAYERS && !is_new_program(index)) {
            return Ok(Ok(None));
        }
        let mut contestant = Contestant::new(player, Some(patience.unwrap_or(TRIAL_PATIENCE)))?;
        Ok(nodes_a_second(&mut contestant, nodes, control).map_err(|reason| format!("{} {reason}", player.name)))
    };
    let guesses: Result<Vec<Option<f64>>, String> = pool.map(0..players.len(), try_player)?.into_iter().collect();
    Ok(guesses.map_or_else(Trial::Unfit, |guesses| Trial::Speeds(against_first(&guesses))))
}

/// `None` for an engine that keeps a node limit, but fails while it is timed. Its games will show what it does.
fn nodes_a_second(contestant: &mut Contestant, nodes: u64, control: &Control) -> Result<Option<f64>, String> {
    if let Contestant::Outside(engine) = contestant {
        vetting::check_that_nodes_are_time(engine, nodes, control)?;
    }
    let seconds = probe::seconds_per_move(contestant, Limit::nodes(nodes), control).ok();
    Ok(seconds.map(|seconds| nodes as f64 / seconds.max(1e-9)))
}

/// A player without a guess is taken to be as fast as the first that has one.
fn against_first(guesses: &[Option<f64>]) -> Vec<Speed> {
    let first = guesses.iter().flatten().next().copied().unwrap_or(USUAL_NPS);
    let nps = |guess: f64| nps_at(first, Measure { value: (guess / first).log2(), error: probe::ERROR });
    guesses.iter().map(|guess| Speed::given(nps(guess.unwrap_or(first)), nps(first))).collect()
}

pub fn move_to_real_clock(pairings: &mut [Pairing]) -> Result<()> {
    let sizes: Vec<u64> = pairings.iter().filter_map(|pairing| pairing.limit.time_of_nodes).collect();
    ensure!(
        sizes.iter().all(|&size| size == sizes[0]),
        "the real clock has no list of sizes; play each with its own --tc"
    );
    for pairing in pairings.iter_mut().filter(|pairing| pairing.limit.time_of_nodes.is_some()) {
        pairing.limit = REAL_CLOCK;
    }
    Ok(())
}

/// By player, from one for all or one for each.
pub fn given_speeds(players: &[Player], given: &[SpeedHistory]) -> Result<Vec<SpeedHistory>> {
    if let [all] = given {
        return Ok(vec![all.clone(); players.len()]);
    }
    let names: Vec<&str> = players.iter().map(|player| player.name.as_str()).collect();
    ensure!(
        given.is_empty() || given.len() == players.len(),
        "--speeds takes one number for all, or one for each of: {}",
        names.join("; ")
    );
    Ok(given.into())
}
