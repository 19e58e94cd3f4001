//! `study`: a file's experiments, played as far as they are lacking, and published.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use crate::lab::games::book::Book;
use crate::lab::output::{Output, Table, joined, printable};
use crate::lab::player::{Identity, Player, cast};
use crate::lab::study::{self, BookPrint, Design, Goal, Ledger, Outcome, State};
use crate::lab::system::console::{remark, warn};
use crate::lab::system::files;
use crate::lab::system::pool::Pool;

/// Play the experiments of a study file, and write their tables and plots.
///
/// Counts are kept beside the file. Run it again to continue; a result is played afresh once its players have changed.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab study studies/quiescence.toml --status")]
pub struct Study {
    /// The study; docs/lab.md describes its keys.
    file: PathBuf,
    /// Say which results are done, unfinished or stale, and change nothing.
    #[arg(long)]
    status: bool,
    /// Play only the experiments that have this in their names.
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Leave out what needs a quiet machine: speeds, and games on the clock.
    #[arg(long)]
    busy: bool,
    /// The folder of the books that the study names [default: the study's own].
    #[arg(long, value_name = "DIR")]
    books: Option<PathBuf>,
}

/// A goal, with what it takes to play it.
struct Task {
    goal: Goal,
    players: [Player; 2],
    book: Option<Book>,
    /// No games yet, and the identities of today.
    blank: Outcome,
}

impl Study {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let design = Design::read(&self.file)?;
        let _lock = (!self.status).then(|| files::lock(&self.file)).transpose()?;
        let mut ledger = Ledger::beside(&self.file)?;
        let tasks = self.prepare(design.goals(), pool).with_context(|| self.file.display().to_string())?;
        if !self.status {
            let publish = |ledger: &Ledger| {
                let states = tasks.iter().map(|task| (task.goal.experiment.clone(), task.state(ledger)));
                study::publish(&design, ledger, &states.collect::<Vec<_>>())
            };
            publish(&ledger)?;
            for task in tasks.iter().filter(|task| task.goal.label.contains(&self.only)) {
                if !pool.interrupt.is_stopped() && task.state(&ledger) != State::Done {
                    let advanced = self.advance(task, &mut ledger, pool);
                    publish(&ledger).and(advanced)?;
                }
            }
        }
        Ok(summarize(&tasks, &ledger))
    }

    fn prepare(&self, goals: Vec<Goal>, pool: &Pool) -> Result<Vec<Task>> {
        let names: BTreeSet<String> = goals.iter().flat_map(|goal| goal.experiment.players.clone()).collect();
        let mut players = cast::parse(&names)?;
        players.iter_mut().for_each(Player::become_twin);
        // As if untimed: a result outlives the binary and the machine that it was played with.
        let identities = cast::identify(&players, false, None, pool)?;
        let cast: BTreeMap<String, (Player, Identity)> =
            names.into_iter().zip(players.into_iter().zip(identities)).collect();
        let task = |goal: Goal| {
            let book = goal.experiment.book.as_deref().map(|name| self.book(name)).transpose()?.flatten();
            let pair = goal.experiment.players.each_ref().map(|name| (name, &cast[name]));
            let identities = pair.map(|(name, (_, identity))| identity.abridged(name));
            let print =
                book.as_ref().map(|book| BookPrint { sha256: book.sha256.clone(), openings: book.len() as u64 });
            let blank = Outcome::blank(goal.experiment.clone(), identities, print);
            Ok(Task { players: pair.map(|(_, (player, _))| player.clone()), goal, book, blank })
        };
        goals.into_iter().map(task).collect()
    }

    /// `None` if it is not at hand, which matters only if its games are lacking.
    fn book(&self, name: &str) -> Result<Option<Book>> {
        let path = self.books.clone().unwrap_or(self.file.with_file_name("")).join(name);
        path.exists().then(|| Book::read(&path)).transpose()
    }

    fn advance(&self, task: &Task, ledger: &mut Ledger, pool: &Pool) -> Result<()> {
        let Goal { label, experiment, error } = &task.goal;
        if self.busy && experiment.limit.is_timed() {
            return Ok(());
        }
        if let (Some(name), None) = (&experiment.book, &task.book) {
            warn(&printable(&format!("{label} is left out, for want of {name}; --books says where it is")));
            return Ok(());
        }
        remark(&printable(label));
        let fresh = ledger.get(experiment).filter(|outcome| outcome.staleness(&task.blank).is_none());
        let mut outcome = fresh.unwrap_or(&task.blank).clone();
        if outcome.lacks_speed() && !self.busy {
            study::measure_speed(&mut outcome, &task.players, pool)?;
            ledger.save(&outcome)?;
        }
        if !outcome.has_enough_games(*error) {
            study::play(&mut outcome, *error, (&task.players, task.book.as_ref()), ledger, pool)?;
        }
        Ok(())
    }
}

impl Task {
    fn state(&self, ledger: &Ledger) -> State {
        let Some(outcome) = ledger.get(&self.goal.experiment) else { return State::Unplayed };
        match outcome.staleness(&self.blank) {
            Some(reason) => State::Stale(reason),
            None if outcome.has_enough_games(self.goal.error) && !outcome.lacks_speed() => State::Done,
            None => State::Unfinished,
        }
    }
}

fn summarize(tasks: &[Task], ledger: &Ledger) -> Output {
    let (mut table, mut rows) = (Table::new(["Experiment", "Elo", "Games", "State"]), Vec::new());
    for task in tasks {
        let (label, state) = (&task.goal.label, task.state(ledger));
        let outcome = ledger.get(&task.goal.experiment).unwrap_or(&task.blank);
        let (estimate, games) = (outcome.pentanomial.estimate(), outcome.games());
        let reason = if let State::Stale(reason) = &state { Some(reason) } else { None };
        let words = reason.map_or(state.word().into(), |reason| format!("stale: {reason}"));
        table.row([label.clone(), estimate.elo_text(), games.to_string(), words]);
        let standing = json!({"label": label, "state": state.word(), "reason": reason, "games": games});
        let counts = json!({"pentanomial": outcome.pentanomial, "speed": outcome.speed});
        rows.push(joined([standing, counts, json!(estimate)]));
    }
    let done = tasks.iter().filter(|task| task.state(ledger) == State::Done).count();
    let json = json!({"complete": done == tasks.len(), "experiments": rows});
    let mut output = Output { json, ..Output::default() };
    output.show(table);
    output.say(format!(
        "{done} of {} experiments are done. Their counts go in {}.",
        tasks.len(),
        ledger.path.display()
    ));
    output
}
