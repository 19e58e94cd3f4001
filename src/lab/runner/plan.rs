//! All that decides a run's games. It is the first line of the log.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::lab::analysis::speed::Profile;
use crate::lab::games::game::Adjudication;
use crate::lab::games::limit::Limit;
use crate::lab::player::Identity;
use crate::lab::runner::shard::Shard;
use crate::lab::stats::Sprt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The arguments that made the run.
    pub command: Vec<String>,
    pub question: Question,
    pub players: Vec<Identity>,
    pub pairings: Vec<Pairing>,
    /// A round is one opening, played as a pair in every pairing. An SPRT may have no limit.
    pub rounds: Option<u64>,
    pub sprt: Option<Sprt>,
    pub seed: u64,
    /// Without one, openings are generated.
    pub book: Option<BookRecord>,
    pub adjudication: Adjudication,
    pub shard: Shard,
    /// How long an outside engine may take over a move that has no clock.
    pub patience_ms: Option<u32>,
}

/// What the games are meant to answer, with what its summary needs beside them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Match,
    /// In each pairing the first player has the technique. The first player of all is the variant itself.
    Ablate {
        unplayed: Vec<Unplayed>,
    },
    /// Each pairing is a point of the grid against the base, who is the first player of all.
    Sweep {
        axes: Vec<Axis>,
        unplayed: Vec<Unplayed>,
    },
    /// The baseline is the first player. Each other has a pairing at equal nodes, then one at equal time.
    Compare {
        depth: u32,
        profiles: Vec<Profile>,
    },
    Tournament,
}

impl Question {
    /// The command that asks it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ablate { .. } => "ablate",
            Self::Sweep { .. } => "sweep",
            Self::Compare { .. } => "compare",
            Self::Tournament => "tournament",
        }
    }
}

/// A change that needs no games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unplayed {
    pub label: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub knob: String,
    pub values: Vec<String>,
}

impl Axis {
    /// The label of a pairing in which the knob has its `index`th value.
    pub fn setting(&self, index: usize) -> String {
        format!("{}={}", self.knob, self.values[index])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub label: String,
    /// Indexes of players. Results are from the first one's side.
    pub first: usize,
    pub second: usize,
    pub limit: Limit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BookRecord {
    pub path: String,
    pub sha256: String,
    pub openings: u64,
}

impl Plan {
    pub fn is_timed(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.limit.is_timed())
    }

    pub fn patience(&self) -> Option<Duration> {
        self.patience_ms.map(|time| Duration::from_millis(time.into()))
    }

    /// Whether some pairing would repeat its games on a repeated opening.
    pub fn is_deterministic(&self) -> bool {
        self.pairings.iter().any(|pairing| !pairing.limit.is_timed())
    }

    pub fn ends_with_book(&self) -> bool {
        self.is_deterministic() && self.book.as_ref().is_some_and(|book| Some(book.openings) == self.rounds)
    }

    /// A warning, if so many rounds would repeat games.
    pub fn opening_reuse(&self, rounds: u64) -> Option<String> {
        let book = self.book.as_ref().filter(|book| self.is_deterministic() && rounds > book.openings)?;
        Some(format!(
            "{rounds} pairs reuse the book's {} openings; without a clock that repeats games, and narrows the intervals falsely",
            book.openings
        ))
    }

    /// The pairs that this shard plays, unless an SPRT ends sooner.
    pub fn pairs(&self) -> Option<u64> {
        self.rounds.map(|rounds| self.shard.share(rounds).saturating_mul(self.pairings.len() as u64))
    }

    /// The round and the pairing of the log's `nth` pair.
    pub fn slot(&self, nth: u64) -> (u64, usize) {
        let pairings = self.pairings.len() as u64;
        (self.shard.nth(nth / pairings), (nth % pairings) as usize)
    }

    pub fn names(&self, pairing: &Pairing) -> [&str; 2] {
        [pairing.first, pairing.second].map(|player| self.players[player].name.as_str())
    }

    /// Checks what indexing relies on, since a log may have been edited.
    pub fn check(&self) -> Result<()> {
        let players = self.players.len();
        let fits = match &self.question {
            Question::Match => self.pairings.len() == 1,
            Question::Sweep { axes, .. } => {
                (1..=2).contains(&axes.len()) && axes.iter().all(|axis| !axis.values.is_empty())
            }
            Question::Compare { profiles, .. } => profiles.len() == players && self.pairings.len() + 2 == 2 * players,
            Question::Ablate { .. } | Question::Tournament => true,
        };
        let is_seated =
            |pairing: &Pairing| pairing.first.max(pairing.second) < players && pairing.first != pairing.second;
        ensure!(
            fits && !self.pairings.is_empty()
                && self.pairings.iter().all(is_seated)
                && self.shard.is_valid()
                && self.book.as_ref().is_none_or(|book| book.openings > 0),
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
        let games = |plan: &Self| {
            plan.pairings.iter().map(|pairing| (pairing.first, pairing.second, pairing.limit)).collect::<Vec<_>>()
        };
        let book = |plan: &Self| plan.book.as_ref().map(|book| book.sha256.clone());
        for (what, is_same) in [
            ("the players, pairings or limits", games(self) == games(other)),
            ("the seeds", self.seed == other.seed),
            ("the books", book(self) == book(other)),
            ("the numbers of games", self.rounds == other.rounds),
            ("the SPRT bounds", self.sprt == other.sprt),
            ("the adjudication rules", self.adjudication == other.adjudication),
            ("the numbers of shards", self.shard.of == other.shard.of),
        ] {
            ensure!(is_same, "{what} differ");
        }
        Ok(())
    }
}
