//! The loop itself: play, train a candidate, match it against the champion, keep the winner, and go round again.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail, ensure};
use cpu_time::ProcessTime;

use super::budget::{Budget, Goal};
use super::contest::Contest;
use super::datagen::SelfPlay;
use super::folder::Folder;
use super::inputs::Inputs;
use super::origin::Origin;
use super::pause::Pause;
use super::recipe::{self, CandidatePlan, Situation};
use super::record::{Effort, Round};
use super::repeats::SeenGames;
use super::train::selfplay::Style;
use super::train::starts::Starts;
use super::training::{Mismatch, Training, read_model, starting_model};
use crate::eval::network::format::{self, Shape};
use crate::lab::experiments::estimates::estimate_of;
use crate::lab::players::Player;
use crate::lab::runs::shard::Shard;
use crate::lab::system::console::{Meter, remark, roughly, warn};
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::platform::priority;
use crate::random::Random;
use crate::tablebase::Tablebases;
use crate::variants::Family;

/// How often the hours of self-play are written down. The games themselves are, as each ends.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);
/// The pace of self-play is not trusted before this.
const WARM_UP: Duration = Duration::from_secs(1);
/// A file's first game is held out, so a round needs a few more than that.
const FEWEST_POSITIONS: u64 = 1000;

pub struct Options {
    pub folder: PathBuf,
    pub origin: Option<Origin>,
    /// Games from elsewhere.
    pub data: Vec<PathBuf>,
    pub budget_seconds: Option<f64>,
    pub rounds: Option<usize>,
    pub round_positions: Option<u64>,
    pub nodes: Option<u64>,
    pub endings_percent: u64,
    pub sound_percent: Option<u64>,
    pub tablebases: Option<Tablebases>,
    pub width: Option<usize>,
    pub match_games: Option<u64>,
    pub match_nodes: Option<u64>,
    pub seed: Option<u64>,
    #[cfg(feature = "gpu")]
    pub uses_card: bool,
}

impl Options {
    /// What no flag says follows the champion's age.
    fn nodes(&self, champion: Effort) -> u64 {
        self.nodes.unwrap_or(recipe::self_play_nodes(champion))
    }

    pub(super) fn style(&self, champion: Effort) -> Style<'_> {
        let sound_percent = self.sound_percent.unwrap_or(recipe::sound_percent(champion));
        Style {
            nodes: self.nodes(champion),
            starts: Starts { endings_percent: self.endings_percent, sound_percent },
            tablebases: self.tablebases.as_ref(),
        }
    }
}

pub(super) struct Learner<'a> {
    pub options: &'a Options,
    pub folder: Folder,
    pub budget: Budget,
    pub seeds: Random,
}

/// Ends with the budget, after the rounds asked for, or on an interrupt.
pub fn run(options: &Options, pool: &Pool) -> Result<()> {
    let budget = Budget::new(options.budget_seconds);
    options.width.map(format::check_width).transpose().map_err(Error::msg)?;
    if let Err(error) = priority::lower() {
        warn(&format!("the priority could not be lowered: {error}"));
    }
    let inputs = Inputs::open(&options.data, pool)?;
    let mut learner = Learner {
        options,
        folder: Folder::open(&options.folder, options.origin.as_ref())?,
        budget,
        seeds: options.seed.map_or_else(Random::unpredictable, Random::new),
    };
    learner.check_width()?;
    learner.warn_of_flags_that_come_too_late();
    if !options.data.is_empty() {
        learner.take_in(inputs, pool)?;
    }
    learner.go_round(pool)?;
    learner.folder.publish()
}

