//! All that decides a run's games. It is the first line of the log. What format 1 lacks has a default.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use super::{Oversight, Results, SpeedHistory};
use crate::lab::analysis::speed::Speed;
use crate::lab::experiments::Question;
use crate::lab::games::book::Book;
use crate::lab::games::openings::Order;
use crate::lab::games::referee::Adjudication;
use crate::lab::players::limit::Limit;
use crate::lab::players::{Identity, Setting};
use crate::lab::stats::{Measure, Pentanomial, Precision, Sprt};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The arguments that made the run.
    pub command: Vec<String>,
    /// When, as in RFC 3339.
    #[serde(default)]
    pub made: Option<String>,
    /// The user's own words on it.
    #[serde(default)]
    pub note: Option<String>,
    /// What the games are for. Only the experiments read it.
    pub question: Question,
    pub players: Vec<Identity>,
    pub pairings: Vec<Pairing>,
    /// How the pairings are played. With none, each has pairs of its own, and all go round by round.
    #[serde(default)]
    pub blocks: Vec<Block>,
    /// A round is one opening, with a pair that counts for each pairing. Something else may end the run sooner.
    pub rounds: Option<u64>,
    /// The seconds of play after which it ends, if nothing has ended it before.
    #[serde(default)]
    pub deadline: Option<f64>,
    /// Logs before format 3 have estimated seconds in place of a deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    pub sprt: Option<Sprt>,
    pub shard: Shard,

    pub seed: u64,
    /// Without one, openings are generated.
    pub book: Option<BookRecord>,
    #[serde(default)]
    pub further_books: Vec<BookRecord>,
    #[serde(default)]
    pub order: Order,
    /// How many openings are skipped before the first round.
    #[serde(default)]
    pub skipped_openings: u64,

    pub adjudication: Adjudication,
    /// The folders of the tablebases that adjudicate.
    #[serde(default)]
    pub syzygy: Option<String>,
    /// How long an outside engine may take to answer, where no clock says.
    pub patience_ms: Option<u32>,
    #[serde(default)]
    pub time_margin_ms: u32,
    /// Whether each job keeps to one core.
    #[serde(default)]
    pub pin: bool,
    #[serde(default)]
    pub oversight: Oversight,
    /// Whether clocks and move times are charged by nodes.
    #[serde(default)]
    pub virtual_clock: bool,
    /// By player, those that the run starts with, if it needs any.
    #[serde(default)]
    pub speeds: Vec<Speed>,
    /// By player, if the user gave them.
    #[serde(default)]
    pub given_speeds: Vec<SpeedHistory>,
    /// Whether the games that are not on the real clock are timed, and the speeds taken from that.
    #[serde(default)]
    pub measures_speeds: bool,
    /// Why the run is on the real clock, if it was meant to buy nodes with time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_real_clock: Option<String>,
    /// Whether a change that keeps forfeiting leaves the games that it shares. Shards could not agree on when it does.
    #[serde(default)]
    pub drops_failing_changes: bool,
    #[serde(default)]
    pub stop_rules: StopRules,
}

/// Which figures decide when games end. A log is read by making those decisions again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopRules {
    /// They left out the error of the speeds, and the crowding of changes that share games.
    #[default]
    Format2,
    Format3,
}

/// One comparison that the run reports. Results are from the first player's side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub label: String,
    /// Indexes of players.
    pub first: usize,
    pub second: usize,
    pub limit: Limit,
    /// The second player's limit, if it is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_limit: Option<Limit>,
    /// If it measures what doubling the nodes is worth: at how many nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubles: Option<u64>,
    /// Whether it sets a screen's leaders, together, against the base. They are known only once the rest is played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirms: bool,
    /// It gets no more games once its figure is this precise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<Precision>,
    /// What earlier runs found, on other openings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Evidence>,
    /// What one of its pairs is expected to add to the run's time.
    #[serde(default)]
    pub seconds: f64,
}

/// All that is known of a pairing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub pentanomial: Pentanomial,
    /// The Elo, if the games also measured other changes, so that the counts alone do not give it.
    pub fitted: Option<Measure>,
    /// At equal time, what the error of the speeds adds to that of the games, as a half-width in Elo.
    #[serde(default)]
    pub speed_error: f64,
}

/// Pairings that go round by round together. Blocks are played one after another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The pairings that have pairs of their own.
    pub apart: Vec<usize>,
    #[serde(rename = "joints")]
    pub shared_designs: Vec<SharedDesign>,
    /// One of the further books, in place of the run's openings.
    pub book: Option<usize>,
    pub first_round: u64,
    /// The round before which it ends, at the latest.
    pub end_round: Option<u64>,
}

