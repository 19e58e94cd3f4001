//! What a node costs each player in a game, measured so that a busy machine hardly shows in it.
//!
//! Every player searches the same stretches of play, several times over. Each search counts with its least
//! processor time, since noise only ever adds time.

use std::fs;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::speed::{Speed, Totals};
use crate::chess::{Game, Move, Position};
use crate::engine::bench;
use crate::lab::games::openings;
use crate::lab::player::limit::Limit;
use crate::lab::player::{Contestant, Fault, Identity, Player, Reserve, Turn, lab_sha256, processor};
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::search::{Control, Limits};

/// A stretch begins at each position of the bench, and has so many plies.
const STRETCH_PLIES: usize = 8;
const PLAYING_NODES: u64 = 300;
const NODES: u64 = 1500;
/// A pipe and a coarse clock need longer searches.
const OUTSIDE_NODES: u64 = 10_000;
/// Few players are timed more often, since that is cheap.
const REPEATS_IN_ALL: usize = 12;
const LEAST_REPEATS: usize = 3;
/// A figure that is kept deserves more repeats: as many as take this many nodes for one search, up to the most.
const CAREFUL_NODES: u64 = 100_000;
const MOST_REPEATS: usize = 30;

/// How long each search is, and how often it is timed.
#[derive(Clone, Copy)]
struct Effort {
    nodes: u64,
    repeats: usize,
}

/// The speeds of an earlier run of these players on this machine, so that the same command plays the same games.
pub fn remembered_or_measured(
    players: &[Player],
    identities: &[Identity],
    afresh: bool,
    pool: &Pool,
) -> Result<Vec<Speed>> {
    let lineup = identities.iter().map(|identity| identity.abridged(""));
    let key = json!([lab_sha256()?, processor(), lineup.collect::<Vec<_>>()]).to_string();
    // A cache that cannot be used only means measuring again.
    let path = files::cache_folder().ok().zip(files::sha256(key.as_bytes()).ok());
    let path = path.map(|(folder, hash)| folder.join(format!("speeds-{hash:.32}.json")));
    let remembered = path.as_ref().and_then(|path| serde_json::from_slice::<Vec<Speed>>(&fs::read(path).ok()?).ok());
    if let Some(speeds) = remembered.filter(|speeds| !afresh && speeds.len() == players.len()) {
        return Ok(speeds);
    }
    let speeds = measure(players, None, pool)?;
    if let Some(path) = path {
        let _ = files::replace_with(&path, json!(speeds).to_string());
    }
    Ok(speeds)
}

/// Quickly, in short searches.
pub fn measure(players: &[Player], patience: Option<Duration>, pool: &Pool) -> Result<Vec<Speed>> {
    let repeats = (REPEATS_IN_ALL / players.len()).max(LEAST_REPEATS);
    measure_with(players, Effort { nodes: long_enough(players, NODES), repeats }, patience, pool)
}

/// In searches of a given size, which has its own share of cache misses.
pub fn measure_at(players: &[Player], nodes: u64, pool: &Pool) -> Result<Vec<Speed>> {
    let nodes = long_enough(players, nodes);
    let repeats = ((CAREFUL_NODES / nodes) as usize).clamp(LEAST_REPEATS, MOST_REPEATS);
    measure_with(players, Effort { nodes, repeats }, None, pool)
}

fn long_enough(players: &[Player], nodes: u64) -> u64 {
    nodes.max(if players.iter().any(Player::is_outside) { OUTSIDE_NODES } else { 1 })
}

/// The intervals come from how the stretches differ.
fn measure_with(players: &[Player], effort: Effort, patience: Option<Duration>, pool: &Pool) -> Result<Vec<Speed>> {
    let stretches = stretches()?;
    let mut meter = Meter::new("speed samples", 0, stretches.len() as u64);
    let work = |reserve: &mut Reserve, stretch, control: &Control| {
        time_stretch(reserve, players, stretch, effort, patience, control)
    };
    let samples = pool.collect(&stretches, work, || meter.advance(1, String::new))?;
    let speeds = Speed::of_all(&samples);
    // Players that are the same in all but name must not be told apart by noise.
    let first_copy = |player: &Player| {
        players.iter().position(|other| player.settings_from(other).is_some_and(|list| list.is_empty()))
    };
    Ok(players.iter().enumerate().map(|(index, player)| speeds[first_copy(player).unwrap_or(index)]).collect())
}

struct Stretch {
    start: Position,
    moves: Vec<Move>,
}

fn stretches() -> Result<Vec<Stretch>> {
    let mut judge = openings::judge()?;
    let mut play_on = |start: Position| {
        let mut game = Game::new(start.clone());
        let mut moves = Vec::new();
        while moves.len() < STRETCH_PLIES
            && let Some(mv) = judge.think(&game, &Limits::nodes(PLAYING_NODES)).best_move()
        {
            game.play(mv);
            moves.push(mv);
        }
        Stretch { start, moves }
    };
    Ok(bench::positions().into_iter().map(&mut play_on).collect())
}

/// One `Totals` for each player.
fn time_stretch(
    reserve: &mut Reserve,
    players: &[Player],
    stretch: &Stretch,
    effort: Effort,
    patience: Option<Duration>,
    control: &Control,
) -> Result<Vec<Totals>> {
    let limit = Limit::nodes(effort.nodes);
    let mut fastest = vec![vec![Totals::default(); stretch.moves.len()]; players.len()];
    for _ in 0..effort.repeats {
        for (index, (player, fastest)) in players.iter().zip(&mut fastest).enumerate() {
            let mut seated = reserve.take(players, index, &[], patience)?;
            let searches = search_along(&mut seated.contestant, stretch, limit, control);
            reserve.put_back(seated);
            for (best, search) in fastest.iter_mut().zip(searches.map_err(|fault| anyhow!("{} {fault}", player.name))?)
            {
                if search.per_second() >= best.per_second() {
                    *best = search;
                }
            }
        }
    }
    let sum = |searches: &Vec<Totals>| Totals {
        nodes: searches.iter().map(|search| search.nodes).fold(0, u64::saturating_add),
        seconds: searches.iter().map(|search| search.seconds).sum(),
        quiescence_nodes: None,
    };
    Ok(fastest.iter().map(sum).collect())
}

fn search_along(
    contestant: &mut Contestant,
    stretch: &Stretch,
    limit: Limit,
    control: &Control,
) -> Result<Vec<Totals>, Fault> {
    contestant.new_game(stretch.start.rules(), control)?;
    let mut game = Game::new(stretch.start.clone());
    let mut searches = Vec::new();
    for (ply, &mv) in stretch.moves.iter().enumerate() {
        let turn = Turn { start: &stretch.start, moves: &stretch.moves[..ply], ..Turn::first(&game, limit) };
        let answer = contestant.work(&turn, control)?;
        searches.push(Totals {
            nodes: answer.nodes,
            seconds: answer.counted_after.as_secs_f64(),
            quiescence_nodes: None,
        });
        game.play(mv);
    }
    Ok(searches)
}
