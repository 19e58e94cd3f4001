//! Compile-time switches in shared games, where each combination takes a build.
//!
//! So they are not assigned at random. The rounds go through the rows of a Hadamard matrix, and the two sides of a pair
//! have a row and its opposite. That is as precise, takes 16 builds for up to 8 switches, and keeps each effect clear
//! of every interaction of two.

use crate::lab::players::Setting;
use crate::lab::players::builds::Sharing;
use crate::lab::runs::{Block, Member, Pairing, SharedDesign};
use crate::lab::stats::factorial::Assignment;
use crate::lab::system::console::warn;

/// So few switches have no more than 16 combinations.
const MOST_IN_ANY_COMBINATION: usize = 4;

impl Member {
    fn has_switch(&self) -> bool {
        self.settings.iter().any(Setting::is_switch)
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self.settings.iter().any(|ours| other.settings.iter().any(|theirs| ours.has_key_of(theirs)))
    }

    /// The player that has this change alone.
    pub fn player(&self, pairings: &[Pairing]) -> usize {
        let pairing = &pairings[self.pairing];
        if self.is_reversed { pairing.second } else { pairing.first }
    }
}

impl SharedDesign {
    /// The places of the members whose sides are fixed.
    pub fn fixed_members(&self) -> Vec<usize> {
        if self.is_dense { self.members_with_switches() } else { Vec::new() }
    }

    fn members_with_switches(&self) -> Vec<usize> {
        (0..self.members.len()).filter(|&place| self.members[place].has_switch()).collect()
    }

    /// The places of the members with switches that may share a side.
    fn combinations(&self) -> Vec<Vec<usize>> {
        let members = self.members_with_switches();
        if self.is_dense {
            return (0..members.len().next_power_of_two() as u64).flat_map(|round| sides(&members, round)).collect();
        }
        let subset =
            |bits: usize| (0..members.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| members[bit]).collect();
        (0..1 << members.len()).map(subset).collect()
    }
}

/// Which of the fixed members each side has in this round.
pub fn sides(members: &[usize], round: u64) -> Assignment {
    let mut sides = Assignment::default();
    for (column, &member) in (0..).zip(members) {
        sides[(round & column).count_ones() as usize % 2].push(member);
    }
    sides
}

/// Sets apart the switches that cannot share games in few builds, and says which builds the rest need.
pub fn share_builds(blocks: &mut [Block], pairings: &[Pairing]) -> Sharing {
    let mut sharing = Sharing::default();
    for block in blocks {
        for shared in &mut block.shared_designs {
            block.apart.extend(take_out_unfit(shared));
            let settings =
                |places: Vec<usize>| places.iter().flat_map(|&place| shared.members[place].settings.clone()).collect();
            sharing.sides.extend(shared.combinations().into_iter().map(|places| (shared.base, settings(places))));
            let fixed = shared.fixed_members();
            if fixed.len() > MOST_IN_ANY_COMBINATION {
                sharing
                    .stand_ins
                    .extend(fixed.iter().map(|&place| (shared.members[place].player(pairings), shared.base)));
            }
        }
        block.shared_designs.retain(|shared| !shared.members.is_empty());
    }
    sharing
}

/// Returns their pairings.
fn take_out_unfit(shared: &mut SharedDesign) -> Vec<usize> {
    let are_too_many = !shared.is_dense && shared.members_with_switches().len() > MOST_IN_ANY_COMBINATION;
    if are_too_many {
        warn(&format!(
            "`together` builds every combination, so more than {MOST_IN_ANY_COMBINATION} switches are played apart"
        ));
    }
    let all = shared.members.clone();
    let has_rival = |member: &Member| all.iter().any(|other| other != member && other.clashes_with(member));
    let unfit = shared.members.extract_if(.., |member| member.has_switch() && (are_too_many || has_rival(member)));
    unfit.map(|member| member.pairing).collect()
}

#[test]
fn eight_switches_take_sixteen_builds_and_no_interaction_of_two_shifts_an_effect() {
    let members: Vec<usize> = (0..8).collect();
    let pairs: Vec<Assignment> = (0..64).map(|round| sides(&members, round)).collect();
    assert_eq!(pairs.iter().flatten().collect::<std::collections::BTreeSet<_>>().len(), 16);
    // How much more often the first side has all of these than the second does.
    let lead = |pair: &Assignment, changes: &[usize]| {
        let [first, second] = pair.each_ref().map(|side| i32::from(changes.iter().all(|change| side.contains(change))));
        first - second
    };
    let overlap =
        |one: &[usize], other: &[usize]| pairs.iter().map(|pair| lead(pair, one) * lead(pair, other)).sum::<i32>();
    for change in 0..8 {
        for other in 0..8 {
            assert_eq!(overlap(&[change], &[other]), if change == other { 64 } else { 0 });
            // An effect is an average over the others being on and off, so it has half of each of its interactions.
            for third in 0..other {
                assert_eq!(overlap(&[change], &[other, third]), if [other, third].contains(&change) { 32 } else { 0 });
            }
        }
    }
}
