//! `tune`: which values of many parameters play best?

mod confirmation;
mod declared;
mod output_file;
pub mod parameter_file;

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use self::output_file::OutputFile;
use super::setup::{Length, Setup, Stopping};
use super::spsa::{Parameter, Spsa, Waypoint};
use crate::knobs::{Knob, Knobs, Role, retired};
use crate::lab::output::{Findings, Output, Table, charts};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::{Pairing, Plan, Standings};
use crate::variants::describe::knobs_toml;

const USUAL_GAMES: u64 = 20_000;
/// A margin's nudge is this share of its starting value, and at least this share of its range.
const NUDGE_OF_VALUE: f64 = 0.15;
const NUDGE_OF_RANGE: f64 = 0.01;
const MARGIN_R_END: f64 = 0.007;

/// The first player is tuned. The others have every parameter at its minimum, at its maximum, and nudged. They never
/// play, but are checked like any player, so that no value in between can be refused in the middle of the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuning {
    pub(super) parameters: Vec<Parameter>,
    /// If the result is a variant file: the variant or file that it extends. Else it is a parameter file.
    extends: Option<String>,
    /// Where the result goes, if not into the run's folder.
    file: Option<PathBuf>,
}

impl Tuning {
    /// Tunes the player's margins that have an effect, or those that `only` names.
    pub fn of_margins(player: &Player, only: &[String], limit: Limit) -> Result<Self> {
        let parent = player.bare_name();
        let parent = parent.context("the new file extends the variant, so put its settings in a variant file first")?;
        let start = player.knobs()?;
        let mut margins = Knob::chosen(only).map_err(anyhow::Error::msg)?;
        margins.retain(|knob| {
            knob.rules.role == Role::Margin && knob.idle_reason_in_games(&start, limit.clock.is_some()).is_none()
        });
        ensure!(!margins.is_empty(), "none of these knobs is a margin that has an effect in {}", player.name);
        let parameters = margins.into_iter().map(|knob| margin(knob, &start)).collect();
        Ok(Self { parameters, extends: Some(parent), file: None })
    }

    /// Tunes the numbers that an outside engine declares as options, or those that `only` names.
    pub fn of_options(player: &Player, only: &[String], patience: Option<Duration>) -> Result<Self> {
        Ok(Self { parameters: declared::parameters(player, only, patience)?, extends: None, file: None })
    }

    pub fn of_file(player: &Player, path: &Path) -> Result<Self> {
        Ok(Self { parameters: parameter_file::read(path, player)?, extends: None, file: None })
    }

    /// The result goes to `file`, or else into the run's folder.
    pub fn written_to(self, file: Option<&Path>) -> Result<Self> {
        Ok(Self { file: file.map(path::absolute).transpose()?, ..self })
    }

