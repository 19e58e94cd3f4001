//! `screen`: which of many small changes are worth a closer look?

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::contrasts::{Contrasts, Row};
use super::estimates::Estimates;
use super::setup::{Contrast, Design, Length, Setup, Stopping, why_idle};
use crate::lab::output::{Findings, Output};
use crate::lab::player::limit::Limit;
use crate::lab::player::{Player, Setting};
use crate::lab::runner::Standings;

const USUAL_GAMES: u64 = 4000;

pub fn setup(base: Player, changes: &[String], limits: &[Limit], design: Design) -> Result<Setup> {
    let limit = base.limit.unwrap_or(limits[0]);
    let mut players = vec![base];
    let mut contrasts = Vec::new();
    let mut settings = Vec::<Setting>::new();
    for text in changes {
        let setting = Setting::parse(text)?;
        let changed = players[0].with(std::slice::from_ref(&setting))?;
        ensure!(changed.settings_from(&players[0]).is_none_or(|list| !list.is_empty()), "the base already has {text}");
        let is_new = settings.iter().all(|earlier| !earlier.has_key_of(&setting));
        ensure!(is_new, "{} is changed twice; `sweep` compares values", setting.key);
        if let Some(knob) = setting.knob()
            && let Some(reason) = why_idle(knob, &players[0].knobs()?, limit)
        {
            bail!(reason);
        }
        contrasts.push(Contrast { label: setting.to_string(), first: players.len(), second: 0 });
        players.push(changed);
        settings.push(setting);
    }
    let mut setup = Setup::of_contrasts(players, &contrasts, limits, design, Length::Games(USUAL_GAMES));
    // With every change in every pair, one that is clear saves no games by leaving.
    if design == Design::Dense {
        setup.stopping = Stopping::Together;
    }
    setup.weighed_if_sizes(limits)
}

#[derive(Serialize)]
struct Change {
    change: String,
    #[serde(flatten)]
    row: Row,
}

#[derive(Serialize)]
pub struct Screening {
    #[serde(skip)]
    base: String,
    changes: Vec<Change>,
    games: usize,
    limit: Limit,
    #[serde(skip)]
    is_dense: bool,
    #[serde(flatten)]
    contrasts: Contrasts,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> Screening {
    let plan = &standings.plan;
    let contrasts = Contrasts::new(standings, estimates, ["gains", "loses"]).ranked();
    Screening {
        base: plan.players[0].name.clone(),
        changes: contrasts.rows.iter().map(|row| Change { change: row.label.clone(), row: row.clone() }).collect(),
        games: 2 * standings.results.outcomes.len(),
        limit: plan.pairings[0].limit,
        is_dense: plan.blocks.iter().flat_map(|block| &block.joints).any(|joint| joint.is_dense),
        contrasts,
    }
}

impl Findings for Screening {
    fn render(&self, output: &mut Output) {
        output.say(format!("Each change to {}, from {} games", self.base, self.games));
        output.show(self.contrasts.table(&["Change"], |row| vec![row.label.clone()]));
        self.contrasts.render_rest(output);
        if self.is_dense {
            output.say(
                "Each figure is an average over the other changes; `--design together` gives it in the base alone.",
            );
        }
        output.say(
            "The best of many changes are partly lucky: confirm those that you take in a match with another seed.",
        );
    }
}
