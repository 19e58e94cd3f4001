//! The study's file, and the experiments that it calls for.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer};

use super::results::Matchup;
use crate::lab::players::limit::{Limit, TimeControl};
use crate::lab::stats::Precision;
use crate::text;

/// A doubling only converts Elo to nodes, so this share of itself is precise enough.
const DOUBLING_PRECISION: f64 = 0.1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyFile {
    /// The Markdown file that gets the tables. In the file it is relative to the study.
    pub page: PathBuf,
    /// Every contrast is played in each of these players.
    pub bases: Vec<String>,
    /// What every player gets, such as `option.Hash=2`.
    #[serde(default)]
    pub settings: String,
    /// Smallest first.
    #[serde(deserialize_with = "sizes")]
    pub nodes: Vec<u64>,
    #[serde(default)]
    pub most_nodes: MostNodes,
    /// The half-width, in Elo, that each interval is narrowed to.
    pub error: f64,
    /// A half-width of this share of the effect is enough too.
    #[serde(default)]
    pub relative_error: f64,
    /// Whether the contrasts that change one base share their games.
    #[serde(default)]
    pub together: bool,
    #[serde(default)]
    pub seed: u64,
    pub clock: Option<OnTheClock>,
    #[serde(rename = "question")]
    pub questions: Vec<Question>,
}

/// What is left out at the larger sizes, since those take nearly all of a study's time.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MostNodes {
    bases: BTreeMap<String, u64>,
    /// For the contrasts that are not main ones.
    minor: Option<u64>,
}

/// How the main contrasts are also played in one base.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnTheClock {
    pub base: String,
    #[serde(deserialize_with = "time_control")]
    pub tc: TimeControl,
    pub error: f64,
    #[serde(default, rename = "virtual")]
    pub is_virtual: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// It names the plot's file.
    pub name: String,
    pub title: String,
    /// Whether to show the first contrast less the second, which is how two techniques interact.
    #[serde(default)]
    pub difference: bool,
    pub contrasts: Vec<Contrast>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contrast {
    pub label: String,
    /// The settings of the player from whose side the result is given, and of its opponent.
    pub with: String,
    #[serde(default)]
    pub without: String,
    #[serde(default)]
    pub main: bool,
    pub book: Option<String>,
    /// Its own largest size, in place of that of the minor contrasts.
    pub most_nodes: Option<u64>,
}

/// An experiment, and how far to take it.
#[derive(Clone)]
pub struct Goal {
    pub label: String,
    pub experiment: Matchup,
    /// The player that both of its players are changes to.
    pub base: String,
    pub precision: Precision,
}

