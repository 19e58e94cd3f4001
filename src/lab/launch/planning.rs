//! Settling all that decides a run's games, and checking it before the first is played.

use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::equal_time::{self, Trial};
use super::flags::{ClockKind, RunFlags};
use super::{jobs, length, open_tablebases};
use crate::chess::Rules;
use crate::lab::analysis::speed::Speed;
use crate::lab::experiments::setup::{Length, Setup, SpeedsUse, Stopping};
use crate::lab::experiments::{Question, share_builds};
use crate::lab::games::book::Book;
use crate::lab::output::printable;
use crate::lab::players::limit::{Limit, USUAL_NODES};
use crate::lab::players::lineup::{self, Demands};
use crate::lab::players::{Player, builds};
use crate::lab::runs::arena::Equipment;
use crate::lab::runs::shard::Shard;
use crate::lab::runs::{BookRecord, Pairing, Plan, StopRules, estimate_seconds};
use crate::lab::system::command_line;
use crate::lab::system::console::warn;
use crate::lab::system::pool::{self, Pool};

pub fn plan(setup: Setup, question: Question, flags: &RunFlags, pool: &Pool) -> Result<(Plan, Equipment)> {
    let Setup { mut players, mut pairings, mut blocks, further_books, length, stopping, rows, speeds_use, .. } = setup;
    length::check(length, stopping, flags)?;
    give_own_limits(&mut pairings, &players, flags)?;
    if flags.timing.clock == Some(ClockKind::Real) {
        equal_time::move_to_real_clock(&mut pairings)?;
    }
    let wants_virtual = flags.timing.clock.map_or(setup.prefers_virtual_clock, |clock| clock == ClockKind::Virtual);
    let mut virtual_clock = wants_virtual && pairings.iter().any(Pairing::is_timed);
    check_clock(&players, virtual_clock, flags, pool)?;
    let mut given_speeds = equal_time::given_speeds(&players, &flags.timing.speeds)?;

    let openings = &flags.openings;
    let book = openings.book.as_deref().map(|path| Book::read_to_ply(path, openings.book_plies)).transpose()?;
    let record = |(path, book): (&_, _)| BookRecord::new(path, openings.book_plies, book);
    let book_record = openings.book.as_deref().zip(book.as_ref()).map(record).transpose()?;
    let (further_records, further_books): (Vec<_>, Vec<_>) = further_books.into_iter().unzip();
    let tablebases = flags.adjudication.syzygy.as_deref().map(open_tablebases).transpose()?;

    if speeds_use != SpeedsUse::Ignored || pairings.iter().any(Pairing::is_timed) {
        lineup::compare_twin_with_twin(&mut players);
    }
    builds::build(&mut players, &share_builds(&mut blocks, &pairings), pool)?;
    if let Some(trouble) = lineup::same_build_twice(&players) {
        warn(&trouble);
    }
    lineup::distinguish_names(&mut players);
    let rules = rules_of(book.iter().chain(&further_books));
    let identify = |pairings: &[Pairing], is_virtual: bool| {
        let is_timed = !is_virtual && pairings.iter().any(Pairing::is_timed);
        let limits = &limits_by_player(pairings, players.len(), is_virtual);
        lineup::identify(&players, &Demands { rules, is_timed, patience: flags.timing.patience, limits }, pool)
    };
    let mut identities = identify(&pairings, virtual_clock)?;

    let mut speeds = Vec::new();
    let mut why_real_clock = None;
    let size = pairings.iter().find_map(|pairing| pairing.limit.time_of_nodes);
    if let Some(nodes) = size.or(virtual_clock.then_some(USUAL_NODES)) {
        match equal_time::try_players(&players, nodes, virtual_clock, flags.timing.patience, pool)? {
            Trial::Speeds(guesses) => speeds = guesses,
            Trial::Unfit(reason) => {
                warn(&printable(&format!("{reason}. So the games are on the real clock, which needs a quiet machine")));
                why_real_clock = Some(reason);
                virtual_clock = false;
                equal_time::move_to_real_clock(&mut pairings)?;
                identities = identify(&pairings, virtual_clock)?;
            }
        }
    }
    lineup::warn_of_troubles(&identities);

    let has_charges = !speeds.is_empty();
    let needs_speeds = has_charges || speeds_use == SpeedsUse::Weighed;
    warn_of_idle_flags(&players, &pairings, virtual_clock, needs_speeds, flags);
    given_speeds.retain(|_| needs_speeds);
    if let Some(first) = given_speeds.first() {
        // Where the speeds change, the last are the best known.
        let round = if flags.timing.remeasure { 0 } else { u64::MAX };
        speeds = given_speeds.iter().map(|given| Speed::given(given.at(round), first.at(round))).collect();
    }
    let has_even_pairing = pairings.iter().any(|pairing| !pairing.is_timed() && pairing.second_limit.is_none());
    let wants_speeds = needs_speeds || (speeds_use == SpeedsUse::Reported && has_even_pairing);

    let mut plan = Plan {
        command: command_line::words(),
        made: Some(humantime::format_rfc3339_micros(SystemTime::now()).to_string()),
        note: flags.notebook.note.clone(),
        question,
        speeds,
        measures_speeds: wants_speeds && (given_speeds.is_empty() || flags.timing.remeasure),
        given_speeds,
        why_real_clock,
        drops_failing_changes: flags.shard.is_none_or(|shard| shard.of == 1),
        stop_rules: StopRules::Format3,
        players: identities,
        pairings,
        blocks,
        rounds: None,
        deadline: None,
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
        oversight: flags.oversight.for_plan()?,
        virtual_clock,
    };
    let jobs = jobs(&players, pool).min(pool::cores()) as f64;
    let seconds = estimate_seconds(&players, &plan, pool)?;
    for (pairing, seconds) in plan.pairings.iter_mut().zip(seconds) {
        pairing.seconds = seconds / jobs;
    }
    length::settle(&mut plan, length, stopping, rows, flags);
    if stopping == Stopping::InSteps && plan.book.as_ref().is_some_and(|book| Some(book.openings) < plan.rounds) {
        warn("the book has fewer openings than the run has pairs, so the values will suit those openings best");
    }
    Ok((plan, Equipment { players, book, further_books, tablebases, venue: None }))
}

