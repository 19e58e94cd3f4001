//! What is done to all the players of a run together.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};

use super::builds::{self, Sharing};
use super::limit::Limit;
use super::outside::{Outside, Program, check_options};
use super::spec::split;
use super::{Identity, Kind, Player, lab_sha256, processor, vetting};
use crate::chess::Rules;
use crate::lab::output::printable;
use crate::lab::system::console::{Meter, warn};
use crate::lab::system::pool::Pool;
use crate::search::Control;
use crate::variants::Family;

/// In a larger lineup, most players are the first with other knobs. Only the first few then get a fingerprint, so
/// that a large grid starts at once.
const LARGEST_FINGERPRINTED: usize = 100;
const LEAST_FINGERPRINTS: usize = 8;
/// The same goes for the trials of one outside engine with other options.
const TRIED_PER_PROGRAM: usize = 2;

/// What the players are checked against.
pub struct Demands<'a> {
    pub rules: Rules,
    /// On the real clock, the binary and the processor are part of a player.
    pub is_timed: bool,
    pub patience: Option<Duration>,
    /// By player, the limits that an outside engine is tried at. It may be empty.
    pub limits: &'a [Vec<Limit>],
}

impl Demands<'_> {
    /// For records that outlive the binary and the machine.
    pub const NONE: Self = Self { rules: Rules::Standard, is_timed: false, patience: None, limits: &[] };
}

pub fn parse<'a>(names: impl IntoIterator<Item = &'a String>, family: &Family) -> Result<Vec<Player>> {
    names.into_iter().map(|name| Player::parse(name, family)).collect()
}

/// Builds those that are revisions, all at once.
pub fn build(players: &mut [Player], pool: &Pool) -> Result<()> {
    builds::build(players, &Sharing::default(), pool)
}

/// The players must be built. Fails if one cannot play, or lacks one of its options.
pub fn identify(players: &[Player], demands: &Demands, pool: &Pool) -> Result<Vec<Identity>> {
    let lab = demands.is_timed.then(lab_sha256).transpose()?;
    let cpu = demands.is_timed.then(processor);
    let earlier_copies = |index: usize, program: &Program| {
        let is_copy = |other: &usize| players[*other].program() == Some(program);
        (0..index).filter(is_copy).collect::<Vec<usize>>()
    };
    let examine = |(): &mut (), index: usize, control: &Control| {
        let player = &players[index];
        let mut identity = Identity { cpu: cpu.clone(), ..Identity::of(player)? };
        match &player.kind {
            Kind::Outside(program) if earlier_copies(index, program).len() >= TRIED_PER_PROGRAM => {}
            Kind::Outside(program) => {
                let mut engine = Outside::new(program, &player.options, demands.patience);
                let declared = engine.introduce(control).with_context(|| named(player))?;
                for copy in players.iter().filter(|other| other.program() == Some(program)) {
                    check_options(&declared, &copy.options, demands.rules).with_context(|| named(copy))?;
                }
                for &limit in demands.limits.get(index).into_iter().flatten() {
                    identity
                        .strays
                        .extend(vetting::try_out(&mut engine, limit, control).with_context(|| named(player))?);
                }
                identity.uci_name = Some(declared.engine_name);
                identity.note_files(program)?;
            }
            _ => {
                identity.binary_sha256 = lab.clone();
                if index < LEAST_FINGERPRINTS || players.len() <= LARGEST_FINGERPRINTED {
                    player.engine()?;
                    identity.fingerprint = Some(player.fingerprint()?);
                }
            }
        }
        Ok(identity)
    };
    let mut meter = Meter::new("players checked", 0, players.len() as u64);
    let mut identities = pool.collect(0..players.len(), examine, || meter.advance(1, String::new))?;
    for (index, player) in players.iter().enumerate() {
        if let Kind::Outside(program) = &player.kind
            && let Some(&first) = earlier_copies(index, program).first()
        {
            let Identity { uci_name, binary_sha256, arguments, .. } = identities[first].clone();
            identities[index] = Identity { uci_name, binary_sha256, arguments, ..identities[index].clone() };
        }
    }
    keep_each_diff_once(&mut identities);
    Ok(identities)
}

/// With the first player that has that working tree.
fn keep_each_diff_once(identities: &mut [Identity]) {
    let mut seen = BTreeSet::new();
    for revision in identities.iter_mut().flat_map(|identity| &mut identity.revision) {
        if !seen.insert(revision.name.clone()) {
            revision.history.diff = None;
        }
    }
}

pub fn warn_of_troubles(players: &[Identity]) {
    for player in players {
        let strays = player.strays.iter().map(|stray| format!("{} {stray}", player.name));
        for trouble in strays.chain(player.idle.clone()) {
            warn(&printable(&trouble));
        }
    }
}

/// As when the working tree has no change. An SPRT of the two would take hours to say so.
pub fn same_build_twice(players: &[Player]) -> Option<String> {
    let [first, second] = players else { return None };
    let is_alike = (first.program(), &first.options, first.limit) == (second.program(), &second.options, second.limit);
    let is_named = |player: &Player| split(&player.spec).iter().any(|part| part.starts_with("name="));
    let is_disguised = first.is_outside() && is_alike && first.name != second.name && !players.iter().any(is_named);
    is_disguised.then(|| printable(&format!("{} and {} are the same build", first.name, second.name)))
}

fn named(player: &Player) -> String {
    format!("player {:?}", player.name)
}

/// A twin is slower than a stamped variant, and that must not pass for the worth of a knob.
pub fn compare_twin_with_twin(players: &mut [Player]) {
    if players.iter().any(Player::is_twin) {
        for player in players {
            player.become_twin();
        }
    }
}

pub fn distinguish_names(players: &mut [Player]) {
    for later in (1..players.len()).rev() {
        let namesakes = players[..later].iter().filter(|player| player.name == players[later].name).count();
        if namesakes > 0 {
            players[later].name += &format!(" #{}", namesakes + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_build_under_two_names_is_pointed_out() {
        let program = format!("cmd={}", std::env::current_exe().unwrap().display());
        let player = |name: &str, settings: &str| Player {
            name: name.into(),
            ..Player::parse(&format!("{program}{settings}"), &Family::shipped()).unwrap()
        };
        let against = |name, settings| same_build_twice(&[player("rev=.", ""), player(name, settings)]);
        assert_eq!(against("rev=HEAD", "").unwrap(), "rev=. and rev=HEAD are the same build");
        for settings in [",option.Hash=8", ",nodes=100", ",arg=quiet"] {
            assert_eq!(against("rev=HEAD", settings), None);
        }
        assert_eq!(against("rev=.", ""), None);
    }
}
