//! Who plays each game, with which colour, and from which opening.

use super::Persona;
use super::settings::{Policy, Settings, Tournament};

pub struct Schedule {
    /// Indexes of engines, in the order of a round.
    pub pairings: Vec<[usize; 2]>,
    pub total: u64,
    /// In each encounter.
    games: u64,
    /// An opening lasts for `repeats` games, but no further than the end of a span.
    repeats: u64,
    span: u64,
    swaps: bool,
    is_reversed: bool,
    persona: Persona,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScheduledGame {
    /// These two count from 1.
    pub number: u64,
    pub round: u64,
    pub pairing: usize,
    /// White and Black.
    pub players: [usize; 2],
    /// How many openings come before its own.
    pub opening: u64,
}

impl Schedule {
    pub fn new(persona: Persona, settings: &Settings) -> Self {
        let engines = settings.engines.len();
        let hosts = if settings.tournament == Tournament::Gauntlet { settings.gauntlet_seeds } else { engines };
        let guests = |host| (host + 1..engines).map(move |guest| [host, guest]);
        let mut pairings: Vec<[usize; 2]> = (0..hosts.min(engines)).flat_map(guests).collect();
        if settings.tournament == Tournament::Pyramid {
            pairings.iter_mut().for_each(|pairing| pairing.reverse());
            pairings.sort_unstable();
        }
        let games = settings.games;
        let per_round = games.saturating_mul(pairings.len() as u64);
        let span = match persona {
            Persona::Cutechess if settings.more.policy == Some(Policy::Round) => per_round,
            Persona::Cutechess if engines == 2 => u64::MAX,
            _ => games,
        };
        Self {
            pairings,
            total: per_round.saturating_mul(settings.rounds),
            games,
            repeats: settings.more.repeats.unwrap_or(games),
            span,
            swaps: !settings.noswap,
            is_reversed: settings.reverse,
            persona,
        }
    }

    /// Whether the games go two by two, with one opening and both colours.
    pub fn is_in_pairs(&self) -> bool {
        self.games == 2 && self.repeats == 2 && self.swaps
    }

    /// The game that has so many before it.
    pub fn game(&self, earlier: u64) -> ScheduledGame {
        let encounter = earlier / self.games;
        let round = encounter / self.pairings.len() as u64;
        let pairing = (encounter % self.pairings.len() as u64) as usize;
        let earlier_of_pairing = round * self.games + earlier % self.games;
        let mut players = self.pairings[pairing];
        if (self.swaps && earlier_of_pairing % 2 == 1) != self.is_reversed {
            players.reverse();
        }
        ScheduledGame {
            number: earlier + 1,
            round: 1 + if self.persona == Persona::Cutechess { round } else { encounter },
            pairing,
            players,
            opening: earlier / self.span * self.span.div_ceil(self.repeats) + earlier % self.span / self.repeats,
        }
    }
}

#[test]
fn colours_and_openings_follow_each_tools_rules() {
    for (persona, flags, expected) in [
        (Persona::Fastchess, "", "ab0 ba0 ab1 ba1"),
        (Persona::Fastchess, "-games 1 -rounds 3", "ab0 ba1 ab2"),
        (Persona::Fastchess, "-noswap -reverse", "ba0 ba0 ba1 ba1"),
        (Persona::Fastchess, "-engine cmd=c -rounds 1", "ab0 ba0 ac1 ca1 bc2 cb2"),
        (Persona::Fastchess, "-engine cmd=c -rounds 1 -tournament gauntlet", "ab0 ba0 ac1 ca1"),
        (Persona::Cutechess, "-games 2 -rounds 2", "ab0 ba1 ab2 ba3"),
        (Persona::Cutechess, "-rounds 5 -repeat", "ab0 ba0 ab1 ba1 ab2"),
        (Persona::Cutechess, "-engine cmd=c -games 3 -repeat -tournament gauntlet", "ab0 ba0 ab1 ac2 ca2 ac3"),
        (
            Persona::Cutechess,
            "-engine cmd=c -repeat 3 -rounds 2 -openings file=x policy=round",
            "ab0 ac0 bc0 ba1 ca1 cb1",
        ),
    ] {
        let words: Vec<_> =
            format!("-engine cmd=a -engine cmd=b {flags}").split_whitespace().map(String::from).collect();
        let schedule = Schedule::new(persona, &super::arguments::parse(persona, &words).unwrap());
        let games = (0..schedule.total).map(|earlier| {
            let ScheduledGame { players, opening, .. } = schedule.game(earlier);
            format!("{}{opening}", players.map(|player| ["a", "b", "c"][player]).concat())
        });
        assert_eq!(games.collect::<Vec<_>>().join(" "), expected, "{flags}");
    }
}
