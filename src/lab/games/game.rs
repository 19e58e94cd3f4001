//! Playing one game between two contestants, and a pair of them.

use std::num::NonZeroU64;
use std::ops::Add;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::account::Account;
use super::board::{Board, Forfeit};
use super::openings::Opening;
use crate::chess::{Color, Move, Position};
use crate::lab::games::referee::{Adjudication, Cause};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Answer, Contestant, Fault};
use crate::search::Control;
use crate::tablebase::Tablebases;

/// After so many replays a forfeit stands, so that a slow engine on a busy machine cannot hold up a run.
const MOST_REPLAYS: u32 = 3;
const PAUSE_POLL: Duration = Duration::from_millis(50);

/// A game as the log stores it. The lists have a word for each move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    pub white_half_points: u8,
    pub ending: Cause,
    /// Which side forfeited and what it did, as `White crashed`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// In SAN.
    pub moves: String,
    /// The mover's score and depth, as `+0.25/9` or `-M3/12`, or `?`.
    pub evaluations: String,
    #[serde(default)]
    pub nodes: String,
    #[serde(default)]
    pub seconds: String,
    /// When it began, as in RFC 3339.
    #[serde(default)]
    pub began: String,
    /// What the engine that forfeited said and was told. It goes in a file of its own.
    #[serde(skip)]
    pub transcript: Option<String>,
    #[serde(skip)]
    pub account: Account,
}

impl Played {
    /// Each move and the position after it, as far as they are legal.
    pub fn replay(&self, opening: &Position) -> impl Iterator<Item = (Move, Position)> {
        self.moves.split_whitespace().scan(opening.clone(), |position, san| {
            let mv = position.parse_san(san).ok()?;
            *position = position.play(mv);
            Some((mv, position.clone()))
        })
    }

    pub fn offender(&self) -> Option<Color> {
        let is_white = self.fault.as_ref().is_some_and(|fault| fault.starts_with("White"));
        self.ending.is_forfeit().then_some(Color::from_white(is_white))
    }
}

/// A side's work in some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub nodes: u64,
    /// Of processor time.
    pub seconds: f64,
}

impl Effort {
    pub fn per_second(self) -> f64 {
        self.nodes as f64 / self.seconds
    }
}

impl Add for Effort {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nodes: self.nodes.saturating_add(other.nodes), seconds: self.seconds + other.seconds }
    }
}

/// What is the same for both sides.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub adjudication: Adjudication,
    pub tablebases: Option<&'a Tablebases>,
    /// How far past its clock a move is still accepted, from a player without a margin of its own.
    pub time_margin: Duration,
    pub measures_effort: bool,
    /// How long to rest after the game.
    pub pause: Duration,
}

/// A contestant, with what it may spend.
pub struct Competitor<'a> {
    pub contestant: &'a mut Contestant,
    pub limit: Limit,
    pub virtual_nps: Option<NonZeroU64>,
}

pub struct PlayedPair {
    /// The first player has White, then Black.
    pub games: [Played; 2],
    /// How often the pair was begun again, because a stall of the machine had cost a game.
    pub replays: u32,
    /// By player, if they were measured and no game was forfeited.
    pub efforts: Option<[Effort; 2]>,
}

/// Once `control` is stopped the results mean nothing.
pub fn play_pair(
    mut sides: [Competitor; 2],
    opening: &Opening,
    conditions: Conditions,
    control: &Control,
) -> PlayedPair {
    let mut replays = 0;
    loop {
        let [first, second] = &mut sides;
        let attempts =
            [play([first, second], opening, conditions, control), play([second, first], opening, conditions, control)];
        if attempts.iter().all(|attempt| attempt.is_final(replays, control)) {
            let both = attempts[0].efforts.zip(attempts[1].efforts);
            let efforts =
                both.map(|([first, second], [second_again, first_again])| [first + first_again, second + second_again]);
            return PlayedPair { games: attempts.map(|attempt| attempt.played), replays, efforts };
        }
        replays += 1;
    }
}

