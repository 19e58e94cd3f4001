//! Trying an outside engine before a run: can it play at all, and does it keep to its limit?

use std::time::Duration;

use anyhow::{Result, bail};

use super::limit::{Limit, TimeControl};
use super::outside::Outside;
use super::{Answer, Fault, Turn};
use crate::chess::{Game, Position, Rules};
use crate::lab::system::processor_time;
use crate::search::Control;

/// Level and quiet, with many moves, so that no engine has a reason to stop early; and in no opening book.
const POSITIONS: [&str; 2] = [
    "r2q1rk1/1pp1bppp/p1np1n2/4p3/P3P1b1/2NP1N1P/1PP1BPP1/R1BQ1RK1 b - - 0 9",
    "2r2rk1/pb1nqppp/1p2pn2/3p4/3P4/PP1BPN2/1B2QPPP/2R2RK1 w - - 3 16",
];
/// A trial keeps within these, so that it is quick.
const MOST_NODES: u64 = 100_000;
const MOST_DEPTH: u32 = 9;
const MOST_MOVE_TIME_MS: u32 = 150;
const MOST_CLOCK_MS: u32 = 1500;
/// An engine may look at its limits only so often.
const NODES_SLACK: u64 = 4096;
const TIME_SLACK: Duration = Duration::from_millis(30);
/// The trial of a node limit grows by this factor, at most so often, until it lasts long enough to be timed.
const GROWTH: u64 = 4;
const MOST_GROWTHS: usize = 5;
const LONG_ENOUGH: Duration = Duration::from_millis(40);
/// An engine that has a core for less than this share of the time that it could have is waiting for something else.
const LEAST_WORKING_SHARE: f64 = 0.2;

/// Fails, saying what the engine does, unless a node limit sets how long it works on this machine's processor.
pub fn check_that_nodes_are_time(engine: &mut Outside, nodes: u64, control: &Control) -> Result<(), String> {
    let mut nodes = nodes.min(MOST_NODES);
    let mut times = search_to_limit(engine, nodes, control)?;
    for _ in 0..MOST_GROWTHS {
        if times.elapsed >= LONG_ENOUGH {
            break;
        }
        nodes *= GROWTH;
        times = search_to_limit(engine, nodes, control)?;
    }
    // One stall of the machine can make any engine seem idle.
    if times.is_idle() && search_to_limit(engine, nodes, control)?.is_idle() {
        return Err("does its searching elsewhere than in its own processes".into());
    }
    Ok(())
}

struct Times {
    elapsed: Duration,
    worked: Duration,
}

impl Times {
    fn is_idle(&self) -> bool {
        let share = self.worked.div_duration_f64(self.elapsed);
        self.elapsed >= LONG_ENOUGH / 2
            && share < LEAST_WORKING_SHARE
            && share < LEAST_WORKING_SHARE * processor_time::available_share()
    }
}

/// An engine that does not answer is not asked again, since each wait is long.
fn search_to_limit(engine: &mut Outside, nodes: u64, control: &Control) -> Result<Times, String> {
    let limit = Limit::nodes(nodes);
    let mut complaint = String::new();
    for fen in POSITIONS {
        let game = Game::new(Position::from_fen(fen, Rules::Standard).map_err(|error| error.to_string())?);
        let search = engine.new_game(Rules::Standard, control).and_then(|()| {
            let before = engine.processor_time();
            let answer = engine.think(&Turn::first(&game, limit), control, &mut |_| {})?;
            Ok((answer, engine.processor_time().saturating_sub(before)))
        });
        complaint = match search {
            Ok((answer, worked)) => match straying(limit, &answer) {
                Some(reach) => reach.complaint(),
                None => return Ok(Times { elapsed: answer.elapsed, worked }),
            },
            Err(Fault::Hang) => return Err(format!("does not keep to a node limit: in a trial it {}", Fault::Hang)),
            Err(fault) => format!("does not keep to a node limit: in a trial it {fault}"),
        };
    }
    Err(complaint)
}

