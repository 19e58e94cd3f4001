//! The usual schedule: round after round, each with a pair that counts for every pairing that is still open.

use std::rc::Rc;

use super::estimates::Estimates;
use super::fixed_design;
use crate::lab::runs::{
    Block, Credit, Member, Plan, Results, Schedule, ScheduledPair, SharedDesign, Side, Stage, batch_of,
};
use crate::lab::stats::factorial::Assignment;
use crate::lab::stats::{Precision, factorial};
use crate::random::Random;

/// Precision is looked at after this many rounds, and then whenever they have grown by an eighth.
const FIRST_LOOK: u64 = 25;

pub struct Rounds {
    plan: Rc<Plan>,
    /// Those that are not yet over, the present one last. Pairings that need no more games leave them.
    blocks: Vec<Block>,
    /// Of the present block, in this run.
    rounds_played: u64,
    /// Estimated, of the stages so far.
    seconds_spent: f64,
    /// Estimated afresh for each stage.
    expected_pairs: u64,
}

impl Rounds {
    pub fn new(plan: Plan) -> Self {
        let mut blocks = blocks_of(&plan);
        for block in &mut blocks {
            let by_plan = plan.rounds.map(|rounds| block.first_round.saturating_add(rounds));
            block.end_round = block.end_round.into_iter().chain(by_plan).min();
        }
        blocks.reverse();
        Self { plan: Rc::new(plan), blocks, rounds_played: 0, seconds_spent: 0.0, expected_pairs: 0 }
    }

    /// What a round of the whole plan is expected to take.
    pub fn seconds_per_round(plan: &Plan) -> f64 {
        blocks_of(plan).iter().map(|block| round_cost(block, |pairing| plan.pairings[pairing].seconds)).sum()
    }

    /// Drops what needs no more games, until the present block is one that does.
    fn close_finished(&mut self, estimates: &Estimates, results: &Results) {
        while let Some(block) = self.blocks.last_mut() {
            close_pairings(block, &self.plan, estimates, results);
            if block.pairings().next().is_some() && block.end_round.is_none_or(|end| block.first_round < end) {
                return;
            }
            self.blocks.pop();
            self.rounds_played = 0;
        }
    }

    fn pairs_to_come(&self, estimates: &Estimates) -> u64 {
        let plan = &self.plan;
        let mut pairs = 0.0;
        let mut seconds_left = plan.budget.unwrap_or(f64::INFINITY) - self.seconds_spent;
        for block in self.blocks.iter().rev() {
            let seconds = round_cost(block, |pairing| plan.pairings[pairing].seconds).max(1e-6);
            let rounds = (rounds_to_come(block, plan, estimates) as f64).min(seconds_left / seconds).max(0.0);
            seconds_left -= rounds * seconds;
            pairs += rounds * round_cost(block, |_| 1.0);
        }
        pairs.round() as u64
    }
}

impl Schedule for Rounds {
    fn next_stage(&mut self, results: &Results) -> Option<Stage> {
        let plan = self.plan.clone();
        let estimates = Estimates::for_stopping(&plan, &results.outcomes);
        self.close_finished(&estimates, results);
        let pairs_played = results.pairs.saturating_mul(plan.shard.of);
        self.expected_pairs = pairs_played.saturating_add(self.pairs_to_come(&estimates));

        let block = self.blocks.last_mut()?;
        let start = block.first_round;
        let mut end = block.end_round.unwrap_or(u64::MAX);
        if is_adaptive(block, &plan) {
            end = end.min(next_look(start));
        }
        if let Some(budget) = plan.budget {
            let seconds = round_cost(block, |pairing| plan.pairings[pairing].seconds).max(1e-6);
            let least = u64::from(results.pairs == 0);
            let affordable = (((budget - self.seconds_spent) / seconds) as u64).max(least);
            end = end.min(start.saturating_add(affordable));
            self.seconds_spent += (end - start) as f64 * seconds;
        }
        block.first_round = end;
        let block = block.clone();
        let rounds_before = self.rounds_played;
        self.rounds_played = rounds_before.saturating_add(end - start);
        let batch = move |round: u64| batch_of(rounds_before + (round - start));
        let scheduled_pairs = (start..end).flat_map(move |round| scheduled_pairs(&plan, &block, round, batch(round)));
        (start < end).then(|| Box::new(scheduled_pairs) as Stage)
    }

