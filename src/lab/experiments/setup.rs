//! What an experiment asks for before it is launched: its players, its pairings, and how they share games.

use anyhow::{Error, Result, ensure};
use serde::{Deserialize, Serialize};

use super::rounds::Rounds;
use crate::knobs::{KNOBS, Knob, Knobs};
use crate::lab::games::book::Book;
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Block, BookRecord, Member, Pairing, Plan, SharedDesign};
use crate::lab::stats::Sprt;

/// The most settings in a change that shares games.
const MOST_SETTINGS: usize = 4;

pub struct Setup {
    pub players: Vec<Player>,
    pub pairings: Vec<Pairing>,
    /// With none, every pairing has pairs of its own.
    pub blocks: Vec<Block>,
    pub further_books: Vec<(BookRecord, Book)>,
    /// Unless a flag says otherwise.
    pub length: Length,
    pub stopping: Stopping,
    /// Whether time is charged by nodes, unless a flag says otherwise.
    pub prefers_virtual_clock: bool,
    pub speeds_use: SpeedsUse,
    /// How many figures share the table of findings.
    pub rows: usize,
}

/// What the findings do with the players' speeds at equal nodes.
#[derive(Clone, Copy, PartialEq)]
pub enum SpeedsUse {
    Ignored,
    /// They stand beside the Elo.
    Reported,
    /// The verdict sets them against the Elo.
    Weighed,
}

#[derive(Clone, Copy)]
pub enum Length {
    Games(u64),
    Seconds(f64),
    UntilDecided(Sprt),
    /// Until every pairing has its own precision.
    UntilPrecise,
    /// Until every row is clear, or its half-width is this many Elo.
    UntilWithin(f64),
}

/// When a pairing's games end.
#[derive(Clone, Copy, PartialEq)]
pub enum Stopping {
    /// All pairings get the same games.
    Together,
    /// Unless a flag fixes the games, a pairing whose answer is clear leaves its share to the others.
    WhenClear,
    /// After a set number of games, each of which depends on those before. Openings may recur, since the players do not.
    InSteps,
}

/// How several changes to one player are measured.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Design {
    /// A few changes in each pair of games, which also finds those that interact. A figure is the effect in the base player.
    Together,
    /// One change at a time. It assumes nothing about how changes interact.
    Apart,
    /// Every change in every pair. It takes the fewest games; a figure is an average over the other changes.
    Dense,
}

/// A change that needs no games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unplayed {
    pub label: String,
    pub reason: String,
}

/// Two players to compare, by index, at each size.
pub struct Contrast {
    pub label: String,
    pub first: usize,
    pub second: usize,
}

impl Setup {
    pub fn new(players: Vec<Player>, pairings: Vec<Pairing>, length: Length) -> Self {
        Self {
            players,
            pairings,
            blocks: Vec::new(),
            further_books: Vec::new(),
            length,
            stopping: Stopping::Together,
            prefers_virtual_clock: false,
            speeds_use: SpeedsUse::Reported,
            rows: 1,
        }
    }

    /// Each contrast at each limit. The first player is the base.
    pub fn of_contrasts(
        players: Vec<Player>,
        contrasts: &[Contrast],
        limits: &[Limit],
        design: Design,
        length: Length,
    ) -> Self {
        let mut pairings = Vec::new();
        for Contrast { label, first, second } in contrasts {
            pairings.extend(limits.iter().map(|&limit| Pairing::new(label, *first, *second, limit)));
        }
        let mut block = Block::default();
        for size in 0..limits.len() {
            let at_this_size: Vec<usize> = (size..pairings.len()).step_by(limits.len()).collect();
            share_games(&mut block, &at_this_size, design, 0, &players, &pairings);
        }
        block.apart.sort_unstable();
        let rows = pairings.len();
        Self { blocks: vec![block], stopping: Stopping::WhenClear, rows, ..Self::new(players, pairings, length) }
    }

    /// Also measures what doubling the base's nodes is worth at each size, and what each player's nodes cost.
    pub fn weighed_at(mut self, limits: &[Limit]) -> Result<Self> {
        self.refuse_own_limits("a list of sizes")?;
        for nodes in limits.iter().filter_map(|limit| limit.nodes) {
            self.blocks[0].apart.push(self.pairings.len());
            self.pairings.push(Pairing::doubling(0, nodes));
        }
        Ok(Self { speeds_use: SpeedsUse::Weighed, ..self })
    }

    /// As `weighed_at`, if there are several sizes.
    pub fn weighed_if_sizes(self, limits: &[Limit]) -> Result<Self> {
        if limits.len() > 1 { self.weighed_at(limits) } else { Ok(self) }
    }

    pub fn refuse_own_limits(&self, what: &str) -> Result<()> {
        for player in &self.players {
            ensure!(player.limit.is_none(), "{what} sets every player's limit, so {} cannot have its own", player.name);
        }
        Ok(())
    }

    /// What a round is expected to take, once the pairings have their seconds.
    pub fn seconds_per_round(plan: &Plan) -> f64 {
        Rounds::seconds_per_round(plan)
    }
}

/// Adds the chosen pairings to the block: as a shared design if they set `base` against a change to it, and else apart.
pub fn share_games(
    block: &mut Block,
    chosen: &[usize],
    design: Design,
    base: usize,
    players: &[Player],
    pairings: &[Pairing],
) {
    let member = |&index: &usize| {
        let pairing = &pairings[index];
        let first = players[pairing.first].settings_from(&players[base])?;
        let second = players[pairing.second].settings_from(&players[base])?;
        let is_reversed = first.is_empty();
        let is_one_change = first.is_empty() != second.is_empty();
        let settings = if is_reversed { second } else { first };
        is_one_change.then_some(Member { pairing: index, settings, is_reversed })
    };
    let mut members: Vec<Member> = chosen.iter().filter_map(member).collect();
    // A different engine is no small change, and would only blur the others' figures.
    members.retain(|member| member.settings.len() <= MOST_SETTINGS);
    if design == Design::Apart || members.len() < 2 {
        members.clear();
    }
    block.apart.extend(chosen.iter().filter(|&&index| members.iter().all(|member| member.pairing != index)));
    if !members.is_empty() {
        block.shared_designs.push(SharedDesign { base, members, is_dense: design == Design::Dense });
    }
}

/// The knobs that `--only` names, singly or by section; all, if it names none.
pub fn choose_knobs(only: &[String]) -> Result<Vec<&'static Knob>> {
    for name in only.iter().filter(|&name| KNOBS.iter().all(|knob| knob.section() != name)) {
        Knob::named(name).map_err(Error::msg)?;
    }
    let is_named = |knob: &Knob| only.iter().any(|name| name == knob.name || name == knob.section());
    Ok(KNOBS.iter().filter(|knob| only.is_empty() || is_named(knob)).collect())
}

/// Why the knob's value cannot matter in games at this limit, if it cannot.
pub fn why_idle(knob: &Knob, knobs: &Knobs, limit: Limit) -> Option<String> {
    let lacks_clock = knob.section() == "time" && limit.clock.is_none();
    knob.idle_reason(knobs).or(lacks_clock.then(|| format!("{} has no effect without --tc", knob.name)))
}