/// Changes to one player that are measured in the same games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedDesign {
    pub base: usize,
    pub members: Vec<Member>,
    /// Whether every change is in every pair.
    pub is_dense: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub pairing: usize,
    pub settings: Vec<Setting>,
    /// Whether the pairing's first player is the base, and its second the changed one.
    pub is_reversed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BookRecord {
    pub path: String,
    pub sha256: String,
    pub openings: u64,
    /// Where the lines of a PGN book are cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plies: Option<u16>,
}

impl Pairing {
    pub fn new(label: impl Into<String>, first: usize, second: usize, limit: Limit) -> Self {
        Self { label: label.into(), first, second, limit, ..Self::default() }
    }

    /// A player against itself with half the nodes.
    pub fn doubling(player: usize, nodes: u64) -> Self {
        let [more, fewer] = Limit::doubling(nodes);
        let label = format!("twice the nodes, around {nodes}");
        Self { second_limit: Some(fewer), doubles: Some(nodes), ..Self::new(label, player, player, more) }
    }

    pub fn limits(&self) -> [Limit; 2] {
        [self.limit, self.second_limit.unwrap_or(self.limit)]
    }

    pub fn is_timed(&self) -> bool {
        self.limits().iter().any(|limit| limit.is_timed())
    }

    /// Whether a slow player pays for its time, on a clock or in nodes.
    pub fn counts_time(&self) -> bool {
        self.is_timed() || self.limit.time_of_nodes.is_some()
    }

    /// Whether it is one of the comparisons that were asked for, and not a means to judge them.
    pub fn is_row(&self) -> bool {
        self.doubles.is_none() && !self.confirms
    }

    pub fn limit_text(&self) -> String {
        match self.second_limit {
            Some(second) => format!("{} against {second}", self.limit),
            None => self.limit.to_string(),
        }
    }
}

impl Block {
    pub fn pairings(&self) -> impl Iterator<Item = usize> {
        let members = self.shared_designs.iter().flat_map(|shared| &shared.members);
        self.apart.iter().copied().chain(members.map(|member| member.pairing))
    }
}

impl BookRecord {
    pub fn new(path: &Path, plies: Option<u16>, book: &Book) -> Result<Self> {
        let path = std::path::absolute(path)?.display().to_string();
        Ok(Self { path, sha256: book.sha256.clone(), openings: book.len() as u64, plies })
    }

    /// The book again, if it is still the same.
    pub fn read(&self, moved_to: Option<&Path>) -> Result<Book> {
        let path = moved_to.unwrap_or(Path::new(&self.path));
        let book = Book::read_to_ply(path, self.plies).context("the run's book (if it has moved, give --book)")?;
        ensure!(book.sha256 == self.sha256, "the book {} has changed since the run began", path.display());
        Ok(book)
    }
}

