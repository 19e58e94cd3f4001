//! From an experiment and its flags to a finished run: starting one, going on with one, and joining shards.

mod budget;
mod equal_time;
mod extension;
pub mod flags;
mod length;
mod limit_flags;
mod merge;
mod planning;
mod resume;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use serde_json::json;

pub use self::extension::More;
pub use self::flags::RunFlags;
pub use self::merge::merge;
pub use self::resume::{Resumption, resume};
use super::analysis::speed;
use super::experiments::setup::Setup;
use super::experiments::weighing::MoreTime;
use super::experiments::{self, Question};
use super::output::{Output, lab_line, printable};
use super::players::Player;
use super::players::limit::Limit;
use super::runs::arena::{Equipment, Watcher};
use super::runs::{Run, choose_folder};
use super::system::console::{remark, roughly, warn};
use super::system::deadline;
use super::system::pool::{self, Pool};
use crate::tablebase::Tablebases;

/// The most play that a kill keeps out of what a question saves beside its run.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

/// What the trees of `compare` may take after a run with a deadline.
const TREE_TIME: Duration = Duration::from_secs(20);

/// Plays a new run to its end, and sums it up; or only queues it.
pub fn launch(setup: Setup, question: Question, flags: &RunFlags, pool: &Pool) -> Result<Output> {
    let (mut run, equipment) = start(setup, question, flags, pool)?;
    if flags.notebook.queue {
        return Ok(queued(&run));
    }
    play(&mut run, &equipment, pool, &mut |_, _, _| Ok(()))?;
    Ok(conclude(&run))
}

pub fn queued(run: &Run) -> Output {
    let plan = &run.standings.plan;
    let folder = run.folder.display().to_string();
    let queue = run.folder.parent().filter(|parent| *parent != Path::new("")).unwrap_or(&run.folder);
    let next = lab_line(["resume", &queue.to_string_lossy()]);
    let json = json!({"kind": plan.question.name(), "folder": folder, "complete": false, "note": plan.note});
    Output::sentence(format!("The run is queued in {folder}. To play it: {next}"), json)
}

/// Makes the run's folder.
pub fn start(setup: Setup, question: Question, flags: &RunFlags, pool: &Pool) -> Result<(Run, Equipment)> {
    let make_folder = choose_folder(flags.out.as_deref())?;
    let (plan, equipment) = planning::plan(setup, question, flags, pool)?;
    let run = Run::create(make_folder(plan.question.name())?, experiments::begin(plan))?;
    announce(&run, if flags.notebook.queue { "It will play" } else { "Playing" });
    Ok((run, equipment))
}

/// Plays what the run lacks.
pub fn play(run: &mut Run, equipment: &Equipment, pool: &Pool, watch: &mut Watcher) -> Result<()> {
    let pool = Pool { jobs: jobs(&equipment.players, pool), interrupt: pool.interrupt.clone() };
    if run.standings.plan.is_timed() && pool.jobs > pool::cores() {
        warn("there are more jobs than cores, so timed games will be disturbed");
    }
    let question = run.standings.plan.question.clone();
    let folder = run.folder.clone();
    let _claim = question.claim()?;
    question.save(&run.standings, &folder)?;
    let mut saved = Instant::now();
    let played = budget::play(run, equipment, &pool, &mut |standings, scheduled, pair| {
        if saved.elapsed() >= SAVE_INTERVAL {
            question.save(standings, &folder)?;
            saved = Instant::now();
        }
        watch(standings, scheduled, pair)
    });
    played.and(question.save(&run.standings, &folder))?;
    if let Some(depth) = question.lacking_tree_depth(&run.standings).filter(|_| !pool.interrupt.is_stopped()) {
        measure_trees(run, equipment, depth, &pool)?;
    }
    Ok(())
}