pub fn rules_of<'a>(mut books: impl Iterator<Item = &'a Book>) -> Rules {
    if books.any(|book| book.rules == Rules::Chess960) { Rules::Chess960 } else { Rules::Standard }
}

/// Against a player with a limit of its own there is no equal time, so its opponent gets plain nodes.
fn give_own_limits(pairings: &mut [Pairing], players: &[Player], flags: &RunFlags) -> Result<()> {
    for pairing in pairings.iter_mut().filter(|pairing| pairing.doubles.is_none()) {
        let has_own_limits = [pairing.first, pairing.second].iter().any(|&player| players[player].limit.is_some());
        let common = pairing.limit.time_of_nodes.filter(|_| has_own_limits).map_or(pairing.limit, Limit::nodes);
        let [first, second] = [pairing.first, pairing.second].map(|player| players[player].limit.unwrap_or(common));
        pairing.limit = first;
        pairing.second_limit = (second != first).then_some(second);
    }
    if players.iter().all(|player| player.limit.is_some()) && !flags.limit.sizes_or(&[])?.is_empty() {
        warn(
            "every player has a limit of its own, so --nodes, --time-of-nodes, --depth, --tc and --movetime have no effect",
        );
    }
    Ok(())
}

fn check_clock(players: &[Player], is_virtual: bool, flags: &RunFlags, pool: &Pool) -> Result<()> {
    for player in players {
        let name = &player.name;
        ensure!(
            !is_virtual || player.threads() == 1,
            "{name} has several threads, which a virtual clock cannot charge for"
        );
        ensure!(
            !flags.timing.pin || player.cores_per_game() == 1,
            "{name} has several threads or ponders, and --pin gives a job one core"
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
    let counts_time = pairings.iter().any(Pairing::counts_time);
    for (is_given, has_effect, message) in [
        (timing.clock.is_some(), counts_time, "--clock has no effect at a fixed number of nodes, or a fixed depth"),
        (
            timing.patience.is_some(),
            players.iter().any(Player::is_outside),
            "--patience has no effect without an outside engine",
        ),
        (timing.time_margin.is_some(), has_real_clock, "--time-margin has no effect without --tc on the real clock"),
        (
            players.iter().any(Player::ponders),
            !is_virtual && pairings.iter().any(Pairing::is_timed),
            "ponder= has no effect without the real clock",
        ),
        (
            flags.oversight.log.is_some() || flags.oversight.check_mate_pvs,
            players.iter().any(Player::is_outside),
            "--log and --check-mate-pvs have no effect without an outside engine",
        ),
        (!timing.speeds.is_empty(), needs_speeds, "--speeds has no effect at equal nodes, or on the real clock"),
        (timing.remeasure, needs_speeds, "--remeasure has no effect at equal nodes, or on the real clock"),
    ] {
        if is_given && !has_effect {
            warn(message);
        }
    }
}

/// One limit of each kind, since an engine keeps to a kind of limit or does not. Time that buys nodes has its own trial.
fn limits_by_player(pairings: &[Pairing], players: usize, is_virtual: bool) -> Vec<Vec<Limit>> {
    let kind = |limit: &Limit| [limit.nodes.is_some(), limit.depth.is_some(), limit.is_timed()];
    let mut limits = vec![Vec::new(); players];
    for pairing in pairings {
        for (player, limit) in [pairing.first, pairing.second].into_iter().zip(pairing.limits()) {
            let buys_nodes = limit.time_of_nodes.is_some() || (is_virtual && limit.is_timed());
            if !buys_nodes && limits[player].iter().all(|known| kind(known) != kind(&limit)) {
                limits[player].push(limit);
            }
        }
    }
    limits
}

/// So that `resume` finds them from any folder.
fn absolute_folders(folders: &str) -> Result<String> {
    let absolute: Vec<_> = std::env::split_paths(folders).flat_map(std::path::absolute).collect();
    Ok(std::env::join_paths(absolute)?.to_string_lossy().into())
}
