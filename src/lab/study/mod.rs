//! A study: questions from a file, the experiments that answer them, and the page that shows the answers.

mod answers;
mod file;
mod page;
mod plot_files;
mod plots;
mod results;
mod run;
mod schedule;
mod status;
mod tables;
mod tasks;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use self::answers::Answers;
use self::file::StudyFile;
use self::results::{StudyResult, StudyResults};
pub use self::run::StudyRun;
use self::tasks::{Sources, State, Task};
use super::experiments::estimates::Estimates;
use super::experiments::setup::Design;
use super::experiments::{self, Question};
use super::launch::{self, RunFlags};
use super::output::{Output, printable};
use super::players::Pins;
use super::runs::Run;
use super::system::console::warn;
use super::system::files;
use super::system::pool::Pool;
use crate::variants::Family;

pub struct Study {
    path: PathBuf,
    file: StudyFile,
    tasks: Vec<Task>,
    results: StudyResults,
    /// Whether its players are of other sources than the file names today.
    is_pinned: bool,
}

/// What takes the place of the file's own.
pub struct Overrides<'a> {
    /// The folder of its books.
    pub books: Option<&'a Path>,
    pub sizes: &'a [u64],
    pub pins: Pins,
}

/// Which of the lacking games to play, and how.
pub struct Request<'a> {
    /// Only the experiments that have this in their names.
    pub only: &'a str,
    /// Leaves out what needs a quiet machine.
    pub is_busy: bool,
    pub design: Option<Design>,
    pub flags: RunFlags,
}

impl Study {
    pub fn open(
        path: &Path,
        Overrides { books, sizes, pins }: Overrides,
        family: &Family,
        pool: &Pool,
    ) -> Result<Self> {
        let mut file = StudyFile::read(path)?;
        if !sizes.is_empty() {
            file.nodes = sizes.into();
        }
        let results = StudyResults::beside(path)?;
        let folder = path.with_file_name("");
        let is_pinned = !pins.0.is_empty();
        let sources = Sources { folder: folder.clone(), pins };
        let tasks = tasks::prepare(file.goals(), sources, books.unwrap_or(&folder), &results, family, pool);
        let tasks = tasks.with_context(|| path.display().to_string())?;
        Ok(Self { path: path::absolute(path)?, file, tasks, results, is_pinned })
    }

    /// Plays what is lacking, and writes the page.
    pub fn advance(mut self, request: Request, family: &Family, pool: &Pool) -> Result<Output> {
        let chosen = self.choose(&request);
        let mut tasks = chosen.iter().map(|&task| &self.tasks[task]).filter(|_| self.is_pinned);
        if let Some((task, reason)) = tasks.find_map(|task| Some((task, task.stale_games(&self.results)?))) {
            bail!(
                "{} has a result which --rev does not replace ({reason}); play a copy of the study file",
                task.goal.label
            );
        }
        let starts = self.store_starts(&chosen)?;
        self.publish()?;
        let keeps_speeds = !request.is_busy;
        let lacks_games = |(task, start): &(&Task, StudyResult)| {
            !start.has_enough_games(task.goal.precision) || (keeps_speeds && start.lacks_speed())
        };
        let (tasks, starts): (Vec<&Task>, Vec<_>) =
            chosen.iter().map(|&task| &self.tasks[task]).zip(starts).filter(lacks_games).unzip();
        if tasks.is_empty() {
            return Ok(self.status());
        }

        let design = request.design.unwrap_or(if self.file.together { Design::Together } else { Design::Apart });
        let lacks_only_speed = |&task: &usize| starts[task].has_enough_games(tasks[task].goal.precision);
        let replayed: Vec<usize> = (0..tasks.len()).filter(lacks_only_speed).collect();
        let setup = schedule::setup(&tasks, &starts, &replayed, design, family)?;
        let mut flags = request.flags;
        flags.openings.seed = Some(self.file.seed);
        let (file, sizes) = (self.path.clone(), self.file.nodes.clone());
        let pins = tasks[0].sources.pins.clone();
        let question = Question::Study(StudyRun { file, pins, starts, sizes, keeps_speeds, replayed });
        let (mut run, equipment) = launch::start(setup, question, &flags, pool)?;
        if flags.notebook.queue {
            return Ok(launch::queued(&run));
        }
        let played = launch::play(&mut run, &equipment, pool, &mut |_, _, _| Ok(()));
        self.results = StudyResults::beside(&self.path)?;
        played.and(self.publish())?;
        Ok(self.conclude(&run))
    }

