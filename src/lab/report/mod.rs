//! A run as documents: HTML, Markdown, CSV and JSON.

mod charts;
mod csv;
mod html;
pub mod markdown;

use std::io::BufRead;

use anyhow::Result;

pub use self::charts::forest_file;
use super::output::{Output, Table};
use super::summary::summarize;
use crate::knobs::{KNOBS, Knobs};
use crate::lab::runner::{LogReader, Plan, Standings};

/// The LLR trace is thinned to between this many points and twice as many.
const TRACE_POINTS: usize = 200;

pub struct Contents {
    pub summary: Output,
    standings: Standings,
    /// Games so far, and the LLR.
    trace: Vec<(f64, f64)>,
}

impl Contents {
    pub fn new(mut log: LogReader<impl BufRead>) -> Result<Self> {
        let (mut standings, mut trace, mut stride) = (Standings::new(log.plan.clone()), vec![(0.0, 0.0)], 1);
        let point = |standings: &Standings| standings.llr().map(|llr| (2.0 * standings.pairs as f64, llr));
        while let Some(pair) = log.next_pair()? {
            standings.add(&pair);
            if standings.pairs % stride == 0 {
                trace.extend(point(&standings));
            }
            if trace.len() > 2 * TRACE_POINTS {
                (trace, stride) = (trace.into_iter().step_by(2).collect(), 2 * stride);
            }
        }
        trace.extend(point(&standings));
        Ok(Self { summary: summarize(&standings), standings, trace })
    }

    /// Names and texts.
    pub fn files(&self) -> [(&'static str, String); 4] {
        [
            ("report.html", html::page(self)),
            ("report.md", markdown::page(self)),
            ("report.csv", csv::table(&self.standings)),
            ("report.json", format!("{:#}\n", self.summary.json)),
        ]
    }

    fn plan(&self) -> &Plan {
        &self.standings.plan
    }

    fn title(&self) -> String {
        format!("standpat-lab {}", self.plan().question.name())
    }

    /// For a POSIX shell. It plays the same games, into a new folder.
    fn command(&self) -> String {
        let (plan, mut words) = (self.plan(), vec!["standpat-lab".to_string()]);
        let mut given = plan.command.iter().filter(|&word| word != "--json");
        while let Some(word) = given.next() {
            let (flag, value) = word.split_once('=').map_or((word.as_str(), None), |(flag, value)| (flag, Some(value)));
            if !["--out", "--shard", "--budget", "--games", "--jobs"].contains(&flag) {
                words.push(shell_quoted(word));
            } else if value.is_none() {
                given.next();
            }
        }
        words.extend(plan.rounds.map(|rounds| format!("--games {}", rounds.saturating_mul(2))));
        words.extend((plan.shard.of > 1).then(|| format!("--shard {}/{}", plan.shard.number, plan.shard.of)));
        words.join(" ")
    }

    /// The first player's knobs are given against all off, and the others' against the first's.
    fn players(&self) -> Table {
        let (players, mut table) = (&self.plan().players, Table::new(["Player", "Identity", "Knobs"]));
        let all_off: Vec<_> = KNOBS.iter().map(|knob| (knob.name, knob.value(&Knobs::BASE))).collect();
        let first = players.iter().find(|player| player.knobs.is_some());
        for player in players {
            let (start, reference) = match first.filter(|first| first.name != player.name) {
                Some(first) => (format!("as {}", first.name), first.knob_values()),
                None => ("all off".into(), all_off.clone()),
            };
            let changed = player.knob_values().into_iter().filter(|setting| !reference.contains(setting));
            let changes: Vec<_> = changed.map(|(name, value)| format!("{name}={value}")).collect();
            let knobs = match player.knobs {
                None => "-".into(),
                Some(_) if changes.is_empty() => start,
                Some(_) => format!("{start}, but {}", changes.join(", ")),
            };
            let hash = |what: &str, hash: &Option<String>| hash.as_ref().map(|hash| format!("{what} {hash:.12}"));
            let facts = [
                player.uci_name.clone(),
                player.bench.map(|nodes| format!("bench {nodes}")),
                player.twin.then(|| "twin".into()),
                hash("network", &player.network_sha256),
                hash("binary", &player.binary_sha256),
                player.cpu.clone(),
            ];
            let options = player.options.iter().map(|(name, value)| format!("{name}={value}"));
            table.row([
                player.name.clone(),
                facts.into_iter().flatten().chain(options).collect::<Vec<_>>().join(", "),
                knobs,
            ]);
        }
        table
    }
}

fn shell_quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
