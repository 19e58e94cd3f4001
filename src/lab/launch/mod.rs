//! From an experiment and its flags to a finished run: starting one, going on with one, and joining shards.

pub mod flags;
mod length;
mod merge;
mod planning;
mod resume;

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use serde_json::json;

pub use self::flags::RunFlags;
pub use self::merge::merge;
pub use self::resume::resume;
use super::experiments::setup::Setup;
use super::experiments::{self, Question};
use super::output::{Output, shell_line};
use super::player::Player;
use super::runner::arena::{self, Equipment, Watcher};
use super::runner::{Plan, Run, choose_folder};
use super::system::console::{remark, roughly, warn};
use super::system::pool::{self, Pool};
use crate::tablebase::Tablebases;

/// The most play that a kill keeps out of what a question saves beside its run.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

/// Plays a new run to its end, and sums it up.
pub fn launch(setup: Setup, question: Question, flags: &RunFlags, pool: &Pool) -> Result<Output> {
    let (run, equipment) = start(setup, flags, pool, |_, _| Ok(question))?;
    finish(run, &equipment, pool)
}

/// Makes the run's folder. `question` is asked once the players are known to work, since it may measure them.
pub fn start(
    setup: Setup,
    flags: &RunFlags,
    pool: &Pool,
    question: impl FnOnce(&[Player], &Plan) -> Result<Question>,
) -> Result<(Run, Equipment)> {
    let make_folder = choose_folder(flags.out.as_deref())?;
    let (mut plan, equipment) = planning::plan(setup, flags, pool)?;
    let question = question(&equipment.players, &plan)?;
    plan.question = json!(question);
    let standings = experiments::begin(plan)?;
    let run = Run::create(make_folder(question.name())?, standings)?;
    announce(&run);
    Ok((run, equipment))
}

/// Plays what the run lacks, and sums it up.
pub fn finish(mut run: Run, equipment: &Equipment, pool: &Pool) -> Result<Output> {
    play(&mut run, equipment, pool, &mut |_, _, _| Ok(()))?;
    conclude(&run)
}

pub fn play(run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    let pool = Pool { jobs: jobs(&equipment.players, pool), interrupt: pool.interrupt.clone() };
    if run.standings.plan.is_timed() && pool.jobs > pool::cores() {
        warn("there are more jobs than cores, so timed games will be disturbed");
    }
    let question = Question::of(&run.standings.plan)?;
    let folder = run.folder.clone();
    let _claim = question.claim()?;
    question.save(&run.standings, &folder)?;
    let mut saved = Instant::now();
    let played = arena::play(run, equipment, &pool, &mut |standings, fixture, pair| {
        if saved.elapsed() >= SAVE_INTERVAL {
            question.save(standings, &folder)?;
            saved = Instant::now();
        }
        watch(standings, fixture, pair)
    });
    played.and(question.save(&run.standings, &folder))
}

pub fn conclude(run: &Run) -> Result<Output> {
    let mut output = experiments::summarize(&run.standings)?;
    let folder = run.folder.display().to_string();
    let next = if run.standings.is_complete() || output.error.is_some() { "report" } else { "resume" };
    output.say(format!("The run is in {folder}. Next: standpat-lab {next} {}", shell_line([folder.as_str()])));
    output.note(json!({"folder": folder}));
    Ok(output)
}

/// Fewer, where a player has several threads.
fn jobs(players: &[Player], pool: &Pool) -> usize {
    match players.iter().map(Player::threads).max() {
        Some(threads @ 2..) => pool.jobs.min(pool::cores() / threads).max(1),
        _ => pool.jobs,
    }
}

fn open_tablebases(folders: &str) -> Result<Tablebases> {
    let tables =
        Tablebases::open(folders).map_err(Error::msg).with_context(|| format!("the tablebases in {folders}"))?;
    for fault in &tables.faults {
        warn(fault);
    }
    Ok(tables)
}

fn announce(run: &Run) {
    let plan = &run.standings.plan;
    let pairs = run.standings.expected_pairs();
    let seconds_per_pair =
        plan.pairings.iter().map(|pairing| pairing.seconds).sum::<f64>() / plan.pairings.len() as f64;
    let time = roughly(plan.budget.unwrap_or(seconds_per_pair * pairs as f64));
    let games = pairs.saturating_mul(2);
    let count = if plan.sprt.is_some() && plan.shard.of == 1 {
        format!("{games} games if the test is close")
    } else if plan.pairings.iter().any(|pairing| pairing.precision.is_some()) {
        format!("up to about {games} games")
    } else {
        format!("{games} games")
    };
    remark(&format!("Playing {count}, in about {time}, into {}", run.folder.display()));
}
