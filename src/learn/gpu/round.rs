//! A round on the card, up to its match.
//!
//! It has far more games than one on the processor, and they come in *generations*. After each, a *pupil* learns from all
//! so far, and plays the next. The candidate is that pupil after a longer training.

use std::fs;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Error, Result, ensure};
use cpu_time::ProcessTime;
use serde_json::json;

use super::card::{CARD_WIDTH_STEP, Card};
use super::examples::Examples;
use super::recipe;
use super::selfplay::Games;
use super::trainer::{self, Lesson};
use crate::lab::system::console::{Meter, remark};
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::learn::datagen::{GamesFile, engine_for};
use crate::learn::recipe::{CandidatePlan, Situation};
use crate::learn::rounds::{Learner, player};
use crate::learn::train::games::PlayedGame;
use crate::learn::train::gradient::Tiled;
use crate::learn::train::model::Model;
use crate::learn::train::selfplay::Style;
use crate::learn::training::{loss_text, read_model};
use crate::random::Random;

/// The pupil, and what it learns from.
struct School<'a> {
    pupil: Model,
    examples: Examples<'a>,
    card: &'a Card,
}

impl School<'_> {
    /// Returns a sentence on the loss.
    fn teach(&mut self, width: usize, lesson: Lesson, pool: &Pool) -> Result<String> {
        let before = self.held_out_loss();
        self.pupil = self.pupil.widened(width, &mut Random::new(lesson.seed)).map_err(Error::msg)?;
        trainer::train(self.card, &mut self.pupil, &self.examples, lesson, pool)?;
        Ok(format!("At width {width}, the held-out loss went from {before} to {}.", self.held_out_loss()))
    }

    fn held_out_loss(&self) -> String {
        loss_text(Tiled::of(&self.pupil).loss(&self.examples.held_out))
    }
}

