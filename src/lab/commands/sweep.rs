//! `sweep`: the values of one knob, or a grid of two.

use anyhow::{Context, Error, Result, ensure};

use super::flags::{RunFlags, USUAL_LIMIT};
use super::launch::{Design, Length, launch};
use super::settings::why_idle;
use crate::knobs::Knob;
use crate::lab::output::Output;
use crate::lab::player::Player;
use crate::lab::runner::{Axis, Pairing, Question, Unplayed};
use crate::lab::summary;
use crate::lab::system::pool::Pool;

const MOST_VALUES: usize = 32;

/// Play each value of a knob against the base. Two knobs give a grid, and whether they interact.
///
/// Without flags it plays 1000 games for each point, at 5000 nodes a move.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab sweep quiescence.see=none,swap quiescence.delta_pruning=false,true --budget 10m"
)]
pub struct Sweep {
    /// A knob and its values.
    #[arg(value_name = "KNOB=A,B,C", required = true, num_args = 1..=2)]
    axes: Vec<String>,
    /// The player whose knobs are changed, and that every point plays.
    #[arg(long, alias = "variant", value_name = "PLAYER", default_value = "default")]
    base: String,
    #[command(flatten)]
    run: RunFlags,
}

type Setting = (&'static Knob, i32);

impl Sweep {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let (base, limit) = (Player::parse(&self.base)?, self.run.limit.or(USUAL_LIMIT)?);
        let axes: Vec<_> = self.axes.iter().map(|text| parse_axis(text)).collect::<Result<_>>()?;
        let base_knobs = base.knobs()?;
        let (mut players, mut pairings, mut unplayed) = (vec![base], Vec::new(), Vec::new());
        for point in grid(&axes)? {
            let player = players[0].with(&point)?;
            let (label, knobs) = (player.name.clone(), player.knobs()?);
            let idle: Option<Vec<_>> =
                knobs.differences(&base_knobs).map(|knob| why_idle(knob, &knobs, limit)).collect();
            match idle {
                Some(reasons) if reasons.is_empty() => {
                    unplayed.push(Unplayed { label, reason: "the base itself".into() })
                }
                Some(reasons) => unplayed.push(Unplayed { label, reason: reasons.join("; ") }),
                None => {
                    pairings.push(Pairing { label, first: players.len(), second: 0, limit });
                    players.push(player);
                }
            }
        }
        if pairings.is_empty() {
            return Ok(summary::nothing_to_play("sweep", &unplayed));
        }
        let describe = |settings: &Vec<Setting>| Axis {
            knob: settings[0].0.name.into(),
            values: settings.iter().map(|(knob, raw)| knob.text(*raw)).collect(),
        };
        let question = Question::Sweep { axes: axes.iter().map(describe).collect(), unplayed };
        launch(Design { players, pairings, length: Length::Games(1000) }, &self.run, pool, |_| Ok(question))
    }
}

/// The result is never empty.
fn parse_axis(text: &str) -> Result<Vec<Setting>> {
    let (name, values) = text.split_once('=').with_context(|| format!("{text:?} is not KNOB=A,B,C"))?;
    let (knob, mut settings) = (Knob::named(name).map_err(Error::msg)?, Vec::<Setting>::new());
    for value in values.split(',') {
        let raw = knob.parse_typed(value).map_err(Error::msg)?;
        ensure!(settings.iter().all(|(_, earlier)| *earlier != raw), "{name} has the value {value} twice");
        ensure!(settings.len() < MOST_VALUES, "a knob may have at most {MOST_VALUES} values");
        settings.push((knob, raw));
    }
    Ok(settings)
}

fn grid(axes: &[Vec<Setting>]) -> Result<Vec<Vec<Setting>>> {
    let [rows, columns] = axes else { return Ok(axes[0].iter().map(|&setting| vec![setting]).collect()) };
    ensure!(rows[0].0.name != columns[0].0.name, "a grid needs two different knobs");
    Ok(rows.iter().flat_map(|&row| columns.iter().map(move |&column| vec![row, column])).collect())
}
