//! From a command's question to a finished run.

use std::path::{self, Path};

use anyhow::{Result, ensure};
use serde_json::json;

use super::flags::RunFlags;
use crate::lab::games::book::Book;
use crate::lab::output::Output;
use crate::lab::player::{Player, cast};
use crate::lab::runner::shard::Shard;
use crate::lab::runner::{BookRecord, Pairing, Plan, Question, Run, arena, choose_folder, seconds_per_round};
use crate::lab::stats::Sprt;
use crate::lab::summary::summarize;
use crate::lab::system::console::{remark, roughly, warn};
use crate::lab::system::pool::{self, Pool};

/// What a command decides for itself.
pub struct Design {
    pub players: Vec<Player>,
    pub pairings: Vec<Pairing>,
    /// Unless a flag says otherwise.
    pub length: Length,
}

#[derive(Clone, Copy)]
pub enum Length {
    Games(u64),
    Seconds(f64),
    UntilDecided(Sprt),
}

/// `question` is asked once the players are known to work, since answering it may take a while.
pub fn launch(
    design: Design,
    flags: &RunFlags,
    pool: &Pool,
    question: impl FnOnce(&[Player]) -> Result<Question>,
) -> Result<Output> {
    let Design { mut players, pairings, length } = design;
    let sprt = if let Length::UntilDecided(sprt) = length { Some(sprt) } else { None };
    ensure!(
        flags.shard.is_none() || flags.games.is_some() || matches!(length, Length::Games(_)),
        "shards need --games, so that they agree where to end"
    );
    let make_folder = choose_folder(flags.out.as_deref())?;
    let book = flags.book.as_deref().map(Book::read).transpose()?;
    let is_timed = pairings.iter().any(|pairing| pairing.limit.is_timed());
    if is_timed {
        cast::compare_twin_with_twin(&mut players);
    }
    cast::distinguish_names(&mut players);
    let identities = cast::identify(&players, is_timed, book.as_ref(), pool)?;

    let mut plan = Plan {
        command: std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect(),
        question: question(&players)?,
        players: identities,
        pairings,
        rounds: None,
        sprt,
        seed: flags.seed,
        book: flags.book.as_deref().zip(book.as_ref()).map(book_record).transpose()?,
        adjudication: flags.adjudication,
        shard: flags.shard.unwrap_or(Shard::WHOLE),
        patience_ms: flags.patience.map(|seconds| (1000.0 * seconds).ceil() as u32),
    };
    let round_seconds = seconds_per_round(&players, &plan, pool)? / jobs(&players, pool).min(pool::cores()) as f64;
    plan.rounds = rounds(&plan, flags, length, round_seconds);
    let run = Run::create(make_folder(plan.question.name())?, plan)?;
    announce(&run, round_seconds);
    finish(run, &players, book.as_ref(), pool)
}

/// Plays what the run lacks, and sums it up.
pub fn finish(mut run: Run, players: &[Player], book: Option<&Book>, pool: &Pool) -> Result<Output> {
    let pool = Pool { jobs: jobs(players, pool), interrupt: pool.interrupt.clone() };
    if run.standings.plan.is_timed() && pool.jobs > pool::cores() {
        warn("there are more jobs than cores, so timed games will be disturbed");
    }
    arena::play(&mut run, players, book, &pool)?;
    Ok(conclude(&run))
}

pub fn conclude(run: &Run) -> Output {
    let mut output = summarize(&run.standings);
    let (folder, next) = (run.folder.display(), if run.standings.is_complete() { "report" } else { "resume" });
    output.say(format!("The run is in {folder}. Next: standpat-lab {next} {folder}"));
    output.note(json!({"folder": folder.to_string()}));
    output
}

fn book_record((path, book): (&Path, &Book)) -> Result<BookRecord> {
    let path = path::absolute(path)?.display().to_string();
    Ok(BookRecord { path, sha256: book.sha256.clone(), openings: book.len() as u64 })
}

/// Fewer, where a player has several threads.
fn jobs(players: &[Player], pool: &Pool) -> usize {
    match players.iter().map(Player::threads).max() {
        Some(threads @ 2..) => pool.jobs.min(pool::cores() / threads).max(1),
        _ => pool.jobs,
    }
}

/// Only `--games` makes a deterministic run go past the end of its book.
fn rounds(plan: &Plan, flags: &RunFlags, length: Length, round_seconds: f64) -> Option<u64> {
    let fresh_openings = plan.book.as_ref().filter(|_| plan.is_deterministic()).map(|book| book.openings);
    let wanted = match (flags.games, flags.budget.map_or(length, Length::Seconds)) {
        (Some(games), _) => return Some(games.div_ceil(2)),
        (None, Length::Games(games)) => Some(games.div_ceil(2)),
        (None, Length::Seconds(seconds)) => Some(((seconds / round_seconds.max(1e-4)) as u64).max(1)),
        (None, Length::UntilDecided(_)) => None,
    };
    wanted.into_iter().chain(fresh_openings).min()
}

fn announce(run: &Run, round_seconds: f64) {
    let plan = &run.standings.plan;
    plan.players.iter().flat_map(|player| &player.idle).for_each(|reason| warn(reason));
    if let Some(reuse) = plan.opening_reuse(plan.rounds.unwrap_or(0)) {
        warn(&reuse);
    }
    let by_sprt = plan.sprt.filter(|_| plan.shard.of == 1).map(|sprt| sprt.expected_pairs());
    let pairs = plan.pairs().into_iter().chain(by_sprt).min().unwrap_or(0);
    let time = roughly(round_seconds * pairs as f64 / plan.pairings.len() as f64);
    let hedge = match by_sprt {
        _ if plan.ends_with_book() && plan.pairs() == Some(pairs) => ", all that the book has openings for",
        Some(_) => " if the test is close",
        None => "",
    };
    remark(&format!(
        "Playing {} games{hedge}, in about {time}, into {}",
        pairs.saturating_mul(2),
        run.folder.display()
    ));
}