impl Learner<'_> {
    /// Only the games that are not here yet.
    fn take_in(&mut self, inputs: Inputs, pool: &Pool) -> Result<()> {
        let mut seen = SeenGames::default();
        for path in self.folder.games_paths() {
            seen.note_file(&path, pool).with_context(|| path.display().to_string())?;
        }
        for (given, converted) in self.options.data.iter().zip(&inputs.paths) {
            let mut import = || self.folder.import(seen.sift(converted, pool)?.copy.as_deref().unwrap_or(converted));
            let positions = import().with_context(|| given.display().to_string())?;
            remark(&format!("{} has {positions} new positions.", given.display()));
        }
        Ok(())
    }

    fn check_width(&self) -> Result<()> {
        let Some(width) = self.options.width else { return Ok(()) };
        let champion_width = self.folder.champion_shape()?.map_or(0, |shape| shape.width);
        ensure!(width >= champion_width, "the champion is {champion_width} wide, and cannot be narrowed to {width}");
        Ok(())
    }

    fn warn_of_flags_that_come_too_late(&self) {
        let Some(plan) = self.folder.state.candidate else { return };
        let Options { width, match_games, match_nodes, .. } = *self.options;
        let flags = [
            ("--width", width.is_some_and(|width| width != plan.width)),
            ("--games", match_games.is_some_and(|games| games.next_multiple_of(2) != plan.match_games)),
            ("--match-nodes", match_nodes.is_some_and(|nodes| nodes != plan.match_nodes)),
        ];
        for (flag, _) in flags.into_iter().filter(|&(_, differs)| differs) {
            warn(&format!("this round's candidate is under way, so {flag} holds from the next round"));
        }
    }

    fn go_round(&mut self, pool: &Pool) -> Result<()> {
        let pause = Pause::of(&self.options.folder);
        let first_round = self.folder.state.round();
        while !pool.interrupt.is_stopped() {
            let has_its_rounds = Some(self.folder.state.round() - first_round) == self.options.rounds;
            if has_its_rounds || (self.budget.is_spent() && self.folder.state.candidate.is_none()) {
                break;
            }
            if pause.is_on() {
                remark("Paused, until `standpat-lab learn --unpause`.");
                let start = Instant::now();
                pause.wait(&pool.interrupt);
                self.budget.extend(start.elapsed());
            } else {
                pause.watch(pool, |pool| self.take_next_stage(pool))?;
            }
        }
        Ok(())
    }

    fn take_next_stage(&mut self, pool: &Pool) -> Result<()> {
        match self.folder.state.candidate {
            Some(candidate) if self.folder.candidate_network().exists() => self.judge(candidate, pool),
            #[cfg(feature = "gpu")]
            _ if self.options.uses_card => self.work_on_card(pool),
            _ if self.folder.pupil_network().exists() => bail!(
                "this round began on a card. Go on with --gpu, or delete {} to train from the champion",
                self.folder.pupil_network().display()
            ),
            None => self.play(pool),
            Some(candidate) => self.train(candidate, pool),
        }
    }

    /// Plays until the round has its games, and then plans its candidate.
    fn play(&mut self, pool: &Pool) -> Result<()> {
        let usual = recipe::round_positions(self.folder.state.record.champion_effort(), self.nodes());
        let usual = self.options.round_positions.unwrap_or(usual).max(FEWEST_POSITIONS);
        let champion = self.folder.champion_shape()?;
        if self.folder.state.new_positions() < usual && !self.play_games(usual, champion, pool)? {
            return Ok(());
        }
        let situation = self.situation(champion);
        self.budget.has_cut_a_round |= situation.new_positions < usual;
        self.folder.plan(situation.candidate())
    }

    /// Each call has a new file and seed, so it does not matter if the search has changed since the last.
    /// Returns whether the round has its games.
    fn play_games(&mut self, usual: u64, champion: Option<Shape>, pool: &Pool) -> Result<bool> {
        let round = self.folder.state.round();
        let player = player("champion", self.folder.champion_network().as_deref())?;
        let (path, seed) = self.folder.begin_games(&mut self.seeds)?;
        let style = self.options.style(self.folder.state.record.champion_effort());
        let self_play = SelfPlay { player: &player, style, seed, shard: Shard::WHOLE };
        let mut file = self_play.open(&path)?;
        remark(&format!("Round {round}: playing games at {} nodes a move.", style.nodes));

        let mut shown = self.folder.state.new_positions();
        let mut meter = Meter::new("positions", shown, usual);
        let start = Instant::now();
        let processor_start = ProcessTime::try_now()?;
        let mut last_save = start;
        let mut is_complete = false;
        self_play.play(&mut file, u64::MAX, pool, |file| {
            self.note_progress(file.count.positions, processor_start)?;
            if last_save.elapsed() >= SAVE_INTERVAL {
                file.sync()?;
                self.folder.save()?;
                last_save = Instant::now();
            }
            let situation = self.situation(champion);
            let pace = file.count.positions as f64 / start.elapsed().as_secs_f64();
            let is_warm = start.elapsed() >= WARM_UP;
            let goal = if is_warm { self.budget.goal(&situation, usual, pace) } else { Goal::Round(usual) };
            let (Goal::Round(positions) | Goal::EndOfBudget(positions)) = goal;
            meter.expect(positions);
            meter.advance(situation.new_positions - shown, || self.news(pace));
            shown = situation.new_positions;
            is_complete = goal == Goal::Round(positions) && shown >= positions.max(FEWEST_POSITIONS);
            Ok(if is_complete || self.budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.folder.end_games()?;
        Ok(is_complete)
    }

    /// The last file has so many positions.
    pub(super) fn note_progress(&mut self, positions: u64, processor_start: ProcessTime) -> Result<()> {
        let core_hours = processor_start.try_elapsed()?.as_secs_f64() / 3600.0;
        if let Some(entry) = self.folder.state.games.last_mut() {
            entry.effort = Effort { positions, core_hours };
        }
        Ok(())
    }

    pub(super) fn news(&self, pace: f64) -> String {
        let budget = self.budget.seconds_left().map(|seconds| format!("; {} of the budget left", roughly(seconds)));
        format!("{pace:.0} a second{}", budget.unwrap_or_default())
    }

    fn nodes(&self) -> u64 {
        self.options.nodes(self.folder.state.record.champion_effort())
    }

    pub(super) fn situation(&self, champion: Option<Shape>) -> Situation {
        let champion_width = champion.map(|shape| shape.width);
        let state = &self.folder.state;
        let effort = state.inherited + state.at_hand();
        let usual_width = recipe::width(effort, state.at_hand().positions, champion_width, state.record.rounds.last());
        Situation {
            effort,
            champion_effort: state.record.champion_effort(),
            positions_at_hand: state.at_hand().positions,
            new_positions: state.new_positions(),
            champion,
            width: self.options.width.unwrap_or(usual_width).max(champion_width.unwrap_or(0)),
            nodes: self.nodes(),
            match_games: self.options.match_games,
            match_nodes: self.options.match_nodes.unwrap_or(recipe::MATCH_NODES),
        }
    }

    pub(super) fn announce_training(&self, candidate: &CandidatePlan) {
        let round = self.folder.state.round();
        let positions = self.folder.state.at_hand().positions;
        remark(&format!("Round {round}: training a network of width {} on {positions} positions.", candidate.width));
    }

    fn train(&mut self, candidate: CandidatePlan, pool: &Pool) -> Result<()> {
        self.announce_training(&candidate);
        let champion = self.folder.champion_network().as_deref().map(read_model).transpose()?;
        let seed = candidate.effort.positions;
        let training = Training {
            start: starting_model(champion, candidate.width, seed)?,
            data: &self.folder.games_paths(),
            settings: candidate.settings(seed),
            out: &self.folder.candidate_network(),
            mismatch: Mismatch::StartAfresh,
        };
        training.run(pool).map(drop)
    }

    fn judge(&mut self, candidate: CandidatePlan, pool: &Pool) -> Result<()> {
        let round = self.folder.state.round();
        let network = self.folder.candidate_network();
        let contest = Contest {
            candidate: player("candidate", Some(&network))?,
            champion: player("champion", self.folder.champion_network().as_deref())?,
            is_timed: !recipe::keeps_shape(self.folder.champion_shape()?, candidate.width),
            nodes: candidate.match_nodes,
            games: candidate.match_games,
            seed: candidate.effort.positions,
            folder: &self.folder.match_folder(),
        };
        let limit = contest.limit().to_string();
        remark(&format!("Round {round}: playing the champion, {} games at {limit}.", contest.games));
        let evidence = contest.play(pool)?;
        let estimate = estimate_of(evidence);
        let kept = recipe::has_won(estimate);
        self.folder.end_round(Round {
            effort: candidate.effort,
            width: candidate.width,
            network_sha256: files::sha256(File::open(&network)?)?,
            limit,
            pentanomial: evidence.pentanomial,
            speed_error: contest.is_timed.then_some(evidence.speed_error),
            kept,
        })?;
        let verdict = if kept { "it is the new champion" } else { "the champion stays" };
        remark(&format!("Round {round}: the candidate scored {} Elo, and {verdict}.", estimate.elo_text()));
        Ok(())
    }
}

/// `default` with this network, or else with the handcrafted evaluator.
pub(super) fn player(name: &str, network: Option<&Path>) -> Result<Player> {
    let evaluation = match network {
        // A comma in a player's setting is written twice.
        Some(path) => format!("network={}", path::absolute(path)?.display().to_string().replace(',', ",,")),
        None => "evaluator=handcrafted".into(),
    };
    Player::parse(&format!("default,evaluation.{evaluation},name={name}"), &Family::shipped())
}
