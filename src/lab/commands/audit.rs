//! `audit`: what each quiescence rule does, node by node.

use std::path::PathBuf;

use anyhow::{Error, Result};
use serde::Serialize;
use serde_json::json;

use crate::chess::{Game, Position};
use crate::knobs::{Knob, Knobs, Role};
use crate::lab::analysis::tracer::{Trace, Tracer};
use crate::lab::games::book::Book;
use crate::lab::games::openings::Openings;
use crate::lab::output::{Output, Table, percent};
use crate::lab::player::Player;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;
use crate::random::Random;
use crate::search::trace::{Event, Exit, Skip};
use crate::search::{Bound, Limits, Window};
use crate::variants::EngineSpec;

/// From each opening the variant plays up to this many plies, so that endings are sampled too.
const MOST_PLIES: usize = 100;
const PLAYING_NODES: u64 = 500;
const SEARCH_NODES: u64 = 10_000;
const CALLS_PER_SEARCH: usize = 200;
/// A call that takes more, with the rule or without, is left out.
const MOST_CALL_NODES: u64 = 100_000;
const EXAMPLES: usize = 3;

/// Count how often each quiescence rule fires, the nodes that it saves, and how often it changes the answer.
///
/// It samples the calls of quiescence in real searches, and repeats each with the rule and without, with no table.
/// A rule that the variant has off is tried at its usual value.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab audit chessml --positions 500")]
pub struct Audit {
    /// A variant or a variant file, with any settings.
    #[arg(default_value = "default")]
    variant: String,
    /// How many searches to sample.
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Search this book's positions [default: positions from the variant's own games].
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Decides the sample.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

struct Rule {
    name: &'static str,
    knob: &'static str,
    /// Whether an event, at a node with this position, is the rule at work.
    fires: fn(&Event, &Position) -> bool,
}

const RULES: [Rule; 4] = [
    Rule {
        name: "SEE skip",
        knob: "quiescence.see",
        fires: |event, _| matches!(event, Event::Skip(_, Skip::LosingCapture)),
    },
    Rule {
        name: "delta prune",
        knob: "quiescence.delta_pruning",
        fires: |event, _| matches!(event, Event::Skip(_, Skip::Delta(_))),
    },
    Rule {
        name: "depth limit",
        knob: "quiescence.depth_limit",
        fires: |event, _| matches!(event, Event::Leave(_, Exit::DepthLimit)),
    },
    Rule {
        name: "quiet checks",
        knob: "quiescence.check_plies",
        fires: |event, position| matches!(event, Event::Try(mv) if !position.in_check() && !position.is_noisy(*mv)),
    },
];

#[derive(Default, Serialize)]
struct Findings {
    rule: &'static str,
    setting: String,
    on: bool,
    calls: u64,
    calls_too_large: u64,
    fires: u64,
    calls_with_fires: u64,
    nodes_with: u64,
    nodes_without: u64,
    nodes_saved: i64,
    /// Calls whose result fell otherwise against the window than it does without the rule.
    wrong: u64,
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    /// The search that it comes from.
    #[serde(skip)]
    search: usize,
    fen: String,
    alpha: i32,
    beta: i32,
    score_with: i32,
    score_without: i32,
}

impl Audit {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let player = Player::parse(&self.variant)?;
        let (engine_spec, book) = (player.engine_spec()?, self.book.as_deref().map(Book::read).transpose()?);
        let positions = book.as_ref().map_or(usize::MAX, |book| book.len()).min(self.positions as usize);
        let mut trials: Vec<_> = RULES.iter().map(|rule| Trial::new(rule, &engine_spec)).collect::<Result<_>>()?;
        let (mut engine, mut tracer, mut random) =
            (player.engine()?, Tracer::new(&engine_spec)?, Random::new(self.seed));
        let mut meter = Meter::new("positions", 0, positions as u64);
        for (search, opening) in Openings::new(book.as_ref(), self.seed)?.take(positions).enumerate() {
            let mut game = Game::new(opening);
            for _ in 0..if book.is_some() { 0 } else { random.below(MOST_PLIES) } {
                let Some(mv) = engine.think(&game, &Limits::nodes(PLAYING_NODES)).best_move() else { break };
                game.play(mv);
            }
            let mut calls = tracer.horizon(game.position(), SEARCH_NODES);
            random.shuffle(&mut calls);
            for (position, window) in calls.iter().take(CALLS_PER_SEARCH) {
                trials.iter_mut().for_each(|trial| trial.examine(position, *window, search));
                pool.check_interrupt()?;
            }
            meter.advance(1, String::new);
        }
        Ok(summarize(&player.name, &trials.into_iter().map(|trial| trial.findings).collect::<Vec<_>>()))
    }
}

