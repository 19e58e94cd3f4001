//! Settling all that decides a run's games, and checking it before the first is played.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::flags::{ClockKind, RunFlags};
use super::{jobs, length, open_tablebases};
use crate::chess::Rules;
use crate::lab::analysis::node_cost;
use crate::lab::analysis::speed::Speed;
use crate::lab::experiments::setup::{Length, Setup, Stopping};
use crate::lab::games::book::Book;
use crate::lab::player::limit::Limit;
use crate::lab::player::lineup::{self, Demands};
use crate::lab::player::{Identity, Player};
use crate::lab::runner::arena::Equipment;
use crate::lab::runner::shard::Shard;
use crate::lab::runner::{BookRecord, Pairing, Plan, estimate_seconds};
use crate::lab::system::console::{remark, warn};
use crate::lab::system::pool::{self, Pool};

/// The plan lacks only its question.
pub fn plan(setup: Setup, flags: &RunFlags, pool: &Pool) -> Result<(Plan, Equipment)> {
    let Setup {
        mut players,
        mut pairings,
        blocks,
        further_books,
        length,
        stopping,
        prefers_virtual_clock,
        weighs_speed,
    } = setup;
    length::check(length, stopping, flags)?;
    give_own_limits(&mut pairings, &players, flags)?;
    let has_clock = pairings.iter().any(Pairing::is_timed);
    let wants_virtual = flags.timing.clock.map_or(prefers_virtual_clock, |clock| clock == ClockKind::Virtual);
    let virtual_clock = has_clock && wants_virtual;
    let needs_speeds = virtual_clock || weighs_speed;
    check_clock(&players, has_clock, virtual_clock, flags, pool)?;
    warn_of_idle_flags(&players, &pairings, virtual_clock, needs_speeds, flags);

    let openings = &flags.openings;
    let book = openings.book.as_deref().map(|path| Book::read_to_ply(path, openings.book_plies)).transpose()?;
    let record = |(path, book): (&_, _)| BookRecord::new(path, openings.book_plies, book);
    let book_record = openings.book.as_deref().zip(book.as_ref()).map(record).transpose()?;
    let (further_records, further_books): (Vec<_>, Vec<_>) = further_books.into_iter().unzip();
    let tablebases = flags.adjudication.syzygy.as_deref().map(open_tablebases).transpose()?;

    if has_clock || needs_speeds {
        lineup::compare_twin_with_twin(&mut players);
    }
    if let Some(trouble) = lineup::same_build_twice(&players) {
        warn(&trouble);
    }
    lineup::distinguish_names(&mut players);
    let demands = Demands {
        rules: rules_of(book.iter().chain(&further_books)),
        is_timed: has_clock && !virtual_clock,
        patience: flags.timing.patience,
        limits: &limits_by_player(&pairings, players.len()),
    };
    let identities = lineup::identify(&players, &demands, pool)?;
    lineup::warn_of_troubles(&identities);

    let mut plan = Plan {
        command: std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect(),
        question: Value::Null,
        speeds: if needs_speeds { speeds(&players, &identities, flags, pool)? } else { Vec::new() },
        players: identities,
        pairings,
        blocks,
        rounds: None,
        budget: None,
        sprt: if let Length::UntilDecided(sprt) = length { Some(sprt) } else { None },
        shard: flags.shard.unwrap_or(Shard::WHOLE),
        seed: openings.seed.unwrap_or(1),
        book: book_record,
        further_books: further_records,
        order: openings.book_order.unwrap_or_default(),
        skipped_openings: openings.book_start.map_or(0, |start| start - 1),
        adjudication: flags.adjudication.rules(),
        syzygy: flags.adjudication.syzygy.as_deref().map(absolute_folders).transpose()?,
        patience_ms: flags.timing.patience.map(|time| time.as_micros().div_ceil(1000).min(u32::MAX.into()) as u32),
        time_margin_ms: flags.timing.time_margin.unwrap_or(0),
        pin: flags.timing.pin,
        virtual_clock,
    };
    let jobs = jobs(&players, pool).min(pool::cores()) as f64;
    let seconds = estimate_seconds(&players, &plan, pool)?;
    for (pairing, seconds) in plan.pairings.iter_mut().zip(seconds) {
        pairing.seconds = seconds / jobs;
    }
    length::settle(&mut plan, length, stopping, flags);
    if stopping == Stopping::InSteps && plan.book.as_ref().is_some_and(|book| Some(book.openings) < plan.rounds) {
        warn("the book has fewer openings than the run has pairs, so the values will suit those openings best");
    }
    Ok((plan, Equipment { players, book, further_books, tablebases }))
}

