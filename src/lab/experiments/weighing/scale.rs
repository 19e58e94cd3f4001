//! `scale`: does a difference grow, hold or fade with the size of the search, and is it worth its cost?

use serde::Serialize;

use super::rows::{Row, Rows};
use super::{Change, Trajectory, Weighing};
use crate::lab::experiments::estimates::Estimates;
use crate::lab::output::{Findings, Output};
use crate::lab::players::Player;
use crate::lab::runs::Standings;

pub fn add_change(weighing: &mut Weighing, player: Player) {
    let label = format!("{} against {}", player.name, weighing.base.name);
    weighing.changes.push(Change { label, player, is_removal: false });
    weighing.measures_doubling = true;
}

#[derive(Serialize)]
pub struct Scaling {
    levels: Vec<Row>,
    trend: Option<Trajectory>,
    #[serde(flatten)]
    rows: Rows,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> Scaling {
    let rows = Rows::of(standings, estimates);
    Scaling { levels: rows.all.clone(), trend: rows.trends.first().cloned(), rows }
}

impl Findings for Scaling {
    fn render(&self, output: &mut Output) {
        output.show(self.rows.table());
        self.rows.render_notes(output);
    }
}
