//! The study's file, and the experiments that it calls for.

use std::fs;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize};

use crate::lab::games::limit::{Limit, TimeControl};
use crate::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// The Markdown file that gets the tables. In the file it is relative to the study.
    pub page: PathBuf,
    /// Every contrast is played in each of these players.
    pub bases: Vec<String>,
    /// What every player gets, such as `option.Hash=2`.
    #[serde(default)]
    pub settings: String,
    pub nodes: NonZeroU64,
    /// The half-width, in Elo, that each interval is narrowed to.
    pub error: f64,
    #[serde(default)]
    pub seed: u64,
    pub clock: Option<OnTheClock>,
    #[serde(rename = "question")]
    pub questions: Vec<Question>,
}

/// How the main contrasts are also played in one base.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnTheClock {
    pub base: String,
    #[serde(deserialize_with = "time_control")]
    pub tc: TimeControl,
    pub error: f64,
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
}

/// All that decides the games. Contrasts that agree in it share their result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub players: [String; 2],
    pub limit: Limit,
    pub seed: u64,
    pub book: Option<String>,
}

/// An experiment, and how far to take it.
#[derive(Clone)]
pub struct Goal {
    pub label: String,
    pub experiment: Experiment,
    pub error: f64,
}

impl Design {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut design: Self = toml::from_str(&text::decode(fs::read(path)?))?;
            design.page = path.with_file_name("").join(&design.page);
            design.check().map(|()| design)
        };
        read().with_context(|| path.display().to_string())
    }

    /// Main contrasts come first, so that a study that is cut short has its headlines.
    pub fn goals(&self) -> Vec<Goal> {
        let mut contrasts: Vec<_> = self
            .questions
            .iter()
            .flat_map(|question| question.contrasts.iter().map(move |contrast| (question, contrast)))
            .collect();
        contrasts.sort_by_key(|(_, contrast)| !contrast.main);
        let mut goals = Vec::<Goal>::new();
        for (question, contrast) in contrasts {
            for base in &self.bases {
                for goal in self.goals_of(question, contrast, base) {
                    if goals.iter().all(|earlier| earlier.experiment != goal.experiment) {
                        goals.push(goal);
                    }
                }
            }
        }
        goals
    }

    /// At equal nodes, and then perhaps on the clock.
    pub fn goals_of(&self, question: &Question, contrast: &Contrast, base: &str) -> Vec<Goal> {
        let player = |own: &str| {
            [base, &self.settings, own].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(",")
        };
        let goal = |(limit, error): (Limit, f64)| Goal {
            label: format!("{}: {}, in {base}, at {limit}", question.name, contrast.label),
            experiment: Experiment {
                players: [player(&contrast.with), player(&contrast.without)],
                limit,
                seed: self.seed,
                book: contrast.book.clone(),
            },
            error,
        };
        let clock = self.clock.iter().filter(|clock| contrast.main && clock.base == base);
        let timed = clock.map(|clock| (Limit::Clock(clock.tc), clock.error));
        [(Limit::Nodes(self.nodes.get()), self.error)].into_iter().chain(timed).map(goal).collect()
    }

    fn check(&self) -> Result<()> {
        ensure!(!self.bases.is_empty(), "bases must name a player");
        for error in self.clock.iter().map(|clock| clock.error).chain([self.error]) {
            ensure!(error >= 0.1, "an error cannot be {error}; it is at least 0.1 Elo");
        }
        if let Some(clock) = &self.clock {
            ensure!(self.bases.contains(&clock.base), "the clock's base, {}, is not among the bases", clock.base);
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

fn time_control<'de, D: Deserializer<'de>>(input: D) -> Result<TimeControl, D::Error> {
    TimeControl::parse(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}