    fn expected_pairs(&self) -> u64 {
        self.expected_pairs
    }
}

fn blocks_of(plan: &Plan) -> Vec<Block> {
    let all_apart = Block { apart: (0..plan.pairings.len()).collect(), ..Block::default() };
    if plan.blocks.is_empty() { vec![all_apart] } else { plan.blocks.clone() }
}

fn is_adaptive(block: &Block, plan: &Plan) -> bool {
    let may_drop_a_change = plan.drops_failing_changes && !block.shared_designs.is_empty();
    may_drop_a_change || block.pairings().any(|pairing| plan.pairings[pairing].precision.is_some())
}

/// The looks are the same wherever a run starts, so one that continues another ends where a single one would.
fn next_look(round: u64) -> u64 {
    let mut looks = std::iter::successors(Some(FIRST_LOOK), |look| look.checked_add(look / 8));
    looks.find(|&look| look > round).unwrap_or(u64::MAX)
}

/// Those that are precise enough, and those with a player that keeps forfeiting.
fn close_pairings(block: &mut Block, plan: &Plan, estimates: &Estimates, results: &Results) {
    let is_sound = |pairing: usize| results.broken_player(&plan.pairings[pairing]).is_none();
    let is_open = |pairing: usize| {
        let found = &estimates.pairings[pairing];
        let precision = plan.pairings[pairing].precision;
        let is_reached = |precision: Precision| precision.is_reached(found.evidence.pentanomial, &found.estimate);
        !precision.is_some_and(is_reached) && is_sound(pairing)
    };
    block.apart.retain(|&pairing| is_open(pairing));
    for shared in &mut block.shared_designs {
        // Switches would need new builds without one of them, so they end together.
        let is_fixed = !shared.fixed_members().is_empty();
        let goes_on_whole = is_fixed && shared.members.iter().any(|member| is_open(member.pairing));
        shared.members.retain(|member| is_open(member.pairing) || (goes_on_whole && is_sound(member.pairing)));
    }
    block.shared_designs.retain(|shared| !shared.members.is_empty());
}

fn pairs_per_round(shared: &SharedDesign) -> usize {
    if shared.is_dense { 1 } else { factorial::pairs_per_round(shared.members.len()) }
}

/// What a round costs, given what a pair of each pairing does.
fn round_cost(block: &Block, cost: impl Fn(usize) -> f64) -> f64 {
    let shared_cost = |shared: &SharedDesign| {
        let (pairs, members) = (pairs_per_round(shared) as f64, shared.members.len() as f64);
        let pairs_not_empty = pairs * (1.0 - (1.0 - 1.0 / pairs).powf(members));
        pairs_not_empty * shared.members.iter().map(|member| cost(member.pairing)).sum::<f64>() / members
    };
    block.apart.iter().map(|&pairing| cost(pairing)).sum::<f64>()
        + block.shared_designs.iter().map(shared_cost).sum::<f64>()
}

/// Until the look at which the block's least precise pairing is likely to end, if nothing ends it before.
fn rounds_to_come(block: &Block, plan: &Plan, estimates: &Estimates) -> u64 {
    let pairs_lacking = |pairing: usize| {
        let found = &estimates.pairings[pairing];
        let precision = plan.pairings[pairing].precision;
        precision.map_or(u64::MAX, |precision| precision.pairs_lacking(found.evidence.pentanomial, &found.estimate))
    };
    let most_lacking = block.pairings().map(pairs_lacking).max().unwrap_or(0);
    let last_look = next_look(block.first_round.saturating_add(most_lacking));
    last_look.min(block.end_round.unwrap_or(u64::MAX)).saturating_sub(block.first_round)
}

