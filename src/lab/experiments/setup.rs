//! What an experiment asks for before it is launched: its players, its pairings, and how they share games.

use super::rounds::Rounds;
use crate::lab::games::book::Book;
use crate::lab::players::Player;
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
