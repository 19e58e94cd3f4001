//! The one experiment behind `compare`, `scale`, `ablate`, `sweep` and `screen`: changes to a base player, each played
//! against it at one size or at several.
//!
//! The five differ in where their changes come from, and in what they say below the table that `rows` makes.

pub mod ablate;
pub mod compare;
mod payoff;
mod rows;
pub mod scale;
pub mod screen;
pub mod sweep;
mod table;
mod trajectory;
mod worth;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use self::payoff::{MoreTime, Payoff, SoFar};
pub use self::table::{nothing_to_play, render_interactions};
pub use self::trajectory::Trajectory;
pub use self::worth::Worth;
use super::setup::{Design, Length, Setup, SpeedsUse, Stopping, share_games};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Block, Pairing};

/// The half-width in Elo that a change is played to, unless it is clear before.
const USUAL_ERROR: f64 = 15.0;

pub struct Weighing {
    pub base: Player,
    pub changes: Vec<Change>,
    pub unplayed: Vec<Unplayed>,
    /// Smallest first.
    pub sizes: Vec<Limit>,
    pub design: Design,
    /// Whether each size in nodes also measures what doubling them is worth, which turns a cost in time into Elo.
    pub measures_doubling: bool,
}

pub struct Change {
    pub label: String,
    /// The base with the change.
    pub player: Player,
    /// It takes something away from the base. Its figure is then the base's lead: what that thing is worth.
    pub is_removal: bool,
}

/// A change that needs no games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unplayed {
    pub label: String,
    pub reason: String,
}

impl Change {
    /// Labelled with its player's name.
    pub fn to(player: Player) -> Self {
        Self { label: player.name.clone(), player, is_removal: false }
    }
}

impl Weighing {
    /// With no changes yet.
    pub fn new(base: Player, sizes: Vec<Limit>, design: Design) -> Self {
        Self { base, changes: Vec::new(), unplayed: Vec::new(), measures_doubling: sizes.len() > 1, sizes, design }
    }

    /// The limit at which a change must be able to matter.
    pub fn limit(&self) -> Limit {
        self.base.limit.unwrap_or(self.sizes[0])
    }

    /// The base is the first player. Without changes there is no pairing.
    pub fn setup(self) -> Result<Setup> {
        let mut players = vec![self.base];
        let mut pairings = Vec::new();
        for Change { label, player, is_removal } in self.changes {
            let (first, second) = if is_removal { (0, players.len()) } else { (players.len(), 0) };
            pairings.extend(self.sizes.iter().map(|&limit| Pairing::new(&label, first, second, limit)));
            players.push(player);
        }
        if let Some(player) = players.iter().find(|player| player.limit.is_some()) {
            let has_sizes = self.measures_doubling || self.sizes.len() > 1;
            ensure!(!has_sizes, "this run's sizes set every player's limit, so {} cannot have its own", player.name);
        }
        let rows = pairings.len();

        let mut block = Block::default();
        for size in &self.sizes {
            let at_this_size: Vec<usize> = (0..rows).filter(|&row| pairings[row].limit == *size).collect();
            share_games(&mut block, &at_this_size, self.design, 0, &players, &pairings);
        }
        block.apart.sort_unstable();
        let mut speeds_use = SpeedsUse::Reported;
        for nodes in self.sizes.iter().filter_map(|size| size.nodes).filter(|_| self.measures_doubling && rows > 0) {
            block.apart.push(pairings.len());
            pairings.push(Pairing::doubling(0, nodes));
            speeds_use = SpeedsUse::Weighed;
        }
        // With every change in every pair, one that is clear saves no games by leaving.
        let stopping = if self.design == Design::Dense { Stopping::Together } else { Stopping::WhenClear };
        let usual = Setup::new(players, pairings, Length::UntilWithin(USUAL_ERROR));
        Ok(Setup { blocks: vec![block], stopping, speeds_use, rows, ..usual })
    }
}