/// The games have given their verdicts, which a player that fails here, or is slow, must not hold up.
fn measure_trees(run: &mut Run, equipment: &Equipment, depth: u32, pool: &Pool) -> Result<()> {
    let plan = &run.standings.plan;
    let players: Result<Vec<Player>> = equipment.players.iter().cloned().map(Player::built).collect();
    let time = plan.deadline.map(|_| TREE_TIME);
    let measured = deadline::within(time, pool, |timed| {
        let passes =
            players.and_then(|players| speed::passes(&players, Limit::depth(depth), 1, plan.patience(), timed));
        (passes, timed.interrupt.is_stopped() && !pool.interrupt.is_stopped())
    });
    match measured {
        (Ok(passes), _) => run.record_trees(passes.concat())?,
        (Err(_), true) => {
            warn(&format!("the trees were not measured: depth {depth} takes too long; try a lower --tree-depth"));
            run.record_trees(Vec::new())?;
        }
        (Err(error), false) => warn(&printable(&format!("the trees were not measured: {error:#}"))),
    }
    Ok(())
}

pub fn conclude(run: &Run) -> Output {
    let mut output = experiments::summarize(&run.standings);
    if let Some(speeds) = run.standings.charged_speeds().filter(|_| run.standings.plan.measures_speeds) {
        remark(&format!("To play these very games again, add --speeds {speeds}"));
    }
    let folder = run.folder.display().to_string();
    let next = if run.standings.is_complete() || output.error.is_some() { "report" } else { "resume" };
    output.say(format!("The run is in {folder}. Next: {}", lab_line([next, &folder])));
    output.note(json!({"folder": folder}));
    let can_extend = run.standings.is_complete() && extension::check_extensible(&run.standings).is_ok();
    if let Some(seconds) = output.more_seconds.filter(|_| can_extend) {
        let seconds = seconds + extension::seconds_to_replace_leaders(&run.standings);
        let command = lab_line(["resume", &folder, "--budget", &MoreTime::of(seconds).as_budget()]);
        output.say(format!("To play on until the nearest open verdict should be in: {command}"));
        output.note(json!({"extend": command}));
    }
    if let Some(words) = output.last_words.take() {
        output.say(words);
    }
    output
}

/// Fewer, where a player has several threads, or ponders.
fn jobs(players: &[Player], pool: &Pool) -> usize {
    match players.iter().map(Player::cores_per_game).max() {
        Some(threads @ 2..) => pool.jobs.min(pool::cores() / threads).max(1),
        _ => pool.jobs,
    }
}

pub fn open_tablebases(folders: &str) -> Result<Tablebases> {
    let tables =
        Tablebases::open(folders).map_err(Error::msg).with_context(|| format!("the tablebases in {folders}"))?;
    for fault in &tables.faults {
        warn(fault);
    }
    Ok(tables)
}

fn announce(run: &Run, verb: &str) {
    let plan = &run.standings.plan;
    let folder = run.folder.display();
    if let Some(deadline) = plan.deadline {
        return remark(&format!("{verb} for up to {}, into {folder}", roughly(deadline)));
    }
    // An SPRT expects few pairs only while its players have played alike, which at the start is no sign.
    let pairs = plan
        .sprt
        .filter(|_| plan.shard.of == 1)
        .map_or(run.standings.expected_pairs(), |sprt| sprt.expected_pairs().min(plan.rounds.unwrap_or(u64::MAX)));
    let seconds_per_pair =
        plan.pairings.iter().map(|pairing| pairing.seconds).sum::<f64>() / plan.pairings.len() as f64;
    let time = roughly(seconds_per_pair * pairs as f64);
    let games = pairs.saturating_mul(2);
    if plan.sprt.is_some() && plan.shard.of == 1 {
        return remark(&format!("{verb} into {folder}. A close test takes about {games} games, or {time}"));
    }
    let count = if plan.pairings.iter().any(|pairing| pairing.precision.is_some()) {
        format!("up to about {games} games")
    } else {
        format!("{games} games")
    };
    remark(&format!("{verb} {count}, in about {time}, into {folder}"));
}
