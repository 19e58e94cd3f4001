//! The rules that are audited, and how to tell that one has acted.

use crate::chess::Position;
use crate::search::trace::{Event, Exit, Skip};

pub struct Rule {
    pub name: &'static str,
    pub knob: &'static str,
    /// Whether an event, at a node with this position, is the rule at work.
    fires: fn(&Event, &Position) -> bool,
}

pub const RULES: [Rule; 4] = [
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

impl Rule {
    pub fn count_fires(&self, events: &[Event]) -> u64 {
        let mut line: Vec<&Position> = Vec::new();
        let mut fires = 0;
        for event in events {
            if line.last().is_some_and(|position| (self.fires)(event, position)) {
                fires += 1;
            }
            match event {
                Event::Enter { position, .. } => line.push(position),
                Event::Leave(..) => _ = line.pop(),
                _ => {}
            }
        }
        fires
    }
}
