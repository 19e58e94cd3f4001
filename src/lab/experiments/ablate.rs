//! `ablate`: what is each technique worth?

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::contrasts::{Contrasts, Row};
use super::estimates::Estimates;
use super::setup::{Contrast, Design, Length, Setup, Unplayed, choose_knobs, why_idle};
use super::summary::unplayed_table;
use crate::knobs::{Knobs, Role};
use crate::lab::output::{Findings, Output};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Player, Setting};
use crate::lab::runs::Standings;

/// The half-width in Elo that a technique is played to, unless it is clear before.
const USUAL_ERROR: f64 = 15.0;

/// In each pairing the first player has the technique. The first player of all is the variant itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ablation {
    pub unplayed: Vec<Unplayed>,
}

/// Which techniques to switch.
pub struct Choice<'a> {
    /// Knobs or sections; with none, all.
    pub only: &'a [String],
    pub must_be_on: bool,
}

pub fn setup(base: Player, choice: Choice, limits: &[Limit], design: Design) -> Result<(Setup, Ablation)> {
    let knobs = base.knobs()?;
    let limit = base.limit.unwrap_or(limits[0]);
    let mut players = vec![base];
    let mut contrasts = Vec::new();
    let mut unplayed = Vec::new();
    for knob in choose_knobs(choice.only)?.into_iter().filter(|knob| !choice.must_be_on || knob.is_on(&knobs)) {
        let Role::Technique { on } = knob.rules.role else {
            if choice.only.iter().any(|name| name == knob.name) {
                let reason =
                    knob.idle_reason(&knobs).unwrap_or("a margin, not a technique; `sweep` measures it".into());
                unplayed.push(Unplayed { label: knob.name.into(), reason });
            }
            continue;
        };
        let is_on = knob.is_on(&knobs);
        let label = Setting::of_knob(knob, if is_on { (knob.get)(&knobs) } else { on }).to_string();
        if let Some(reason) = why_idle(knob, &knobs, limit) {
            unplayed.push(Unplayed { label, reason });
            continue;
        }
        let switched = players.len();
        players.push(players[0].with(&[Setting::of_knob(knob, if is_on { (knob.get)(&Knobs::BASE) } else { on })])?);
        let (first, second) = if is_on { (0, switched) } else { (switched, 0) };
        contrasts.push(Contrast { label, first, second });
    }
    ensure!(
        contrasts.len() + unplayed.len() > 0,
        "{} has none of these techniques on, and --present leaves out the rest",
        players[0].name
    );
    let setup = Setup::of_contrasts(players, &contrasts, limits, design, Length::UntilWithin(USUAL_ERROR));
    Ok((if contrasts.is_empty() { setup } else { setup.weighed_if_sizes(limits)? }, Ablation { unplayed }))
}

#[derive(Serialize)]
struct Technique {
    technique: String,
    on: bool,
    #[serde(flatten)]
    row: Row,
}

#[derive(Serialize)]
pub struct Ranking {
    #[serde(skip)]
    variant: String,
    techniques: Vec<Technique>,
    unplayed: Vec<Unplayed>,
    #[serde(flatten)]
    contrasts: Contrasts,
}

impl Ablation {
    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> Ranking {
        let plan = &standings.plan;
        let contrasts = Contrasts::new(standings, estimates, ["gains", "loses"]).ranked();
        let technique = |row: &Row| Technique {
            technique: row.label.clone(),
            on: plan.pairings[row.pairing].first == 0,
            row: row.clone(),
        };
        let techniques = contrasts.rows.iter().map(technique).collect();
        Ranking { variant: plan.players[0].name.clone(), techniques, unplayed: self.unplayed.clone(), contrasts }
    }
}

impl Findings for Ranking {
    fn render(&self, output: &mut Output) {
        let is_on = |row: &Row| self.techniques.iter().any(|found| found.row.pairing == row.pairing && found.on);
        let lead = |row: &Row| vec![row.label.clone(), if is_on(row) { "on" } else { "off" }.into()];
        output.say(format!("What each technique is worth in {}: with it, against without it", self.variant));
        output.show(self.contrasts.table(&["Technique", "Is"], lead));
        output.show(unplayed_table(&self.unplayed));
        self.contrasts.render_rest(output);
    }
}