    /// If the run is a study's: writes that study's page, and says where the study stands.
    pub fn conclude_if_study(run: &Run, family: &Family, pool: &Pool) -> Result<Option<Output>> {
        let Question::Study(StudyRun { file, sizes, pins, starts, .. }) = &run.standings.plan.question else {
            return Ok(None);
        };
        // The page is due even after Ctrl-C.
        let pool = Pool { jobs: pool.jobs, interrupt: Default::default() };
        let open = |pins| Self::open(file, Overrides { books: None, sizes, pins }, family, &pool);
        let mut study = open(pins.clone())?;
        // Results of later sources have taken the place of this run's.
        let mut played =
            study.tasks.iter().filter(|task| starts.iter().any(|start| start.experiment == task.goal.experiment));
        if study.is_pinned && played.any(|task| task.stale_games(&study.results).is_some()) {
            study = open(Pins::default())?;
        }
        study.publish()?;
        Ok(Some(study.conclude(run)))
    }

    /// Indexes of tasks.
    fn choose(&self, request: &Request) -> Vec<usize> {
        let is_named = |task: &Task| task.goal.label.contains(request.only);
        if !self.tasks.iter().any(is_named) {
            warn(&printable(&format!("no experiment has {:?} in its name", request.only)));
        }
        let mut chosen = Vec::new();
        for (index, task) in self.tasks.iter().enumerate() {
            let experiment = &task.goal.experiment;
            if !is_named(task)
                || task.state(&self.results) == State::Done
                || (request.is_busy && experiment.needs_quiet_machine())
            {
                continue;
            }
            match (&experiment.book, &task.book) {
                (Some(name), None) => {
                    warn(&printable(&format!(
                        "{} is left out, for want of {name}; --books says where it is",
                        task.goal.label
                    )));
                }
                _ => chosen.push(index),
            }
        }
        chosen
    }

    /// Stores and returns what each chosen task goes on from.
    fn store_starts(&mut self, chosen: &[usize]) -> Result<Vec<StudyResult>> {
        let _lock = files::lock(&self.results.path)?;
        self.results = StudyResults::beside(&self.path)?;
        let mut starts = Vec::<StudyResult>::new();
        for task in chosen.iter().map(|&task| &self.tasks[task]) {
            let start = task.start(&self.results);
            self.results.put(start.clone());
            starts.push(start);
        }
        if !chosen.is_empty() {
            self.results.save()?;
        }
        Ok(starts)
    }

    fn publish(&self) -> Result<()> {
        page::publish(&Answers::new(&self.file, &self.tasks, &self.results))
    }

    fn conclude(&self, run: &Run) -> Output {
        let summary = experiments::summarize(&run.standings);
        let mut output = self.status();
        for field in ["interactions", "cautions", "replays"] {
            output.note(json!({field: summary.json[field]}));
        }
        if let Question::Study(study) = &run.standings.plan.question {
            let interactions = study.interactions(&run.standings, &Estimates::reported(&run.standings));
            experiments::weighing::render_interactions(&interactions, &mut output);
        }
        for caution in summary.json["cautions"].as_array().into_iter().flatten() {
            output.say(caution.as_str().unwrap_or_default());
        }
        output.say(format!("This run's games are in {}.", run.folder.display()));
        output.note(json!({"folder": run.folder.display().to_string()}));
        if let Some(error) = summary.error {
            output.fail(error);
        }
        output
    }

    pub fn status(&self) -> Output {
        status::status(&self.tasks, &self.results)
    }
}
