//! The players' speeds, as a run's own games show them.
//!
//! The two sides of a pair search the same kind of position, turn about, so the machine's load cancels. Where an engine
//! lies in memory does not cancel. So the engines are started afresh for each batch of rounds, and the error comes from
//! how the batches differ.

use super::{Outcome, Pairing, Plan};
use crate::lab::analysis::speed::Speed;
use crate::lab::stats::batches::{self, Reading};
use crate::lab::stats::{Measure, Z95};

/// What twice the speed is taken to be worth. `default` gains 262 Elo at 1000 nodes a move, and less in larger searches.
pub const ELO_PER_DOUBLING: f64 = 250.0;
/// In doublings, 0.2%. It stands for what outlasts a fresh start, such as where the system keeps a program's file.
const LEAST_ERROR: f64 = 0.003;
/// In doublings. It stands for an error that the pairs are too few to tell.
const MOST_ERROR: f64 = 4.0;

/// How much faster a pairing's first player is than its second, in doublings.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub measured: Measure,
    /// What the games were played with, on average. `None` where nodes are not bought with time.
    pub charged: Option<f64>,
}

impl Lead {
    /// How far the Elo of the games may be from that at truly equal time, as a half-width.
    pub fn elo_error(self) -> f64 {
        let miss = |charged: f64| self.measured.error.hypot(Z95 * (self.measured.value - charged));
        ELO_PER_DOUBLING * self.charged.map_or(0.0, miss)
    }
}

#[derive(Default)]
pub struct Speeds {
    /// By pairing. `None` where nothing has been timed.
    pub leads: Vec<Option<Lead>>,
}

/// A player whose speed is known from that of another.
pub struct Link {
    pub player: usize,
    pub reference: usize,
    /// Over the reference, in doublings.
    pub lead: Measure,
}

impl Speeds {
    pub fn of<'a>(plan: &Plan, outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        Self { leads: if plan.measures_speeds { measured(plan, outcomes) } else { fixed(plan) } }
    }

    /// Each player follows its reference, which is the first player wherever the two meet.
    pub fn links(&self, plan: &Plan) -> Vec<Link> {
        let mut links = Vec::<Link>::new();
        let mut is_placed = vec![false; plan.players.len()];
        for (pairing, lead) in plan.pairings.iter().zip(&self.leads) {
            let is_even = pairing.first != pairing.second && pairing.second_limit.is_none();
            let Some(lead) = lead.filter(|_| is_even) else { continue };
            let forward = Link { player: pairing.first, reference: pairing.second, lead: lead.measured };
            let backward = Link { player: pairing.second, reference: pairing.first, lead: -lead.measured };
            let rank = |player: usize| (!is_placed[player], player);
            let link = if rank(pairing.second) < rank(pairing.first) { forward } else { backward };
            if !is_placed[link.player] {
                is_placed[link.player] = true;
                is_placed[link.reference] = true;
                links.push(link);
            } else if let Some(known) = links.iter_mut().find(|known| link.is_surer_form_of(known)) {
                *known = link;
            }
        }
        links
    }

    /// Each player's speed against the first's.
    pub fn by_player(&self, plan: &Plan, first_nps: f64) -> Vec<Speed> {
        let mut leads = vec![None; plan.players.len()];
        leads[0] = Some(Measure::exact(0.0));
        for link in self.links(plan) {
            leads[link.player] = leads[link.reference].map(|lead| lead + link.lead);
        }
        let speed = |lead: Measure| Speed::of_lead(first_nps * lead.value.exp2(), lead);
        leads.into_iter().map(|lead| lead.map_or(Speed::UNKNOWN, speed)).collect()
    }
}

impl Link {
    fn is_surer_form_of(&self, other: &Self) -> bool {
        (self.player, self.reference) == (other.player, other.reference) && self.lead.error < other.lead.error
    }
}

fn fixed(plan: &Plan) -> Vec<Option<Lead>> {
    let lead = |pairing: &Pairing| {
        let [first, second] = [pairing.first, pairing.second].map(|player| plan.speeds.get(player)?.doublings());
        let measured = if pairing.first == pairing.second { Measure::exact(0.0) } else { first? - second? };
        Some(Lead { measured, charged: plan.charges(pairing).then_some(measured.value) })
    };
    plan.pairings.iter().map(lead).collect()
}

fn measured<'a>(plan: &Plan, outcomes: impl IntoIterator<Item = &'a Outcome>) -> Vec<Option<Lead>> {
    let groups = groups(plan);
    let mut places = vec![(0, 0); plan.pairings.len()];
    for (group, pairings) in groups.iter().enumerate() {
        for (term, &pairing) in pairings.iter().enumerate() {
            places[pairing] = (group, term);
        }
    }

    let mut readings: Vec<Vec<Reading>> = groups.iter().map(|_| Vec::new()).collect();
    let mut charges = vec![Vec::new(); plan.pairings.len()];
    for outcome in outcomes {
        for (credit, &charged) in outcome.credits.iter().zip(&outcome.charged) {
            charges[credit.pairing].push(charged);
        }
        let Some(timing) = outcome.timing else { continue };
        let (group, _) = places[outcome.credits[0].pairing];
        let mut signs = vec![0.0; groups[group].len()];
        for credit in outcome.credits.iter().filter(|credit| places[credit.pairing].0 == group) {
            signs[places[credit.pairing].1] = if credit.is_reversed { -1.0 } else { 1.0 };
        }
        readings[group].push(Reading { signs, value: timing.doublings, batch: timing.batch });
    }

    let mut leads = vec![None; plan.pairings.len()];
    for (pairings, readings) in groups.iter().zip(&readings) {
        for (&pairing, found) in pairings.iter().zip(batches::fit(pairings.len(), readings)) {
            let charges = &charges[pairing];
            let charged = (!charges.is_empty()).then(|| charges.iter().sum::<f64>() / charges.len() as f64);
            let lead = |found: Measure| {
                let error = found.error.hypot(LEAST_ERROR).min(MOST_ERROR);
                Lead { measured: Measure { error, ..found }, charged }
            };
            leads[pairing] = found.map(lead);
        }
    }
    leads
}

/// The pairings that share their games, and each of the others alone.
fn groups(plan: &Plan) -> Vec<Vec<usize>> {
    let shared_designs = plan.blocks.iter().flat_map(|block| &block.shared_designs);
    let shared = shared_designs.map(|shared| shared.members.iter().map(|member| member.pairing).collect());
    let mut groups: Vec<Vec<usize>> = shared.collect();
    let is_alone = |pairing: &usize| !groups.iter().flatten().any(|member| member == pairing);
    let alone: Vec<usize> = (0..plan.pairings.len()).filter(is_alone).collect();
    groups.extend(alone.into_iter().map(|pairing| vec![pairing]));
    groups
}
