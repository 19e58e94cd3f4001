//! Building all the `rev=` players of a run together, and holding each switch to change the binary.

use anyhow::{Context, Result, bail, ensure};

use super::revision::{Build, FirstBuild, Outlook, Revision, UNDEFINED};
use super::{Kind, Player, Setting};
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;

/// What the games that changes share ask of the builds.
#[derive(Default)]
pub struct Sharing {
    /// Each is a player, with settings on top of its own.
    pub sides: Vec<(usize, Vec<Setting>)>,
    /// The players that need no build of their own, each with the base that takes its place in the trials.
    pub stand_ins: Vec<(usize, usize)>,
}

impl Player {
    pub fn switches(&self) -> &[Setting] {
        self.revision.as_ref().map_or(&[], |revision| &revision.switches)
    }

    /// Ready to play. It builds a `rev=` player that is not built yet.
    pub fn built(mut self) -> Result<Self> {
        if let Some(revision) = &mut self.revision {
            let binary = match revision.binary() {
                Some(binary) => binary.clone(),
                None => revision.build_as_at_first()?.binary,
            };
            revision.binaries.insert(Setting::list(&revision.switches), binary.clone());
            if let Kind::Outside(program) = &mut self.kind {
                program.command = binary;
            }
        }
        Ok(self)
    }
}

/// Players that are built already stay as they are.
pub fn build(players: &mut [Player], sharing: &Sharing, pool: &Pool) -> Result<()> {
    let mut wanted = Vec::new();
    for (index, player) in players.iter().enumerate() {
        let Some(revision) = player.revision.as_ref().filter(|revision| revision.binary().is_none()) else { continue };
        let is_doubtful = has_doubtful_switch(revision)?;
        if is_doubtful || sharing.stand_ins.iter().all(|&(stand_in, _)| stand_in != index) {
            want(&mut wanted, revision.clone());
        }
    }
    want_controls(&mut wanted);
    let checked = wanted.len();
    for (base, settings) in &sharing.sides {
        players[*base].with(settings)?.revision.into_iter().for_each(|revision| want(&mut wanted, revision));
    }

    let mut meter = Meter::new("builds", 0, wanted.len() as u64);
    let build = |(): &mut (), revision: &Revision, _: &_| revision.build();
    let builds = pool.collect(&wanted, build, || meter.advance(1, String::new))?;
    let built: Vec<(Revision, Build)> = wanted.into_iter().zip(builds).collect();
    refuse_idle_switches(&built[..checked])?;

    for (index, player) in players.iter_mut().enumerate() {
        hand_over(player, &built[..checked]);
        if sharing.sides.iter().any(|&(base, _)| base == index) {
            hand_over_all(player, &built);
        }
    }
    for &(player, base) in &sharing.stand_ins {
        let Some(program) = players[base].program().cloned() else { continue };
        let first_build = players[base].revision.as_ref().and_then(|base| base.first_build.clone());
        let Some(revision) = players[player].revision.as_mut().filter(|own| own.binary().is_none()) else { continue };
        revision.first_build = first_build;
        revision.stand_in = Some(program.command.clone());
        players[player].kind = Kind::Outside(program);
    }
    Ok(())
}

fn has_doubtful_switch(revision: &Revision) -> Result<bool> {
    let mut is_doubtful = false;
    for switch in &revision.switches {
        let outlook = revision.outlook(switch).with_context(|| format!("{switch} would leave the binary unchanged"))?;
        ensure!(
            outlook != Outlook::Misleading,
            "{switch} would switch it on, since the sources only ask whether it is defined; use {}={UNDEFINED}",
            switch.key
        );
        is_doubtful |= outlook == Outlook::Doubtful;
    }
    Ok(is_doubtful)
}

fn is_same_build(one: &Revision, other: &Revision) -> bool {
    one.has_sources_of(other) && one.switches == other.switches
}

fn want(wanted: &mut Vec<Revision>, revision: Revision) {
    if wanted.iter().all(|known| !is_same_build(known, &revision)) {
        wanted.push(revision);
    }
}

fn differ_only_in(key: &str, one: &Revision, other: &Revision) -> bool {
    let [ours, theirs] = [one, other].map(|revision| revision.switches.iter().filter(move |switch| switch.key != key));
    one.has_sources_of(other) && one.switches != other.switches && ours.eq(theirs)
}

/// The pairs of builds, by index, that show what a switch does to the sources of `revision`.
fn trials<'a>(key: &str, revision: &Revision, all: impl Iterator<Item = &'a Revision> + Clone) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for (first, one) in all.clone().enumerate().filter(|(_, one)| one.has_sources_of(revision)) {
        let partners = all.clone().take(first).enumerate().filter(|(_, other)| differ_only_in(key, one, other));
        pairs.extend(partners.map(|(second, _)| [first, second]));
    }
    pairs
}

/// Adds a build without a switch, where no two builds differ in that switch alone.
fn want_controls(wanted: &mut Vec<Revision>) {
    for revision in wanted.clone() {
        for switch in &revision.switches {
            if trials(&switch.key, &revision, wanted.iter()).is_empty() {
                let mut control = revision.clone();
                control.switches.retain(|other| other != switch);
                want(wanted, control);
            }
        }
    }
}

/// One of several values may well be the default, so it is enough that any two of them differ.
fn refuse_idle_switches(built: &[(Revision, Build)]) -> Result<()> {
    for (revision, _) in built {
        for switch in &revision.switches {
            let trials = trials(&switch.key, revision, built.iter().map(|(revision, _)| revision));
            if trials.iter().all(|&[one, other]| built[one].1.code_hash == built[other].1.code_hash) {
                bail!("{switch} leaves the binary unchanged: the build has that value already, or does not read it");
            }
        }
    }
    Ok(())
}

fn hand_over(player: &mut Player, built: &[(Revision, Build)]) {
    let (Some(revision), Kind::Outside(program)) = (&mut player.revision, &mut player.kind) else { return };
    let Some((_, own)) = built.iter().find(|(other, _)| is_same_build(revision, other)) else { return };
    revision.binaries.insert(Setting::list(&revision.switches), own.binary.clone());
    revision.first_build = Some(FirstBuild { switches: revision.switches.clone(), code_hash: own.code_hash.clone() });
    program.command = own.binary.clone();
    for switch in &revision.switches {
        let is_plain_twin = |(other, build): &(Revision, Build)| {
            let lacks_it = other.switches.len() < revision.switches.len();
            lacks_it && differ_only_in(&switch.key, revision, other) && build.code_hash == own.code_hash
        };
        player.idle.extend(built.iter().any(is_plain_twin).then(|| format!("{switch} leaves the binary unchanged")));
    }
}

/// So that a run goes on with the very binaries that it began with.
fn hand_over_all(base: &mut Player, built: &[(Revision, Build)]) {
    let Some(revision) = &mut base.revision else { return };
    for (other, build) in built {
        if other.has_sources_of(revision) {
            revision.binaries.entry(Setting::list(&other.switches)).or_insert(build.binary.clone());
        }
    }
}
