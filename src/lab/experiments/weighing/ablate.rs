//! `ablate`: what is each technique worth?

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::rows::{Row, Rows};
use super::table::unplayed_table;
use super::{Change, Unplayed, Weighing};
use crate::lab::experiments::estimates::Estimates;
use crate::lab::output::{Findings, Output};
use crate::lab::players::{Setting, Technique};
use crate::lab::runs::Standings;

/// In each pairing the first player has the technique. The first player of all is the base.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ablation {
    pub unplayed: Vec<Unplayed>,
}

/// Which techniques to switch.
pub struct Choice<'a> {
    /// Settings that each switch one. With none, the base is asked for its techniques.
    pub switches: &'a [String],
    /// Their names, or sections of knobs; with none, all.
    pub only: &'a [String],
    pub must_be_on: bool,
}

pub fn add_changes(weighing: &mut Weighing, choice: Choice) -> Result<Ablation> {
    let base = &weighing.base;
    let listed = |text: &String| Ok(base.technique_of(Setting::parse(text)?, weighing.limit()));
    let mut techniques: Vec<Technique> = match choice.switches {
        [] => base.techniques(choice.only, weighing.limit())?,
        switches => switches.iter().map(listed).collect::<Result<_>>()?,
    };
    techniques.retain(|technique| technique.is_on || !choice.must_be_on);
    ensure!(!techniques.is_empty(), "{} has none of these techniques on, and --present leaves out the rest", base.name);
    for Technique { label, is_on, switch } in techniques {
        ensure!(weighing.changes.iter().all(|earlier| earlier.label != label), "{label} is switched twice");
        match switch {
            Ok(setting) => weighing.changes.push(Change { label, player: base.with(&[setting])?, is_removal: is_on }),
            Err(reason) => weighing.unplayed.push(Unplayed { label, reason }),
        }
    }
    Ok(Ablation { unplayed: weighing.unplayed.clone() })
}

#[derive(Serialize)]
struct Ranked {
    technique: String,
    on: bool,
    #[serde(flatten)]
    row: Row,
}

#[derive(Serialize)]
pub struct Ranking {
    techniques: Vec<Ranked>,
    unplayed: Vec<Unplayed>,
    #[serde(flatten)]
    rows: Rows,
}

impl Ablation {
    pub fn findings(&self, standings: &Standings, estimates: &Estimates) -> Ranking {
        let rows = Rows::of(standings, estimates).ranked();
        let ranked = |row: &Row| Ranked { technique: row.label.clone(), on: row.is_removal, row: row.clone() };
        Ranking { techniques: rows.all.iter().map(ranked).collect(), unplayed: self.unplayed.clone(), rows }
    }
}

impl Findings for Ranking {
    fn render(&self, output: &mut Output) {
        let lead = |row: &Row| vec![row.label.clone(), if row.is_removal { "on" } else { "off" }.into()];
        output.say(format!("What each technique is worth in {}: with it, against without it", self.rows.base));
        output.show(self.rows.table_with(&["Change", "Is"], lead));
        output.show(unplayed_table(&self.unplayed));
        self.rows.render_notes(output);
    }
}