/// How the engine strays from the limit, if it does so in every trial. Fails if it makes no move in any.
pub fn try_out(engine: &mut Outside, limit: Limit, control: &Control) -> Result<Option<String>> {
    let limit = shortened(limit);
    let mut stray = None;
    let mut last_fault = Fault::Hang;
    for fen in POSITIONS {
        let game = Game::new(Position::from_fen(fen, Rules::Standard)?);
        let turn = Turn::first(&game, limit);
        match engine.new_game(Rules::Standard, control).and_then(|()| engine.think(&turn, control, &mut |_| {})) {
            Ok(answer) => match straying(limit, &answer) {
                None => return Ok(None),
                Some(reach) => stray = Some(format!("{}. Use {} instead", reach.complaint(), reach.instead)),
            },
            Err(fault) => last_fault = fault,
        }
    }
    if stray.is_none() {
        let advice = match last_fault {
            Fault::Hang if limit.is_timed() => "; if it ignores the time, use --nodes or --depth",
            Fault::Hang => "; if it ignores that limit use --tc, and if it is only slow give it more --patience",
            _ => "",
        };
        bail!("it cannot play: at {limit} it {last_fault} in every trial{}{advice}", engine.last_words());
    }
    Ok(stray)
}

fn shortened(limit: Limit) -> Limit {
    let short_clock = |control: TimeControl| TimeControl {
        base_ms: control.base_ms.max(control.increment_ms).min(MOST_CLOCK_MS),
        increment_ms: control.increment_ms.min(MOST_CLOCK_MS / 100),
        moves: control.moves.filter(|moves| moves.get() >= 20),
    };
    Limit {
        nodes: limit.nodes.map(|nodes| nodes.min(MOST_NODES)),
        depth: limit.depth.map(|depth| depth.min(MOST_DEPTH)),
        move_time_ms: limit.move_time_ms.map(|time| time.min(MOST_MOVE_TIME_MS)),
        clock: limit.clock.map(short_clock),
        ..Limit::NONE
    }
}

/// How far a search went toward one of its limits.
struct Reach {
    kind: &'static str,
    went: String,
    is_short: bool,
    is_over: bool,
    instead: &'static str,
}

impl Reach {
    fn complaint(&self) -> String {
        format!("does not keep to its {}: in a trial {}", self.kind, self.went)
    }
}

/// A search strays if it passes any of its limits, or stops far short of them all.
fn straying(limit: Limit, answer: &Answer) -> Option<Reach> {
    let spent = format!("{} ms", answer.elapsed.as_millis());
    let reaches = [
        limit.nodes.map(|nodes| Reach {
            kind: "node limit",
            went: format!("it reported {} nodes of {nodes}", answer.nodes),
            is_short: answer.nodes < nodes.div_ceil(4),
            is_over: answer.nodes > 2 * nodes + NODES_SLACK,
            instead: "--tc or --depth",
        }),
        limit.depth.map(|depth| Reach {
            kind: "depth limit",
            went: format!("it reported depth {} of {depth}", answer.depth),
            is_short: answer.depth < depth,
            is_over: answer.depth > depth,
            instead: "--tc or --nodes",
        }),
        limit.move_time().map(|time| Reach {
            kind: "move time",
            went: format!("it took {spent} of {}", time.as_millis()),
            is_short: answer.elapsed < time / 4,
            is_over: answer.elapsed > time * 3 / 2 + TIME_SLACK,
            instead: "--tc or --nodes",
        }),
        limit.clock.map(|control| Reach {
            kind: "clock",
            went: format!("it took {spent} with {} on its clock", control.first_clock().as_millis()),
            is_short: answer.elapsed < control.base() / 500,
            is_over: answer.elapsed > control.first_clock(),
            instead: "a longer --tc, --nodes or --depth",
        }),
    ];
    let reaches: Vec<Reach> = reaches.into_iter().flatten().collect();
    let are_all_short = reaches.iter().all(|reach| reach.is_short);
    reaches.into_iter().find(|reach| reach.is_over || are_all_short)
}
