//! One job's idle contestants, since starting an engine costs more than a short game.

use std::time::Duration;

use anyhow::Result;

use super::{Contestant, Kind, Player, Setting};

const KEPT: usize = 10;

/// The last used comes last.
#[derive(Default)]
pub struct Reserve(Vec<Reserved>);

/// A contestant, and who it is.
pub struct Reserved {
    pub contestant: Contestant,
    player: usize,
    /// That player, with the settings that it last had.
    changed: Player,
    opponent: Option<Player>,
}

/// A player's index, and the settings on top of its own.
pub type Opponent = (usize, Vec<Setting>);

impl Reserve {
    /// The player with this index, with these settings on top of its own.
    ///
    /// An engine that has just played is faster than one that has waited. So one in this process is kept for the
    /// `opponent` that it is timed against, and the two have always waited alike.
    pub fn take(
        &mut self,
        players: &[Player],
        player: usize,
        settings: &[Setting],
        opponent: Option<Opponent>,
        patience: Option<Duration>,
    ) -> Result<Reserved> {
        let wanted = players[player].with(settings)?;
        let opponent = opponent.map(|(player, settings)| players[player].with(&settings)).transpose()?;
        let has_same_opponent = |kept: &Reserved| match (&kept.opponent, &opponent) {
            (Some(then), Some(now)) => then.is_outside() && now.is_outside() || is_same_engine(then, now),
            _ => true,
        };
        let fits = |kept: &Reserved| match wanted.kind {
            // It takes new options between games, so any process of that build will do.
            Kind::Outside(_) => kept.player == player && kept.changed.switches() == wanted.switches(),
            _ => is_same_engine(&kept.changed, &wanted) && has_same_opponent(kept),
        };
        let mut contestant = match self.0.iter().rposition(fits) {
            Some(place) => self.0.remove(place).contestant,
            None => Contestant::new(&wanted.clone().built()?, patience)?,
        };
        match (&mut contestant, &wanted.kind) {
            (Contestant::Outside(outside), _) => outside.options = wanted.options.clone(),
            (Contestant::Own(engine, _), Kind::Twin(spec)) => engine.set_knobs(&spec.knobs),
            _ => {}
        }
        Ok(Reserved { contestant, player, changed: wanted, opponent })
    }

    /// Takes in a player that was started elsewhere.
    pub fn adopt(&mut self, index: usize, player: &Player, contestant: Contestant) {
        self.put_back(Reserved { contestant, player: index, changed: player.clone(), opponent: None });
    }

    pub fn put_back(&mut self, reserved: Reserved) {
        self.0.push(reserved);
        if self.0.len() > KEPT {
            self.0.remove(0);
        }
    }
}

/// Whether one engine in this process can play as both. A twin takes new knobs between games.
fn is_same_engine(one: &Player, other: &Player) -> bool {
    one.options == other.options
        && match (&one.kind, &other.kind) {
            (Kind::Stamped(one), Kind::Stamped(other)) => one.name() == other.name(),
            (Kind::Twin(one), Kind::Twin(other)) => {
                one.knobs.evaluation.evaluator == other.knobs.evaluation.evaluator
                    && one.own_evaluator == other.own_evaluator
                    && one.network == other.network
            }
            _ => false,
        }
}

#[test]
fn one_twin_serves_all_that_differ_in_knobs_and_searches_as_a_new_one_would() {
    use super::limit::Limit;
    use crate::knobs::{KNOBS, Role};

    let parse = |name: &str| Player::parse(name, &crate::Family::shipped());
    let mut names =
        vec!["default,evaluation.evaluator=tapered".into(), "default,quiescence.see=none,option.Hash=1".into()];
    let switches = KNOBS.iter().filter(|knob| matches!(knob.rules.role, Role::Technique { .. }));
    names.extend(switches.map(|knob| format!("default,{}=false", knob.name)));
    let players: Vec<Player> = names.iter().filter_map(|name| parse(name).ok()).collect();
    assert!(players.len() > 50);

    let position = &crate::engine::bench::positions()[1];
    let nodes = |contestant: &mut Contestant| {
        contestant.solve(position, Limit::depth(6), &crate::Control::default(), &mut |_| {}).unwrap().nodes
    };
    let mut reserve = Reserve::default();
    for (index, player) in players.iter().enumerate() {
        let mut reserved = reserve.take(&players, index, &[], None, None).unwrap();
        assert_eq!(
            nodes(&mut reserved.contestant),
            nodes(&mut Contestant::new(player, None).unwrap()),
            "{}",
            player.name
        );
        reserve.put_back(reserved);
    }
    assert_eq!(reserve.0.len(), 3);
}
