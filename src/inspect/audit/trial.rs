//! Repeating calls with one rule and without it.

use std::cmp::Reverse;

use anyhow::{Error, Result};
use serde::Serialize;

use super::rules::Rule;
use crate::chess::Position;
use crate::inspect::explain::{DEFAULT_NODES, MOST_NODES, window_argument};
use crate::inspect::tracer::Tracer;
use crate::knobs::{Knob, Knobs, Role};
use crate::lab::output::lab_line;
use crate::lab::players::{Player, Setting};
use crate::search::{Bound, Window};

const EXAMPLES: usize = 3;

pub struct Call {
    pub position: Position,
    pub window: Window,
    /// The number of the search that made it.
    pub search: usize,
}

#[derive(Default, Serialize)]
pub struct Findings {
    pub rule: &'static str,
    pub setting: String,
    /// Whether the player has the rule.
    pub on: bool,
    pub calls: u64,
    /// Left out, since they take more nodes than `explain` could show.
    pub calls_too_large: u64,
    pub fires: u64,
    pub calls_with_fires: u64,
    pub nodes_with: u64,
    pub nodes_without: u64,
    pub nodes_saved: i64,
    /// Calls whose result fell otherwise against the window than it does without the rule.
    pub wrong: u64,
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
pub struct Example {
    #[serde(skip)]
    search: usize,
    pub fen: String,
    pub alpha: i32,
    pub beta: i32,
    pub score_with: i32,
    pub score_without: i32,
    /// The command that shows both trees.
    pub explain: String,
}

pub struct Trial {
    rule: &'static Rule,
    with: Side,
    without: Side,
    pub findings: Findings,
}

struct Side {
    /// As `explain` takes it.
    player: String,
    tracer: Tracer,
}

impl Side {
    /// Without the table, a call's result depends on nothing but its position and window.
    fn new(name: &str, player: &Player, knob: &Knob, raw: i32) -> Result<Self> {
        let changed = player.with(&[Setting::parse("quiescence.table=false")?, Setting::of_knob(knob, raw)])?;
        Ok(Self { tracer: Tracer::new(&changed.engine_spec()?)?, player: format!("{},name={name}", changed.spec) })
    }
}

impl Trial {
    pub fn new(rule: &'static Rule, player: &Player) -> Result<Self> {
        let knob = Knob::named(rule.knob).map_err(Error::msg)?;
        let knobs = player.knobs()?;
        let on = knob.is_on(&knobs);
        let value = match knob.rules.role {
            Role::Technique { on: usual } if !on => usual,
            _ => (knob.get)(&knobs),
        };
        let setting = format!("{}={}", knob.key(), knob.text(value));
        Ok(Self {
            rule,
            with: Side::new("with", player, knob, value)?,
            without: Side::new("without", player, knob, (knob.get)(&Knobs::BASE))?,
            findings: Findings { rule: rule.name, setting, on, ..Findings::default() },
        })
    }

    pub fn examine(&mut self, call: &Call) -> Result<()> {
        let with = self.with.tracer.quiesce(&call.position, call.window, MOST_NODES);
        let without = self.without.tracer.quiesce(&call.position, call.window, MOST_NODES);
        let findings = &mut self.findings;
        let Some((score_with, score_without)) = with.score.zip(without.score) else {
            findings.calls_too_large += 1;
            return Ok(());
        };
        let fires = self.rule.count_fires(&with.events);
        findings.calls += 1;
        findings.fires += fires;
        findings.calls_with_fires += u64::from(fires > 0);
        findings.nodes_with += with.nodes;
        findings.nodes_without += without.nodes;
        findings.nodes_saved += without.nodes as i64 - with.nodes as i64;

        let bound = call.window.bound_of(score_with);
        if bound != call.window.bound_of(score_without) || (bound == Bound::Exact && score_with != score_without) {
            findings.wrong += 1;
            self.offer_example(Example {
                search: call.search,
                fen: call.position.to_string(),
                alpha: call.window.alpha.centipawns(),
                beta: call.window.beta.centipawns(),
                score_with: score_with.centipawns(),
                score_without: score_without.centipawns(),
                explain: self.explain_command(call, with.nodes.max(without.nodes)),
            });
        }
        Ok(())
    }

    /// One search's mistakes are much alike, and the worst teach the most.
    fn offer_example(&mut self, example: Example) {
        let examples = &mut self.findings.examples;
        if examples.iter().all(|other| other.search != example.search) {
            examples.push(example);
            examples.sort_by_key(|example| Reverse(example.score_with.abs_diff(example.score_without)));
            examples.truncate(EXAMPLES);
        }
    }

    fn explain_command(&self, call: &Call, nodes: u64) -> String {
        let fen = call.position.to_string();
        let explain = lab_line(["explain", &fen, &self.with.player, &self.without.player]);
        let more_nodes = if nodes < DEFAULT_NODES { String::new() } else { format!(" --nodes {MOST_NODES}") };
        format!("{explain} --window {}{more_nodes}", window_argument(call.window))
    }
}
