//! `scale`: does a difference grow, hold or fade with the size of the search, and is it worth its cost?

use anyhow::Result;
use serde::Serialize;

use super::Trajectory;
use super::contrasts::{Contrasts, Row, render_widening};
use super::estimates::Estimates;
use super::setup::{Contrast, Design, Length, Setup, Stopping};
use crate::lab::output::{Findings, Output, Table};
use crate::lab::players::Player;
use crate::lab::players::limit::Limit;
use crate::lab::runs::Standings;
use crate::lab::stats::interval;

const USUAL_GAMES: u64 = 400;

/// The second player is the base: it is the one whose nodes are doubled.
pub fn setup([first, second]: [Player; 2], limits: &[Limit]) -> Result<Setup> {
    let contrast = Contrast { label: format!("{} against {}", first.name, second.name), first: 1, second: 0 };
    let setup =
        Setup::of_contrasts(vec![second, first], &[contrast], limits, Design::Apart, Length::Games(USUAL_GAMES));
    Setup { stopping: Stopping::Together, ..setup }.weighed_at(limits)
}

#[derive(Serialize)]
pub struct Scaling {
    levels: Vec<Row>,
    trend: Option<Trajectory>,
    #[serde(skip)]
    contrasts: Contrasts,
}

pub fn findings(standings: &Standings, estimates: &Estimates) -> Scaling {
    let contrasts = Contrasts::new(standings, estimates, ["stronger", "weaker"]);
    Scaling { levels: contrasts.rows.clone(), trend: contrasts.trends.first().cloned(), contrasts }
}

impl Findings for Scaling {
    fn render(&self, output: &mut Output) {
        let weighing = ["Elo for twice the nodes", "Worth in nodes", "Cost in time", "Elo after the cost"];
        let mut table = Table::new(["Nodes", "Elo", "Games"].into_iter().chain(weighing));
        let mut verdicts = Vec::new();
        for level in &self.levels {
            let (Some(nodes), Some(worth)) = (level.nodes, &level.worth) else { continue };
            table.row([
                nodes.to_string(),
                level.figures.elo_text(),
                level.figures.tally.games.to_string(),
                interval(worth.elo_per_doubling, worth.elo_per_doubling_error),
                worth.worth_text(),
                worth.cost_text(),
                worth.net_text(),
            ]);
            verdicts.push(format!("At {nodes} nodes: {}.", worth.sentence()));
        }
        output.say(self.levels.first().map_or("", |level| &level.label));
        output.show(table);
        output.say(verdicts.join("\n"));
        if let Some(trend) = &self.trend {
            let course = match trend.trend {
                "cannot tell" => "These games cannot tell whether the difference grows, holds or fades".into(),
                word => format!("The difference {word} with size"),
            };
            output.say(format!("{course}: it changes by {} Elo as the size doubles.", trend.slope_text()));
        }
        render_widening(self.levels.len(), output);
        self.contrasts.plot(output);
    }
}