struct Trial {
    rule: &'static Rule,
    with: Tracer,
    without: Tracer,
    findings: Findings,
}

impl Trial {
    fn new(rule: &'static Rule, engine_spec: &EngineSpec) -> Result<Self> {
        let knob = Knob::named(rule.knob).map_err(Error::msg)?;
        let on = knob.is_on(&engine_spec.knobs);
        let value = match knob.rules.role {
            Role::Technique { on: usual } if !on => usual,
            _ => (knob.get)(&engine_spec.knobs),
        };
        let tracer = |raw| {
            let mut engine_spec = engine_spec.clone();
            (knob.set)(&mut engine_spec.knobs, raw);
            engine_spec.knobs.quiescence.table = false;
            Tracer::new(&engine_spec)
        };
        let setting = format!("{}={}", knob.key(), knob.text(value));
        let findings = Findings { rule: rule.name, setting, on, ..Findings::default() };
        Ok(Self { rule, with: tracer(value)?, without: tracer((knob.get)(&Knobs::BASE))?, findings })
    }

    fn examine(&mut self, position: &Position, window: Window, search: usize) {
        let [with, without] =
            [&mut self.with, &mut self.without].map(|tracer| tracer.quiesce(position, window, MOST_CALL_NODES));
        let (fires, findings) = (self.count_fires(&with), &mut self.findings);
        let Some((score_with, score_without)) = with.score.zip(without.score) else {
            findings.calls_too_large += 1;
            return;
        };
        findings.calls += 1;
        findings.fires += fires;
        findings.calls_with_fires += u64::from(fires > 0);
        findings.nodes_with += with.nodes;
        findings.nodes_without += without.nodes;
        findings.nodes_saved += without.nodes as i64 - with.nodes as i64;

        let bound = window.bound_of(score_with);
        if bound != window.bound_of(score_without) || (bound == Bound::Exact && score_with != score_without) {
            findings.wrong += 1;
            let [alpha, beta, score_with, score_without] =
                [window.alpha, window.beta, score_with, score_without].map(|score| score.centipawns());
            // One search's mistakes are much alike, and the worst teach the most.
            if findings.examples.iter().all(|example| example.search != search) {
                findings.examples.push(Example {
                    search,
                    fen: position.to_string(),
                    alpha,
                    beta,
                    score_with,
                    score_without,
                });
                findings.examples.sort_by_key(|example| -(example.score_with - example.score_without).abs());
                findings.examples.truncate(EXAMPLES);
            }
        }
    }

    fn count_fires(&self, trace: &Trace) -> u64 {
        let (mut line, mut fires) = (Vec::<&Position>::new(), 0);
        for event in &trace.events {
            fires += u64::from(line.last().is_some_and(|position| (self.rule.fires)(event, position)));
            match event {
                Event::Enter { position, .. } => line.push(position),
                Event::Leave(..) => drop(line.pop()),
                _ => {}
            }
        }
        fires
    }
}

fn summarize(variant: &str, rules: &[Findings]) -> Output {
    let mut table =
        Table::new(["Rule", "Setting", "Calls", "Fires", "In calls", "Nodes saved", "Wrong", "Of calls with fires"]);
    let mut examples = Table::new(["Rule", "Window", "With", "Without", "Example"]);
    for found in rules {
        table.row([
            found.rule.into(),
            format!("{}{}", found.setting, if found.on { "" } else { " (tried; off)" }),
            found.calls.to_string(),
            found.fires.to_string(),
            percent(found.calls_with_fires as f64 / found.calls as f64),
            format!("{} ({})", found.nodes_saved, percent(found.nodes_saved as f64 / found.nodes_without as f64)),
            found.wrong.to_string(),
            percent(found.wrong as f64 / found.calls_with_fires as f64),
        ]);
        for Example { fen, alpha, beta, score_with, score_without, .. } in &found.examples {
            let window = format!("{alpha}..{beta}");
            examples.row([found.rule.into(), window, score_with.to_string(), score_without.to_string(), fen.clone()]);
        }
    }
    let mut output = Output { json: json!({"variant": variant, "rules": rules}), ..Output::default() };
    [table, examples].into_iter().filter(|table| !table.rows.is_empty()).for_each(|table| output.show(table));
    output.say("A call is wrong when its result falls otherwise against the window than without the rule.");
    output.say("Scores are in centipawns for the side to move; beyond 30000 they are mates.");
    output.say(
        "Quiet checks search more, so they save a negative count, and there it is the search without them that errs.",
    );
    output
}
