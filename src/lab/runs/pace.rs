//! The speeds at which time is turned into nodes, from one round to the next.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Plan, Results, ScheduledPair, Speeds};
use crate::lab::stats::Measure;

/// The speeds are measured again whenever the pairs have grown by this share.
const PAIRS_PER_LOOK: u64 = 16;
const MOST_NPS: u64 = 1 << 40;

/// Nodes a second, by player.
pub type Charges = BTreeMap<usize, u64>;

/// It follows the measured speeds, but only where they are clearly other than those in use. So players that are as fast
/// as each other get the same nodes, and a few changes say all that a run was played with.
pub struct Pace {
    /// By player.
    nps: Vec<u64>,
    round: Option<u64>,
    next_look: u64,
}

impl Pace {
    pub fn new(plan: &Plan) -> Self {
        Self { nps: (0..plan.players.len()).map(|player| plan.nps(player)).collect(), round: None, next_look: 0 }
    }

    /// What the scheduled pair is played with: the speeds of its players, and of the first player, whose time they get.
    pub fn charges(&mut self, plan: &Plan, scheduled: &ScheduledPair, results: &Results) -> Charges {
        if !scheduled.sides.iter().any(|side| plan.charges_for(side.limit)) {
            return Charges::new();
        }
        let is_new_round = self.round.replace(scheduled.round) != Some(scheduled.round);
        if plan.measures_speeds && is_new_round && results.pairs >= self.next_look {
            self.next_look = results.pairs + results.pairs / PAIRS_PER_LOOK;
            self.follow(plan, &Speeds::of(plan, &results.outcomes));
        }
        let nps = |player: usize| match plan.given_speeds.get(player) {
            Some(given) if !plan.measures_speeds => given.at(scheduled.round),
            _ if plan.may_play_alike(results) => self.nps[0],
            _ => self.nps[player],
        };
        let players = scheduled.sides.iter().flat_map(|side| side.changes.iter().chain([&side.player]));
        players.chain([&0]).map(|&player| (player, nps(player))).collect()
    }

    /// Goes on from a pair of the log.
    pub fn recall(&mut self, round: u64, charges: &Charges) {
        self.round = Some(round);
        for (&player, &nps) in charges {
            if let Some(known) = self.nps.get_mut(player) {
                *known = nps.clamp(1, MOST_NPS);
            }
        }
    }

    fn follow(&mut self, plan: &Plan, speeds: &Speeds) {
        for link in speeds.links(plan) {
            let reference = self.nps[link.reference] as f64;
            let in_use = (self.nps[link.player] as f64 / reference).log2();
            if (link.lead.value - in_use).abs() > link.lead.error {
                self.nps[link.player] = nps_at(reference, link.lead);
            }
        }
    }
}

/// The speed that leads `reference` by so many doublings, or the reference itself if the lead may be none.
pub fn nps_at(reference: f64, lead: Measure) -> u64 {
    let doublings = if lead.value.abs() > lead.error { lead.value } else { 0.0 };
    ((reference * doublings.exp2()).round() as u64).clamp(1, MOST_NPS)
}

/// One player's nodes a second all through a run: `900000`, or `900000/850000@12` for a change at the twelfth opening.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpeedHistory {
    /// Each speed, after the round from which it holds.
    steps: Vec<(u64, u64)>,
}

impl SpeedHistory {
    pub fn at(&self, round: u64) -> u64 {
        let in_force = self.steps.iter().take_while(|&&(from, _)| from <= round).last();
        in_force.or(self.steps.first()).map_or(1, |&(_, nps)| nps.max(1))
    }

    /// A round that is not past the last change is ignored.
    pub fn note(&mut self, round: u64, nps: u64) {
        match self.steps.last() {
            None => self.steps.push((0, nps)),
            Some(&(from, latest)) if latest != nps && from < round => self.steps.push((round, nps)),
            Some(_) => {}
        }
    }

    pub fn changes(&self) -> usize {
        self.steps.len().saturating_sub(1)
    }
}

impl FromStr for SpeedHistory {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let step = |(place, text): (usize, &str)| {
            let (nps, opening) = if place == 0 { (text, "1") } else { text.split_once('@')? };
            let nps = nps.trim().parse().ok().filter(|nps| (1..=MOST_NPS).contains(nps))?;
            Some((opening.trim().parse::<u64>().ok()?.checked_sub(1)?, nps))
        };
        let steps: Option<Vec<_>> = text.split('/').enumerate().map(step).collect();
        let steps = steps.filter(|steps| steps.is_sorted_by(|earlier, later| earlier.0 < later.0));
        steps.map(|steps| Self { steps }).ok_or("a speed is in nodes a second, as 900000 or 900000/850000@12")
    }
}

impl fmt::Display for SpeedHistory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.at(0))?;
        self.steps.iter().skip(1).try_for_each(|(round, nps)| write!(f, "/{nps}@{}", round.saturating_add(1)))
    }
}

#[test]
fn a_history_of_speeds_reads_as_it_is_written() {
    let history: SpeedHistory = "900/850@12/870@40".parse().unwrap();
    assert_eq!([0, 10, 11, 38, 39].map(|round| history.at(round)), [900, 900, 850, 850, 870]);
    assert_eq!(history.to_string(), "900/850@12/870@40");
    for bad in ["", "0", "900@3", "900/850", "900/850@1", "900/850@9/800@9", "fast"] {
        assert!(bad.parse::<SpeedHistory>().is_err(), "{bad}");
    }
}