impl Plan {
    /// The indexes of the pairings that were asked for.
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.pairings.len()).filter(|&index| self.pairings[index].is_row())
    }

    /// Whether any game is on the real clock.
    pub fn is_timed(&self) -> bool {
        !self.virtual_clock && self.pairings.iter().any(Pairing::is_timed)
    }

    /// Whether some pairing would repeat its games on a repeated opening.
    pub fn is_deterministic(&self) -> bool {
        self.virtual_clock || self.pairings.iter().any(|pairing| !pairing.is_timed())
    }

    /// Whether this limit is time that is turned into nodes.
    pub fn charges_for(&self, limit: Limit) -> bool {
        limit.time_of_nodes.is_some() || (self.virtual_clock && limit.is_timed())
    }

    pub fn charges(&self, pairing: &Pairing) -> bool {
        pairing.limits().into_iter().any(|limit| self.charges_for(limit))
    }

    pub fn has_charges(&self) -> bool {
        self.pairings.iter().any(|pairing| self.charges(pairing))
    }

    /// An SPRT gives its players the same nodes until they differ in a move, since only so can it see that they never do.
    pub fn may_play_alike(&self, results: &Results) -> bool {
        self.sprt.is_some() && self.shard.of == 1 && self.measures_speeds && results.are_all_identical()
    }

    /// Whether the pairing shares its games with others.
    pub fn is_shared(&self, pairing: usize) -> bool {
        let designs = self.blocks.iter().flat_map(|block| &block.shared_designs);
        designs.flat_map(|design| &design.members).any(|member| member.pairing == pairing)
    }

    pub fn has_format_2_rules(&self) -> bool {
        self.stop_rules == StopRules::Format2
    }

    pub fn patience(&self) -> Option<Duration> {
        self.patience_ms.map(|time| Duration::from_millis(time.into()))
    }

    /// A player's nodes a second at the start. Without speeds, all are alike.
    pub fn nps(&self, player: usize) -> u64 {
        self.speeds.get(player).map_or(1, |speed| speed.nps.max(1))
    }

    pub fn names(&self, pairing: &Pairing) -> [&str; 2] {
        [pairing.first, pairing.second].map(|player| self.players[player].name.as_str())
    }

    /// What the PGN calls a player.
    pub fn name_in_games(&self, player: usize) -> String {
        let name = self.players[player].lasting_name();
        let is_namesake = |earlier: &&Identity| earlier.revision.is_some() && earlier.lasting_name() == name;
        match self.players[..player].iter().filter(is_namesake).count() {
            0 => name,
            namesakes => format!("{name} #{}", namesakes + 1),
        }
    }

    /// The pairing of a screen's leaders. A log before format 3 has none.
    pub fn confirmation(&self) -> Option<usize> {
        self.pairings.iter().position(|pairing| pairing.confirms)
    }

    /// Checks what indexing relies on, since a log may have been edited.
    pub fn check(&self) -> Result<()> {
        let is_player = |index: usize| index < self.players.len();
        let is_whole = |block: &Block| {
            block.pairings().all(|pairing| pairing < self.pairings.len())
                && block.shared_designs.iter().all(|shared| is_player(shared.base) && !shared.members.is_empty())
                && block.book.is_none_or(|book| book < self.further_books.len())
        };
        let has_sides = |pairing: &Pairing| {
            is_player(pairing.first) && is_player(pairing.second) && !pairing.limits().contains(&Limit::NONE)
        };
        let needs_speeds = self.has_charges() || !self.speeds.is_empty();
        ensure!(
            !self.pairings.is_empty()
                && self.pairings.iter().all(has_sides)
                && self.blocks.iter().all(is_whole)
                && self.shard.is_valid()
                && self.question.fits(self)
                && self.book.iter().chain(&self.further_books).all(|book| book.openings > 0)
                && (!needs_speeds || self.speeds.len() == self.players.len()),
            "the settings contradict each other"
        );
        Ok(())
    }

    /// Checks that `other` is a shard of the same run.
    pub fn check_sibling(&self, other: &Self) -> Result<()> {
        for (ours, theirs) in self.players.iter().zip(&other.players) {
            // The machines of a cluster need not be alike: both players of a game always share one.
            if let Some(change) = ours.change(&Identity { cpu: ours.cpu.clone(), ..theirs.clone() }) {
                bail!("player {:?} differs: {change}", ours.name);
            }
        }
        let matchups = |plan: &Self| {
            plan.pairings.iter().map(|pairing| (pairing.first, pairing.second, pairing.limits())).collect::<Vec<_>>()
        };
        let openings =
            |plan: &Self| (plan.book.as_ref().map(|book| book.sha256.clone()), plan.order, plan.skipped_openings);
        // A shard that measures its speeds logs those that it plays with.
        let charges = |plan: &Self| {
            let speeds: Vec<u64> = plan.speeds.iter().map(|speed| speed.nps).collect();
            let is_fixed = plan.has_charges() && !plan.measures_speeds;
            (plan.virtual_clock, plan.measures_speeds, is_fixed.then(|| (speeds, plan.given_speeds.clone())))
        };
        for (what, is_same) in [
            ("the players, pairings or limits", matchups(self) == matchups(other)),
            ("the designs", self.blocks == other.blocks),
            ("the seeds", self.seed == other.seed),
            ("the books", openings(self) == openings(other)),
            ("the numbers of games", self.rounds == other.rounds),
            ("the SPRT bounds", self.sprt == other.sprt),
            ("the adjudication rules", self.adjudication == other.adjudication),
            ("the uses of tablebases", self.syzygy.is_some() == other.syzygy.is_some()),
            ("the time margins", self.time_margin_ms == other.time_margin_ms),
            (
                "the clocks or their speeds (give every shard the same --speeds, or none)",
                charges(self) == charges(other),
            ),
            ("the numbers of shards", self.shard.of == other.shard.of),
        ] {
            ensure!(is_same, "{what} differ");
        }
        Ok(())
    }
}
