//! A study's results: lines of JSON beside its file, a header and then one for each experiment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Experiment;
use crate::lab::analysis::speed::Speed;
use crate::lab::player::Identity;
use crate::lab::stats::Pentanomial;
use crate::lab::system::files;

const FORMAT: &str = "standpat-study";
const VERSION: u64 = 1;
/// A lead of hundreds of Elo narrows too slowly to be waited for beyond this.
const MOST_PAIRS: f64 = 250_000.0;
/// An outcome that n pairs never showed may still have a share of 3/n, which is worth up to this many Elo over n.
const UNSEEN_ELO: f64 = 1042.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub experiment: Experiment,
    pub pentanomial: Pentanomial,
    /// Games lost on time or by a fault, by either player.
    pub forfeits: u64,
    /// The first player's, against the second's.
    pub speed: Option<Speed>,
    /// Those that timed games or the speed were measured on.
    pub processors: BTreeSet<String>,
    pub book: Option<BookPrint>,
    pub players: [Identity; 2],
}

/// A book, known by its contents and not by its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BookPrint {
    pub sha256: String,
    pub openings: u64,
}

impl Outcome {
    pub fn blank(experiment: Experiment, players: [Identity; 2], book: Option<BookPrint>) -> Self {
        let (pentanomial, processors) = Default::default();
        Self { experiment, pentanomial, forfeits: 0, speed: None, processors, book, players }
    }

    pub fn games(&self) -> u64 {
        (2.0 * self.pentanomial.pairs()) as u64
    }

    /// The rule looks at the spread and not at who leads, so unlike an SPRT it hardly biases the estimate.
    pub fn has_enough_games(&self, error: f64) -> bool {
        let (counts, pairs) = (self.pentanomial, self.pentanomial.pairs());
        let book = self.book.as_ref().filter(|_| !self.experiment.limit.is_timed());
        let is_narrow = counts.moments().1 == 0.0 || counts.estimate().elo_error.is_some_and(|width| width <= error);
        pairs >= book.map_or(MOST_PAIRS, |book| MOST_PAIRS.min(book.openings as f64))
            || (is_narrow && !counts.is_too_few() && pairs >= UNSEEN_ELO / error)
    }

    pub fn lacks_speed(&self) -> bool {
        self.speed.is_none() && !self.experiment.limit.is_timed()
    }

    /// Why these counts do not hold for the players and the book of `now`. A book that is not at hand is trusted.
    pub fn staleness(&self, now: &Self) -> Option<String> {
        let change = self.players.iter().zip(&now.players).find_map(|(then, now)| then.change(now));
        change.or_else(|| (now.book.is_some() && now.book != self.book).then(|| "the book has changed".into()))
    }
}

/// It keeps results that the study no longer asks for.
pub struct Ledger {
    pub path: PathBuf,
    outcomes: Vec<Outcome>,
}

impl Ledger {
    pub fn beside(study: &Path) -> Result<Self> {
        let path = study.with_extension("results.jsonl");
        let outcomes = files::read_if_present(&path).and_then(|text| text.map_or(Ok(Vec::new()), |text| parse(&text)));
        Ok(Self { outcomes: outcomes.with_context(|| path.display().to_string())?, path })
    }

    pub fn get(&self, experiment: &Experiment) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.experiment == *experiment)
    }

    pub fn save(&mut self, outcome: &Outcome) -> Result<()> {
        match self.outcomes.iter_mut().find(|earlier| earlier.experiment == outcome.experiment) {
            Some(earlier) => earlier.clone_from(outcome),
            None => self.outcomes.push(outcome.clone()),
        }
        files::replace(&self.path, |file| {
            writeln!(file, "{}", json!({"format": FORMAT, "version": VERSION}))?;
            self.outcomes.iter().try_for_each(|outcome| Ok(writeln!(file, "{}", json!(outcome))?))
        })
    }
}

fn parse(text: &str) -> Result<Vec<Outcome>> {
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let header: Value = lines.next().and_then(|(line, _)| serde_json::from_str(line).ok()).unwrap_or_default();
    let version = &header["version"];
    ensure!(header["format"] == FORMAT, "these are not the results of a study");
    ensure!(*version == VERSION, "the results have format version {version}; this build reads version {VERSION}");
    let outcome = |(line, number): (&str, u64)| {
        serde_json::from_str(line).with_context(|| format!("line {number} is damaged; delete it to play it again"))
    };
    lines.map(outcome).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::games::limit::Limit;

    fn outcome(counts: [u64; 5]) -> Outcome {
        let experiment = Experiment { players: Default::default(), limit: Limit::Nodes(1), seed: 0, book: None };
        Outcome { pentanomial: Pentanomial(counts), ..Outcome::blank(experiment, Default::default(), None) }
    }

    #[test]
    fn games_end_when_the_interval_is_narrow_and_rare_outcomes_have_had_their_chance() {
        let has_enough = |counts| outcome(counts).has_enough_games(4.0);
        assert!(!has_enough([1000, 2000, 4000, 2000, 1000].map(|count| count * 4 / 5)));
        assert!(has_enough([1000, 2000, 4000, 2000, 1000]));
        assert!(!has_enough([0; 5]) && !has_enough([0, 0, 260, 0, 0]) && !has_enough([0, 1, 200, 0, 0]));
        assert!(has_enough([0, 0, 261, 0, 0]));
    }

    #[test]
    fn games_without_a_clock_end_with_their_book() {
        let book = Some(BookPrint { sha256: String::new(), openings: 5 });
        let mut outcome = Outcome { book, ..outcome([1; 5]) };
        assert!(outcome.has_enough_games(4.0));
        outcome.experiment.limit = Limit::MoveTimeMs(1);
        assert!(!outcome.has_enough_games(4.0));
    }
}