impl StudyFile {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut study: Self = toml::from_str(&text::read_settings(path)?)?;
            study.page = path.with_file_name("").join(&study.page);
            study.check().map(|()| study)
        };
        read().with_context(|| path.display().to_string())
    }

    /// Main contrasts come first, so that a study that is cut short has its headlines.
    pub fn goals(&self) -> Vec<Goal> {
        let mut wanted = Vec::new();
        for base in &self.bases {
            let sizes: BTreeSet<&u64> = self.contrasts().flat_map(|(_, contrast)| self.sizes(contrast, base)).collect();
            wanted.extend(sizes.into_iter().filter_map(|&nodes| self.doubling(base, nodes)));
        }
        let minor_contrasts = self.contrasts().filter(|(_, contrast)| !contrast.main);
        for (question, contrast) in self.main_contrasts().chain(minor_contrasts) {
            for base in &self.bases {
                let sizes = self.sizes(contrast, base);
                wanted.extend(sizes.iter().map(|&nodes| self.at_nodes(question, contrast, base, nodes)));
                wanted.extend(self.on_the_clock(question, contrast, base));
            }
        }
        let mut goals = Vec::<Goal>::new();
        for goal in wanted {
            if goals.iter().all(|earlier| earlier.experiment != goal.experiment) {
                goals.push(goal);
            }
        }
        goals
    }

    fn contrasts(&self) -> impl Iterator<Item = (&Question, &Contrast)> {
        self.questions.iter().flat_map(|question| iter::repeat(question).zip(&question.contrasts))
    }

    pub fn main_contrasts(&self) -> impl Iterator<Item = (&Question, &Contrast)> {
        self.contrasts().filter(|(_, contrast)| contrast.main)
    }

    pub fn has_sizes(&self) -> bool {
        self.nodes.len() > 1
    }

    /// The nodes a move that a base may be played at.
    pub fn sizes_in(&self, base: &str) -> &[u64] {
        up_to(&self.nodes, self.most_nodes.bases.get(base).copied())
    }

    pub fn sizes(&self, contrast: &Contrast, base: &str) -> &[u64] {
        let as_minor = self.most_nodes.minor.filter(|_| !contrast.main);
        up_to(self.sizes_in(base), contrast.most_nodes.or(as_minor))
    }

    /// How many contrasts are played at several sizes, counting each once in every base.
    pub fn trends(&self) -> usize {
        let in_base =
            |base: &String| self.contrasts().filter(|(_, contrast)| self.sizes(contrast, base).len() > 1).count();
        self.bases.iter().map(in_base).sum()
    }

    pub fn at_nodes(&self, question: &Question, contrast: &Contrast, base: &str, nodes: u64) -> Goal {
        self.goal(question, contrast, base, Limit::nodes(nodes), self.error)
    }

    pub fn on_the_clock(&self, question: &Question, contrast: &Contrast, base: &str) -> Option<Goal> {
        let clock = self.clock.as_ref().filter(|clock| contrast.main && clock.base == base)?;
        let mut goal = self.goal(question, contrast, base, Limit::clock(clock.tc), clock.error);
        goal.experiment.virtual_clock = clock.is_virtual;
        Some(goal)
    }

    /// Only a study at several sizes has these.
    pub fn doubling(&self, base: &str, nodes: u64) -> Option<Goal> {
        let player = self.player(base, "");
        let experiment = Matchup {
            players: [player.clone(), player.clone()],
            limit: Limit::nodes(nodes),
            seed: self.seed,
            book: None,
            is_doubling: true,
            virtual_clock: false,
        };
        let label = format!("twice the nodes, in {base}, around {nodes} nodes a move");
        let precision = Precision { error: self.error, relative: DOUBLING_PRECISION };
        self.has_sizes().then_some(Goal { label, experiment, base: player, precision })
    }

    fn goal(&self, question: &Question, contrast: &Contrast, base: &str, limit: Limit, error: f64) -> Goal {
        Goal {
            label: format!("{}: {}, in {base}, at {limit}", question.name, contrast.label),
            experiment: Matchup {
                players: [self.player(base, &contrast.with), self.player(base, &contrast.without)],
                limit,
                seed: self.seed,
                book: contrast.book.clone(),
                is_doubling: false,
                virtual_clock: false,
            },
            base: self.player(base, ""),
            precision: Precision { error, relative: self.relative_error },
        }
    }

    fn player(&self, base: &str, own_settings: &str) -> String {
        [base, &self.settings, own_settings].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",")
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.bases.is_empty(), "bases must name a player");
        ensure!(!self.nodes.is_empty(), "nodes must have a size");
        for error in self.clock.iter().map(|clock| clock.error).chain([self.error]) {
            ensure!(error >= 0.1, "an error cannot be {error}; it is at least 0.1 Elo");
        }
        ensure!((0.0..=0.25).contains(&self.relative_error), "relative_error takes 0 to 0.25");
        if let Some(clock) = &self.clock {
            ensure!(self.bases.contains(&clock.base), "the clock's base, {}, is not among the bases", clock.base);
        }
        for base in self.most_nodes.bases.keys() {
            ensure!(self.bases.contains(base), "most_nodes names {base}, which is not among the bases");
        }
        for (index, Question { name, contrasts, difference, .. }) in self.questions.iter().enumerate() {
            let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            ensure!(is_plain, "a question's name has only letters, digits and hyphens, unlike {name:?}");
            let is_taken = self.questions[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name));
            ensure!(!is_taken, "two questions are named {name}");
            ensure!(contrasts.len() > usize::from(*difference), "the question {name} has too few contrasts");
        }
        Ok(())
    }
}

/// The smallest size is always among them.
fn up_to(sizes: &[u64], most: Option<u64>) -> &[u64] {
    let allowed = sizes.partition_point(|&nodes| most.is_none_or(|most| nodes <= most));
    &sizes[..allowed.max(1)]
}

/// One number, or a list.
fn sizes<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u64>, D::Error> {
    let list = match toml::Value::deserialize(input)? {
        toml::Value::Array(list) => list,
        one => vec![one],
    };
    let size = |value| NonZeroU64::deserialize(value).map(u64::from).map_err(serde::de::Error::custom);
    let mut sizes: Vec<u64> = list.into_iter().map(size).collect::<Result<_, _>>()?;
    sizes.sort_unstable();
    sizes.dedup();
    Ok(sizes)
}

fn time_control<'de, D: Deserializer<'de>>(input: D) -> Result<TimeControl, D::Error> {
    TimeControl::parse(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}
