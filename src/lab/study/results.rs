//! A study's results: lines of JSON beside its file, a header and then one for each experiment.
//!
//! They hold counts and no games or paths, so they can be committed, and continued on any machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::lab::analysis::speed::Speed;
use crate::lab::experiments::estimates::{Interaction, estimate_of};
use crate::lab::players::Identity;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Evidence, Forfeits};
use crate::lab::stats::{Estimate, Look, Measure, Pentanomial, Precision};
use crate::lab::system::files;
use crate::lab::system::products::{RESULTS_EXTENSION, RESULTS_FORMAT};

/// Each format only adds to the one before.
const VERSION: u64 = 3;
/// A lead of hundreds of Elo narrows too slowly to be waited for beyond this.
const MOST_ROUNDS: u64 = 250_000;

/// All that decides an experiment's games. Contrasts that agree in it share their result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matchup {
    pub players: [String; 2],
    pub limit: Limit,
    pub seed: u64,
    pub book: Option<String>,
    /// Whether it measures what doubling the nodes is worth, around the limit.
    #[serde(default)]
    pub is_doubling: bool,
    #[serde(default)]
    pub virtual_clock: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudyResult {
    pub experiment: Matchup,
    pub pentanomial: Pentanomial,
    /// The Elo, if the games also measured other contrasts.
    #[serde(default)]
    pub fitted: Option<Measure>,
    /// Those that such games have shown. The other change's result has each too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interactions: Vec<Interaction>,
    /// On the virtual clock, what the error of the speeds adds to that of the games, as a half-width in Elo.
    #[serde(default)]
    pub speed_error: f64,
    /// How many openings are used up, if that is more than the pairs.
    #[serde(default)]
    pub rounds: u64,
    /// Games lost on time or by a fault, by either player; then by which, and why.
    pub forfeits: u64,
    #[serde(default)]
    pub forfeit_causes: Forfeits,
    /// Pairs that were played again because the machine stalled.
    #[serde(default)]
    pub replays: u64,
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

impl Matchup {
    /// Whether its games at equal nodes hide a cost, which the speed then gives.
    pub fn has_speed(&self) -> bool {
        !self.limit.is_timed() && !self.is_doubling
    }

    pub fn needs_quiet_machine(&self) -> bool {
        self.limit.is_timed() && !self.virtual_clock
    }
}

impl StudyResult {
    pub fn blank(experiment: Matchup, players: [Identity; 2], book: Option<BookPrint>) -> Self {
        Self {
            experiment,
            pentanomial: Pentanomial::default(),
            fitted: None,
            interactions: Vec::new(),
            speed_error: 0.0,
            rounds: 0,
            forfeits: 0,
            forfeit_causes: Forfeits::default(),
            replays: 0,
            speed: None,
            processors: BTreeSet::new(),
            book,
            players,
        }
    }

    pub fn games(&self) -> u64 {
        (2.0 * self.pentanomial.pairs()) as u64
    }

    pub fn evidence(&self) -> Evidence {
        Evidence { pentanomial: self.pentanomial, fitted: self.fitted, speed_error: self.speed_error }
    }

    pub fn estimate(&self) -> Estimate {
        estimate_of(self.evidence())
    }

    /// Until it has the games that are asked for, it may be looked at any number of times.
    pub fn look(&self, asked: Option<Precision>) -> Look {
        Look { is_early: asked.is_some_and(|precision| !self.has_enough_games(precision)), ..Look::default() }
    }

    pub fn next_round(&self) -> u64 {
        self.rounds.max(self.pentanomial.pairs() as u64)
    }

    /// Without a real clock, the games end with their book.
    pub fn end_round(&self) -> u64 {
        let book = self.book.as_ref().filter(|_| !self.experiment.needs_quiet_machine());
        book.map_or(MOST_ROUNDS, |book| book.openings.min(MOST_ROUNDS))
    }

    pub fn has_enough_games(&self, precision: Precision) -> bool {
        self.next_round() >= self.end_round() || precision.is_reached(self.pentanomial, &self.estimate())
    }

    pub fn lacks_speed(&self) -> bool {
        self.speed.is_none() && self.experiment.has_speed()
    }

    /// Why these counts do not hold for the players and the book of `now`. A book that is not at hand is trusted.
    pub fn staleness(&self, now: &Self) -> Option<String> {
        let change = self.players.iter().zip(&now.players).find_map(|(then, now)| then.change(now));
        change.or_else(|| (now.book.is_some() && now.book != self.book).then(|| "the book has changed".into()))
    }
}

/// It keeps results that the study no longer asks for.
pub struct StudyResults {
    pub path: PathBuf,
    results: Vec<StudyResult>,
}

impl StudyResults {
    pub fn path_beside(study: &Path) -> PathBuf {
        study.with_extension(RESULTS_EXTENSION)
    }

    pub fn beside(study: &Path) -> Result<Self> {
        let path = Self::path_beside(study);
        let results = files::read_if_present(&path).and_then(|text| text.map_or(Ok(Vec::new()), |text| parse(&text)));
        Ok(Self { results: results.with_context(|| path.display().to_string())?, path })
    }

    pub fn get(&self, experiment: &Matchup) -> Option<&StudyResult> {
        self.results.iter().find(|result| result.experiment == *experiment)
    }

    pub fn put(&mut self, result: StudyResult) {
        match self.results.iter_mut().find(|earlier| earlier.experiment == result.experiment) {
            Some(earlier) => *earlier = result,
            None => self.results.push(result),
        }
    }

    pub fn save(&self) -> Result<()> {
        files::replace(&self.path, |file| {
            writeln!(file, "{}", json!({"format": RESULTS_FORMAT, "version": VERSION}))?;
            for result in &self.results {
                writeln!(file, "{}", json!(result))?;
            }
            Ok(())
        })
    }
}

fn parse(text: &str) -> Result<Vec<StudyResult>> {
    let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let header: Value = lines.next().and_then(|(line, _)| serde_json::from_str(line).ok()).unwrap_or_default();
    let version = &header["version"];
    ensure!(header["format"] == RESULTS_FORMAT, "these are not the results of a study");
    let is_known = version.as_u64().is_some_and(|version| (1..=VERSION).contains(&version));
    ensure!(is_known, "the results have format version {version}; this build reads versions 1 to {VERSION}");
    let result = |(line, number): (&str, u64)| {
        serde_json::from_str(line).with_context(|| format!("line {number} is damaged; delete it to play it again"))
    };
    let mut results: Vec<StudyResult> = lines.map(result).collect::<Result<_>>()?;
    if version.as_u64() < Some(3) {
        results.iter_mut().flat_map(|result| &mut result.speed).for_each(Speed::widen_from_format_2);
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FOUR_ELO: Precision = Precision { error: 4.0, relative: 0.0 };

    fn result(counts: [u64; 5]) -> StudyResult {
        let limit = Limit::nodes(1);
        let experiment = Matchup {
            players: Default::default(),
            limit,
            seed: 0,
            book: None,
            is_doubling: false,
            virtual_clock: false,
        };
        StudyResult { pentanomial: Pentanomial(counts), ..StudyResult::blank(experiment, Default::default(), None) }
    }

    #[test]
    fn games_end_when_the_interval_is_narrow_and_rare_outcomes_have_had_their_chance() {
        let has_enough = |counts| result(counts).has_enough_games(FOUR_ELO);
        assert!(!has_enough([1000, 2000, 4000, 2000, 1000].map(|count| count * 4 / 5)));
        assert!(has_enough([1000, 2000, 4000, 2000, 1000]));
        assert!(!has_enough([0; 5]) && !has_enough([0, 0, 260, 0, 0]) && !has_enough([0, 1, 200, 0, 0]));
        assert!(has_enough([0, 0, 261, 0, 0]));
    }

    #[test]
    fn games_without_a_real_clock_end_with_their_book() {
        let book = Some(BookPrint { sha256: String::new(), openings: 5 });
        let mut result = StudyResult { book, ..result([1; 5]) };
        assert!(result.has_enough_games(FOUR_ELO));
        result.experiment.limit = Limit::move_time_ms(1);
        assert!(!result.has_enough_games(FOUR_ELO));
        result.experiment.virtual_clock = true;
        assert!(result.has_enough_games(FOUR_ELO));
    }
}