fn scheduled_pairs(plan: &Plan, block: &Block, round: u64, batch: u64) -> Vec<ScheduledPair> {
    let mut scheduled_pairs = Vec::new();
    for shared in &block.shared_designs {
        // Each design has its own random numbers, so finishing one does not change the games of another.
        let stream = Random::stream(plan.seed, round).next();
        let mut random = Random::stream(stream, shared.members[0].pairing as u64);
        for assignment in assignments(shared, round, &mut random) {
            let changes = assignment.map(|side| side.iter().map(|&member| &shared.members[member]).collect::<Vec<_>>());
            let mut credits = Vec::new();
            for (side, is_second) in changes.iter().zip([false, true]) {
                let credit =
                    |member: &&Member| Credit { pairing: member.pairing, is_reversed: member.is_reversed != is_second };
                credits.extend(side.iter().map(credit));
            }
            let sides = changes.map(|changes| shared_side(plan, shared, &changes));
            scheduled_pairs.push(ScheduledPair { round, batch, book: block.book, sides, credits });
        }
    }
    for &index in &block.apart {
        let pairing = &plan.pairings[index];
        let [first_limit, second_limit] = pairing.limits();
        let sides = [Side::new(plan, pairing.first, first_limit), Side::new(plan, pairing.second, second_limit)];
        scheduled_pairs.push(ScheduledPair {
            round,
            batch,
            book: block.book,
            sides,
            credits: vec![Credit { pairing: index, is_reversed: false }],
        });
    }
    scheduled_pairs
}

/// One for each of the design's pairs in this round.
fn assignments(shared: &SharedDesign, round: u64, random: &mut Random) -> Vec<Assignment> {
    let fixed = shared.fixed_members();
    let free: Vec<usize> = (0..shared.members.len()).filter(|member| !fixed.contains(member)).collect();
    let clash = |one: usize, other: usize| shared.members[one].clashes_with(&shared.members[other]);
    let mut assignments = factorial::assign(&free, pairs_per_round(shared), clash, random);
    if !fixed.is_empty() {
        let mut sides = fixed_design::sides(&fixed, round);
        sides.rotate_left(random.below(2));
        assignments.resize(assignments.len().max(1), Assignment::default());
        for (side, members) in assignments[0].iter_mut().zip(sides) {
            side.extend(members);
        }
    }
    assignments
}

/// The base with these changes.
fn shared_side(plan: &Plan, shared: &SharedDesign, changes: &[&Member]) -> Side {
    let settings = changes.iter().flat_map(|member| member.settings.clone()).collect();
    let base = Side::new(plan, shared.base, plan.pairings[shared.members[0].pairing].limit);
    base.changed(settings, changes.iter().map(|member| member.player(&plan.pairings)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::runs::Evidence;
    use crate::lab::stats::Pentanomial;

    /// The pairs that a match expects to need, when it goes on from these counts at this round.
    fn expected_after(earlier: Pentanomial, first_round: u64, precision: Precision) -> u64 {
        let header = include_str!("../../../tests/samples/run-1.jsonl").lines().next().unwrap();
        let header: serde_json::Value = serde_json::from_str(header).unwrap();
        let mut plan: Plan = serde_json::from_value(header["plan"].clone()).unwrap();
        plan.rounds = None;
        plan.blocks = vec![Block { apart: vec![0], first_round, ..Block::default() }];
        plan.pairings[0].precision = Some(precision);
        plan.pairings[0].earlier = Some(Evidence { pentanomial: earlier, ..Evidence::default() });
        let results = Results::new(&plan);
        let mut rounds = Rounds::new(plan);
        rounds.next_stage(&results);
        rounds.expected_pairs()
    }

    #[test]
    fn half_the_width_is_expected_to_take_four_times_the_pairs() {
        let earlier = Pentanomial([100, 100, 200, 300, 300]);
        let elo = earlier.estimate().measure().unwrap();
        let by_error = Precision { error: elo.error / 2.0, relative: 0.0 };
        let by_effect = Precision { error: 0.1, relative: elo.error / 2.0 / elo.value };
        for precision in [by_error, by_effect] {
            for first_round in [1000, 5000] {
                let expected = expected_after(earlier, first_round, precision);
                // The looks are an eighth of the rounds apart.
                assert!((3000..3000 + (first_round + 3000) / 8).contains(&expected), "{expected}");
            }
        }
        assert_eq!(expected_after(earlier, 1000, Precision { error: elo.error * 2.0, relative: 0.0 }), 0);
    }
}