impl Learner<'_> {
    /// Plays the round's games and trains its candidate, or as much as the budget allows.
    pub(in crate::learn) fn work_on_card(&mut self, pool: &Pool) -> Result<()> {
        let pupil = self.pupil()?;
        let planned_width = self.folder.state.candidate.map(|plan| plan.width);
        if let Some(width) = planned_width.or(self.options.width) {
            check_width(width, &pupil)?;
        }
        let card = Card::open()?;
        let (plan, mut school) = match self.folder.state.candidate {
            Some(plan) => (plan, self.school(&card, pupil, Some(plan), pool)?),
            None => match self.play_generations(&card, pupil, pool)? {
                Some(school) => (self.plan_on_card(&school.pupil)?, school),
                None => return Ok(()),
            },
        };
        self.announce_training(&plan);
        let positions = self.folder.state.at_hand().positions;
        remark(&school.teach(plan.width, recipe::candidate_lesson(&plan, positions), pool)?);
        files::replace_with(&self.folder.candidate_network(), school.pupil.to_file())?;
        // A round of one generation has stored no pupil.
        fs::remove_file(self.folder.pupil_network()).ok();
        Ok(())
    }

    fn pupil(&self) -> Result<Model> {
        let champion = self.folder.champion_network().context("--gpu needs a network to start from")?;
        let stored = Some(self.folder.pupil_network()).filter(|path| path.exists());
        let pupil = read_model(&stored.unwrap_or(champion))?;
        pupil.widened(pupil.width.next_multiple_of(CARD_WIDTH_STEP), &mut Random::new(0)).map_err(Error::msg)
    }

    fn school<'a>(&self, card: &'a Card, pupil: Model, plan: Option<CandidatePlan>, pool: &Pool) -> Result<School<'a>> {
        let mut examples = Examples::new(card, plan.map_or(recipe::LABELS, |plan| plan.labels))?;
        examples.add_files(&self.folder.games_paths(), pool)?;
        Ok(School { pupil, examples, card })
    }

    fn width_on_card(&self, pupil: &Model) -> usize {
        let is_ample = recipe::widens(self.folder.state.at_hand().positions);
        self.options.width.or(is_ample.then_some(recipe::WIDTH)).unwrap_or(0).max(pupil.width)
    }

    fn nodes_on_card(&self) -> u64 {
        self.options.nodes.unwrap_or(recipe::NODES)
    }

    /// `None` if the budget ends first.
    fn play_generations<'a>(&mut self, card: &'a Card, pupil: Model, pool: &Pool) -> Result<Option<School<'a>>> {
        let options = self.options;
        let goal = options.round_positions.unwrap_or(recipe::ROUND_POSITIONS);
        if self.folder.state.new_positions() >= goal {
            return self.school(card, pupil, None, pool).map(Some);
        }
        let most_width = options.width.unwrap_or(recipe::WIDTH).max(pupil.width);
        let style = Style { nodes: self.nodes_on_card(), ..options.style(self.folder.state.record.champion_effort()) };
        let champion = player("champion", self.folder.champion_network().as_deref())?;
        let judges = (0..pool.jobs).map(|_| engine_for(&champion)).collect::<Result<_>>()?;
        let mut games = Games::new(card, style, most_width, judges)?;
        let mut school = self.school(card, pupil, None, pool)?;
        remark(&format!(
            "Round {}: playing games at {} nodes a move, on the card.",
            self.folder.state.round(),
            style.nodes
        ));
        let generation = recipe::generation_positions(goal);
        loop {
            let played = self.folder.state.new_positions();
            if played > 0 {
                let lesson = recipe::pupil_lesson(played.min(generation), self.folder.state.at_hand().positions);
                let loss = school.teach(self.width_on_card(&school.pupil), lesson, pool)?;
                files::replace_with(&self.folder.pupil_network(), school.pupil.to_file())?;
                remark(&format!("The pupil has learned from {played} of {goal} new positions. {loss}"));
            }
            let until = goal.min(played + generation);
            school.examples.add(&self.play_generation(&mut games, &school.pupil, style, until, pool)?, pool)?;
            let is_complete = self.folder.state.new_positions() >= goal;
            if is_complete || self.budget.is_spent() {
                return Ok(is_complete.then_some(school));
            }
        }
    }

    /// Into a new file, until the round has so many new positions.
    fn play_generation(
        &mut self,
        games: &mut Games,
        pupil: &Model,
        style: Style,
        until: u64,
        pool: &Pool,
    ) -> Result<Vec<PlayedGame>> {
        let (path, seed) = self.folder.begin_games(&mut self.seeds)?;
        let settings = json!({"player": "gpu", "nodes": style.nodes, "seed": seed});
        let mut file = GamesFile::open(&path, &settings, |_| Ok(()))?;
        let mut meter = Meter::new("positions", self.folder.state.new_positions(), until);
        let (start, processor_start) = (Instant::now(), ProcessTime::try_now()?);
        let (mut played, mut nodes) = (Vec::new(), 0);
        let outcome = games.play(&pupil.to_file(), seed, pool, |launch| {
            let positions_before = file.count.positions;
            launch.finished.iter().try_for_each(|game| file.append(game))?;
            let positions = file.count.positions;
            nodes += launch.nodes;
            played.extend(launch.finished);
            self.note_progress(positions, processor_start)?;
            meter.advance(positions - positions_before, || {
                let pace = |count: u64| count as f64 / start.elapsed().as_secs_f64();
                format!("{}; {:.0} million nodes a second", self.news(pace(positions)), pace(nodes) / 1e6)
            });
            let is_done = self.folder.state.new_positions() >= until || self.budget.is_spent();
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        file.sync()?;
        self.folder.save()?;
        outcome?;
        self.folder.end_games()?;
        Ok(played)
    }

    fn plan_on_card(&mut self, pupil: &Model) -> Result<CandidatePlan> {
        let usual = self.situation(self.folder.champion_shape()?);
        let situation = Situation { width: self.width_on_card(pupil), nodes: self.nodes_on_card(), ..usual };
        let plan = recipe::candidate(situation.candidate(), situation.positions_at_hand);
        self.folder.plan(plan)?;
        Ok(plan)
    }
}

fn check_width(width: usize, pupil: &Model) -> Result<()> {
    ensure!(
        width.is_multiple_of(CARD_WIDTH_STEP),
        "on a card the width is a multiple of {CARD_WIDTH_STEP}, and {width} is not"
    );
    ensure!(width >= pupil.width, "the pupil is {} wide, and cannot be narrowed to {width}", pupil.width);
    Ok(())
}
