//! What `train` does where no flag says: what it began with, or else what a round of `learn` would do.

use std::fs;
use std::path::Path;

use anyhow::{Error, Result};
use serde_json::json;

use super::origin::{Champion, Origin};
use super::recipe::{self, MATCH_NODES, Situation};
use super::record::{Effort, Record};
use super::training::checkpoint_of;
use crate::eval::network::format::{MAX_WIDTH, Shape, WIDTH_STEP};
use crate::learn::train::checkpoint;
use crate::learn::train::model::Model;
use crate::learn::train::trainer::Settings;
use crate::random::Random;

const SEED: u64 = 1;

pub struct Usual {
    /// `None` for random first weights.
    pub parent: Option<Model>,
    pub settings: Settings,
    pub width: usize,
    /// For the new network.
    pub record: Record,
}

/// For training on so many positions into `out`. `width` is the one asked for, if any.
pub fn usual(from: Option<&Path>, width: Option<usize>, positions: u64, out: &Path) -> Result<Usual> {
    let Champion { network, record } = from.map_or(Origin::Handcrafted, |path| Origin::File(path.into())).champion()?;
    let parent = network.as_deref().map(Model::from_file).transpose().map_err(Error::msg)?;
    let plan = situation(parent.as_ref().map(Model::shape), record.champion_effort(), width, positions).candidate();
    let mut usual =
        Usual { parent, settings: plan.settings(SEED), width: plan.width, record: record.descendant(plan.effort) };
    let Some(begun) = fs::read(checkpoint_of(out)).ok().and_then(|bytes| checkpoint::begun_with(&bytes)) else {
        return Ok(usual);
    };
    let mut settings = json!(usual.settings);
    for (key, value) in &begun {
        settings[key] = value.clone();
    }
    // A damaged checkpoint is refused when it is restored.
    usual.settings = serde_json::from_value(settings).unwrap_or(usual.settings);
    if from.is_none() && width.is_none() {
        let start = |width| checkpoint::start_hash(&Model::random(width, &mut Random::new(usual.settings.seed)));
        let mut widths = (WIDTH_STEP..=MAX_WIDTH).step_by(WIDTH_STEP);
        usual.width = widths.find(|&width| begun.get("start") == Some(&start(width).into())).unwrap_or(usual.width);
    }
    Ok(usual)
}

/// What a round of `learn` would plan from.
fn situation(champion: Option<Shape>, champion_effort: Effort, width: Option<usize>, positions: u64) -> Situation {
    Situation {
        effort: champion_effort + Effort { positions, core_hours: 0.0 },
        champion_effort,
        positions_at_hand: positions,
        new_positions: positions,
        champion,
        width: width.or(champion.map(|shape| shape.width)).unwrap_or(recipe::first_width(positions)),
        nodes: recipe::DEEP_NODES,
        match_games: None,
        match_nodes: MATCH_NODES,
    }
}