/// One game that belongs to no pair. `sides` are White and Black.
pub fn play_single(mut sides: [Competitor; 2], opening: &Opening, conditions: Conditions, control: &Control) -> Played {
    let mut replays = 0;
    loop {
        let attempt = play(sides.each_mut(), opening, conditions, control);
        if attempt.is_final(replays, control) {
            return attempt.played;
        }
        replays += 1;
    }
}

/// The first player's in a pair, from 0 to 4.
pub fn half_points([as_white, as_black]: &[Played; 2]) -> u8 {
    as_white.white_half_points + 2 - as_black.white_half_points
}

struct Attempt {
    played: Played,
    /// By colour.
    efforts: Option<[Effort; 2]>,
    /// The machine caused a forfeit.
    is_spoiled: bool,
}

impl Attempt {
    fn is_final(&self, replays: u32, control: &Control) -> bool {
        !self.is_spoiled || replays == MOST_REPLAYS || control.is_stopped()
    }
}

/// `sides` are White and Black.
fn play(sides: [&mut Competitor; 2], opening: &Opening, conditions: Conditions, control: &Control) -> Attempt {
    let began = SystemTime::now();
    let mut board = Board::new(sides, opening, conditions);
    let (decision, forfeit) = match board.conduct(control) {
        Ok(decision) => (decision, None),
        Err(forfeit) => (board.referee.forfeit(forfeit.offender, cause(&forfeit.fault)), Some(forfeit)),
    };
    let offender = forfeit.as_ref().and_then(|forfeit| board.sides[forfeit.offender].contestant.outside());
    let words = |word: fn(&Answer) -> String| board.answers.iter().map(word).collect::<Vec<_>>().join(" ");
    let played = Played {
        white_half_points: decision.white_half_points(),
        ending: decision.cause,
        fault: forfeit.as_ref().map(|Forfeit { offender, fault }| format!("{offender} {fault}")),
        moves: san(&opening.position(), &board.moves[opening.moves.len()..]),
        evaluations: words(evaluation),
        nodes: words(|answer| answer.nodes.to_string()),
        seconds: words(|answer| format!("{:.3}", answer.elapsed.as_secs_f64())),
        began: humantime::format_rfc3339_seconds(began).to_string(),
        transcript: offender.map(|engine| engine.transcript()),
        account: Account {
            fault: forfeit.as_ref().map(|forfeit| forfeit.fault.clone()),
            last_words: offender.map(|engine| engine.last_words()).unwrap_or_default(),
            began: Some(began),
            duration: began.elapsed().unwrap_or_default(),
            ..std::mem::take(&mut board.account)
        },
    };
    let is_measured = conditions.measures_effort && forfeit.is_none();
    let efforts = is_measured.then(|| Color::ALL.map(|color| board.effort(color)));
    let is_spoiled = forfeit.is_some_and(|forfeit| board.stall_explains(&forfeit));
    for side in board.sides {
        side.contestant.end_game(control);
    }
    rest(conditions.pause, control);
    Attempt { played, efforts, is_spoiled }
}

fn rest(time: Duration, control: &Control) {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()).filter(|_| !control.is_stopped()) {
        thread::sleep(left.min(PAUSE_POLL));
    }
}

fn cause(fault: &Fault) -> Cause {
    match fault {
        Fault::Time { .. } => Cause::TimeLoss,
        Fault::Crash => Cause::Crash,
        Fault::Hang => Cause::Hang,
        Fault::Flood => Cause::Flood,
        Fault::IllegalMove(_) => Cause::IllegalMove,
    }
}

fn san(opening: &Position, moves: &[Move]) -> String {
    let mut position = opening.clone();
    let mut words = Vec::new();
    for &mv in moves {
        words.push(position.to_san(mv));
        position = position.play(mv);
    }
    words.join(" ")
}

fn evaluation(answer: &Answer) -> String {
    let Some(score) = answer.score else { return "?".into() };
    match score.mate_in() {
        Some(moves) => format!("{}M{}/{}", if moves > 0 { '+' } else { '-' }, moves.abs(), answer.depth),
        None => format!("{:+.2}/{}", f64::from(score.centipawns()) / 100.0, answer.depth),
    }
}