    fn usual_name(&self) -> &'static str {
        if self.extends.is_some() { "tuned.toml" } else { "tuned.txt" }
    }

    pub fn setup(&self, player: Player, limit: Limit) -> Result<Setup> {
        let at = |end: fn(&Parameter) -> f64, name: &str| {
            let settings: Vec<_> = self.parameters.iter().map(|parameter| parameter.setting(end(parameter))).collect();
            let changed = player.with(&settings).with_context(|| format!("the parameters' {name}"))?;
            anyhow::Ok(Player { name: format!("{} at the parameters' {name}", player.name), ..changed })
        };
        let lowest = at(|parameter| parameter.min, "minimum")?;
        let highest = at(|parameter| parameter.max, "maximum")?;
        // The ends of a range may be whole where the values between are not.
        let nudged = at(|parameter| parameter.clamp(parameter.start + parameter.c_end / 3.0), "nudged values")?;
        let pairing = Pairing::new("nudged one way, against nudged the other", 0, 0, limit);
        let setup = Setup::new(vec![player, lowest, highest, nudged], vec![pairing], Length::Games(USUAL_GAMES));
        Ok(Setup { stopping: Stopping::InSteps, ..setup })
    }

    pub fn fits(&self, plan: &Plan) -> bool {
        let is_sound = |parameter: &Parameter| parameter.min <= parameter.max && parameter.c_end >= 0.0;
        plan.pairings.len() == 1 && plan.shard.of == 1 && self.parameters.iter().all(is_sound)
    }

    fn replay(&self, standings: &Standings) -> Spsa {
        let mut spsa = Spsa::new(standings.plan.clone(), self.parameters.clone());
        spsa.catch_up(&standings.results);
        spsa
    }

    pub fn save(&self, standings: &Standings, folder: &Path) -> Result<()> {
        let file = &self.file.clone().unwrap_or(folder.join(self.usual_name()));
        let spsa = self.replay(standings);
        let text = |waypoint, file: &Path| self.text(waypoint, standings.plan.pairings[0].limit, file);
        let output = OutputFile { path: file, run_folder: folder };
        // A run from before there were receipts may have been killed with any earlier values in its file.
        let earlier = spsa.path.iter().filter(|_| !standings.is_complete()).flat_map(|waypoint| text(waypoint, file));
        let values = text(spsa.latest(), file)?;
        if output.is_edited(&values, earlier) {
            let spare = folder.join(format!("unedited-{}", self.usual_name()));
            output.write_beside(&spare, &text(spsa.latest(), &path::absolute(&spare)?)?)
        } else {
            output.write(&values)
        }
    }

    /// What `file` holds at that point of the run.
    fn text(&self, latest: &Waypoint, limit: Limit, file: &Path) -> Result<String> {
        let Some(parent) = &self.extends else {
            return Ok(parameter_file::write(&self.parameters, &latest.values));
        };
        let mut knobs = Knobs::BASE;
        let mut margins = Vec::new();
        for (parameter, value) in self.parameters.iter().zip(&latest.values) {
            if retired(&parameter.key).is_some() {
                continue;
            }
            let knob = Knob::named(&parameter.key).map_err(anyhow::Error::msg)?;
            (knob.set)(&mut knobs, knob.parse(&parameter.setting(*value).value).map_err(anyhow::Error::msg)?);
            margins.push(knob);
        }
        let description = format!("Margins tuned in {} games at {limit}", 2 * latest.pairs);
        let heading = format!("description = {}\nextends = {}\n", json!(description), json!(beside(parent, file)));
        Ok(heading + &knobs_toml(margins, &knobs))
    }

    pub fn findings(&self, standings: &Standings) -> Tuned {
        let spsa = self.replay(standings);
        let mut parameters = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let shown = |value: f64| if parameter.is_integer { json!(value.round() as i64) } else { json!(value) };
            parameters.push(TunedValue {
                name: parameter.name.clone(),
                start: shown(parameter.start),
                value: shown(spsa.latest().values[index]),
                path: spsa.path.iter().map(|waypoint| (2.0 * waypoint.pairs as f64, waypoint.values[index])).collect(),
            });
        }
        let margins = parameters.iter().map(|found| (found.name.clone(), found.value.clone())).collect();
        let place = match &self.file {
            Some(file) => file.display().to_string(),
            None => format!("{} in the run's folder", self.usual_name()),
        };
        let values = self.parameters.iter().zip(&spsa.latest().values);
        let settings: Vec<_> = values.map(|(parameter, &value)| parameter.setting(value)).collect();
        let confirm = confirmation::command(&standings.plan, &settings);
        Tuned { games: 2 * standings.results.outcomes.len(), margins, parameters, place, confirm }
    }
}

pub fn margin(knob: &Knob, knobs: &Knobs) -> Parameter {
    let start = f64::from((knob.get)(knobs));
    let (min, max) = (f64::from(knob.rules.range.0), f64::from(knob.rules.range.1));
    let c_end = (NUDGE_OF_VALUE * start.abs()).max(NUDGE_OF_RANGE * (max - min)).max(0.5);
    Parameter {
        name: knob.name.into(),
        key: knob.name.into(),
        is_integer: true,
        start,
        min,
        max,
        c_end,
        r_end: MARGIN_R_END,
    }
}

/// How a file names its parent: one in the same folder by its name, so that the two can be moved together.
fn beside(parent: &str, file: &Path) -> String {
    let relative = Path::new(parent).strip_prefix(file.with_file_name(""));
    relative.map_or(parent.into(), |relative| relative.display().to_string())
}

#[derive(Serialize)]
struct TunedValue {
    name: String,
    start: Value,
    value: Value,
    /// Games so far, and the value.
    #[serde(skip)]
    path: Vec<(f64, f64)>,
}

#[derive(Serialize)]
pub struct Tuned {
    games: usize,
    /// The values by name.
    margins: Map<String, Value>,
    parameters: Vec<TunedValue>,
    #[serde(skip)]
    place: String,
    /// The command for a match of the new values against the old.
    confirm: String,
}

impl Findings for Tuned {
    fn render(&self, output: &mut Output) {
        let mut table = Table::new(["Parameter", "Was", "Is"]);
        for TunedValue { name, start, value, path } in &self.parameters {
            table.row([name.clone(), start.to_string(), value.to_string()]);
            output.plot(name, charts::path(path, start.as_f64().as_slice()));
        }
        output.say(format!("After {} games", self.games));
        output.show(table);
        output.say(format!("The values are in {}. `report` plots their paths.", self.place));
        let moved = self.parameters.iter().filter(|found| found.value != found.start).count();
        output.gist.result = Some(format!("{moved} of {} values moved", self.parameters.len()));
        output.last_words = Some(format!("Values also drift by chance, so confirm them:\n{}", self.confirm));
    }
}