pub fn rules_of<'a>(mut books: impl Iterator<Item = &'a Book>) -> Rules {
    if books.any(|book| book.rules == Rules::Chess960) { Rules::Chess960 } else { Rules::Standard }
}

fn give_own_limits(pairings: &mut [Pairing], players: &[Player], flags: &RunFlags) -> Result<()> {
    for pairing in pairings.iter_mut().filter(|pairing| pairing.doubles.is_none()) {
        let [first, second] =
            [pairing.first, pairing.second].map(|player| players[player].limit.unwrap_or(pairing.limit));
        pairing.limit = first;
        pairing.second_limit = (second != first).then_some(second);
    }
    if players.iter().all(|player| player.limit.is_some()) && flags.limit.given()?.is_some() {
        warn("every player has a limit of its own, so --nodes, --depth, --tc and --movetime have no effect");
    }
    Ok(())
}

fn check_clock(players: &[Player], has_clock: bool, is_virtual: bool, flags: &RunFlags, pool: &Pool) -> Result<()> {
    if flags.timing.clock.is_some() && !has_clock {
        warn("--clock has no effect without --tc or --movetime");
    }
    for player in players {
        let name = &player.name;
        ensure!(
            !is_virtual || !player.is_outside(),
            "{name} is an outside engine, which keeps its own time; use the real clock, or nodes= for each player"
        );
        ensure!(
            !is_virtual || player.threads() == 1,
            "{name} has several threads, which a virtual clock cannot charge for"
        );
        ensure!(
            !flags.timing.pin || player.threads() == 1,
            "{name} has several threads, and --pin gives a job one core"
        );
    }
    ensure!(
        !flags.timing.pin || pool.jobs <= pool::cores(),
        "--pin needs a core for each job, and there are {}",
        pool::cores()
    );
    Ok(())
}

fn warn_of_idle_flags(
    players: &[Player],
    pairings: &[Pairing],
    is_virtual: bool,
    needs_speeds: bool,
    flags: &RunFlags,
) {
    let timing = &flags.timing;
    let has_real_clock = !is_virtual
        && pairings.iter().flat_map(Pairing::limits).any(|limit| limit.clock.is_some() || limit.is_move_time_strict);
    for (is_given, has_effect, message) in [
        (
            timing.patience.is_some(),
            players.iter().any(Player::is_outside),
            "--patience has no effect without an outside engine",
        ),
        (timing.time_margin.is_some(), has_real_clock, "--time-margin has no effect without --tc on the real clock"),
        (!timing.speeds.is_empty(), needs_speeds, "--speeds has no effect without --clock virtual"),
        (timing.remeasure, needs_speeds, "--remeasure has no effect without --clock virtual"),
    ] {
        if is_given && !has_effect {
            warn(message);
        }
    }
}

/// One limit of each kind, since an engine keeps to a kind of limit or does not.
fn limits_by_player(pairings: &[Pairing], players: usize) -> Vec<Vec<Limit>> {
    let kind = |limit: &Limit| [limit.nodes.is_some(), limit.depth.is_some(), limit.is_timed()];
    let mut limits = vec![Vec::new(); players];
    for pairing in pairings {
        for (player, limit) in [pairing.first, pairing.second].into_iter().zip(pairing.limits()) {
            if limits[player].iter().all(|known| kind(known) != kind(&limit)) {
                limits[player].push(limit);
            }
        }
    }
    limits
}

fn speeds(players: &[Player], identities: &[Identity], flags: &RunFlags, pool: &Pool) -> Result<Vec<Speed>> {
    let speeds = match flags.timing.speeds[..] {
        [] if players.iter().any(Player::is_outside) => node_cost::measure(players, flags.timing.patience, pool)?,
        [] => node_cost::remembered_or_measured(players, identities, flags.timing.remeasure, pool)?,
        [all] => return Ok(vec![Speed::given(all, all); players.len()]),
        ref given => {
            let names: Vec<&str> = players.iter().map(|player| player.name.as_str()).collect();
            ensure!(
                given.len() == players.len(),
                "--speeds takes one number for all, or one for each of: {}",
                names.join("; ")
            );
            return Ok(given.iter().map(|&nps| Speed::given(nps, given[0])).collect());
        }
    };
    let figures: Vec<String> = speeds.iter().map(|speed| speed.nps.to_string()).collect();
    remark(&format!("The players' nodes a second, for --speeds: {}", figures.join(",")));
    Ok(speeds)
}

/// So that `resume` finds them from any folder.
fn absolute_folders(folders: &str) -> Result<String> {
    let absolute: Vec<_> = std::env::split_paths(folders).flat_map(std::path::absolute).collect();
    Ok(std::env::join_paths(absolute)?.to_string_lossy().into())
}
