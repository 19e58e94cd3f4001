//! Playing one game between two contestants, and a pair of them.

use std::num::NonZeroU64;
use std::ops::Add;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::chess::{Color, Move, Position};
use crate::lab::games::referee::{Adjudication, Cause, Decision, Referee};
use crate::lab::players::limit::Limit;
use crate::lab::players::{Answer, Contestant, Fault, Turn, full_clock};
use crate::lab::system::stalls;
use crate::search::{Clock, Control};
use crate::tablebase::Tablebases;

/// After so many replays a forfeit stands, so that a slow engine on a busy machine cannot hold up a run.
const MOST_REPLAYS: u32 = 3;
/// Less than this is the noise that any engine must allow for.
const LEAST_STALL: Duration = Duration::from_millis(8);
/// An engine is called hung only after a grace of a second or more, so only a long stall explains that.
const LEAST_STALL_FOR_HANG: Duration = Duration::from_millis(500);
/// On the virtual clock, a player whose time the lab manages spreads it over at most this many moves.
const PLANNED_MOVES: u32 = 20;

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
}

impl Played {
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
    /// How far past its clock a move is still accepted.
    pub time_margin: Duration,
    pub measures_effort: bool,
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
    opening: &Position,
    conditions: Conditions,
    control: &Control,
) -> PlayedPair {
    let mut replays = 0;
    loop {
        let [first, second] = &mut sides;
        let attempts =
            [play([first, second], opening, conditions, control), play([second, first], opening, conditions, control)];
        if attempts.iter().all(|attempt| !attempt.is_spoiled) || replays == MOST_REPLAYS || control.is_stopped() {
            let both = attempts[0].efforts.zip(attempts[1].efforts);
            let efforts =
                both.map(|([first, second], [second_again, first_again])| [first + first_again, second + second_again]);
            return PlayedPair { games: attempts.map(|attempt| attempt.played), replays, efforts };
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

/// `sides` are White and Black.
fn play(sides: [&mut Competitor; 2], opening: &Position, conditions: Conditions, control: &Control) -> Attempt {
    let began = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let mut board = Board {
        referee: Referee::new(opening.clone(), conditions.adjudication).with_tablebases(conditions.tablebases),
        clocks: sides.each_ref().map(|side| full_clock(side.limit)),
        sides,
        opening,
        time_margin: conditions.time_margin,
        moves: Vec::new(),
        answers: Vec::new(),
        measures_effort: conditions.measures_effort,
        nodes: [0; 2],
        worked_before: [Duration::ZERO; 2],
        waited_before: [Duration::ZERO; 2],
        stood_still_before: stalls::lab_stood_still(),
    };
    let (decision, forfeit) = match board.conduct(control) {
        Ok(decision) => (decision, None),
        Err(forfeit) => (board.referee.forfeit(forfeit.offender, cause(&forfeit.fault)), Some(forfeit)),
    };
    let words = |word: fn(&Answer) -> String| board.answers.iter().map(word).collect::<Vec<_>>().join(" ");
    let played = Played {
        white_half_points: decision.white_half_points(),
        ending: decision.cause,
        fault: forfeit.as_ref().map(|Forfeit { offender, fault }| format!("{offender} {fault}")),
        moves: san(opening, &board.moves),
        evaluations: words(evaluation),
        nodes: words(|answer| answer.nodes.to_string()),
        seconds: words(|answer| format!("{:.3}", answer.elapsed.as_secs_f64())),
        began,
        transcript: forfeit.as_ref().and_then(|forfeit| board.sides[forfeit.offender].contestant.transcript()),
    };
    let is_measured = conditions.measures_effort && forfeit.is_none();
    let efforts = is_measured.then(|| Color::ALL.map(|color| board.effort(color)));
    Attempt { played, efforts, is_spoiled: forfeit.is_some_and(|forfeit| board.stall_explains(&forfeit)) }
}

struct Forfeit {
    offender: Color,
    fault: Fault,
}

/// A game in progress. Its arrays are by colour.
struct Board<'a, 'b> {
    sides: [&'a mut Competitor<'b>; 2],
    opening: &'a Position,
    referee: Referee<'a>,
    clocks: [Option<Clock>; 2],
    time_margin: Duration,
    moves: Vec<Move>,
    answers: Vec<Answer>,
    measures_effort: bool,
    /// Those that each side is charged for.
    nodes: [u64; 2],
    worked_before: [Duration; 2],
    waited_before: [Duration; 2],
    stood_still_before: Duration,
}

impl Board<'_, '_> {
    fn conduct(&mut self, control: &Control) -> Result<Decision, Forfeit> {
        for color in Color::ALL {
            let contestant = &mut self.sides[color].contestant;
            contestant.new_game(self.opening.rules(), control).map_err(|fault| Forfeit { offender: color, fault })?;
            if self.sides[color].limit.is_timed() {
                self.waited_before[color] = self.sides[color].contestant.time_without_core();
            }
        }
        if self.measures_effort {
            self.worked_before = self.sides.each_ref().map(|side| side.contestant.processor_time());
        }
        while !control.is_stopped() {
            if let Some(decision) = self.referee.decision() {
                return Ok(decision);
            }
            let mover = self.referee.game().position().side();
            self.take_turn(mover, control).map_err(|fault| Forfeit { offender: mover, fault })?;
        }
        Ok(Decision::draw(Cause::MoveCap))
    }

    fn take_turn(&mut self, mover: Color, control: &Control) -> Result<(), Fault> {
        let bought = self.bought_nodes(mover);
        let side = &mut self.sides[mover];
        let turn = Turn {
            start: self.opening,
            moves: &self.moves,
            game: self.referee.game(),
            limit: bought.map_or(side.limit, |nodes| Limit { depth: side.limit.depth, ..Limit::nodes(nodes) }),
            clocks: if bought.is_some() { [None; 2] } else { self.clocks },
            virtual_nps: side.virtual_nps,
        };
        let mut answer = side.contestant.think(&turn, control, &mut |_| {})?;
        // Outside engines overrun a limit, or report only whole iterations. Time for each node allowed makes up for both.
        let allowed = turn.limit.nodes.filter(|_| side.contestant.is_outside() && turn.limit.depth.is_none());
        let nodes = allowed.unwrap_or(answer.nodes);
        if let Some(nps) = side.virtual_nps {
            answer.elapsed = Duration::try_from_secs_f64(nodes as f64 / nps.get() as f64).unwrap_or(Duration::MAX);
        }
        self.nodes[mover] = self.nodes[mover].saturating_add(nodes);
        self.charge(mover, answer.elapsed)?;
        self.referee.play(answer.mv, answer.score);
        self.moves.push(answer.mv);
        self.answers.push(answer);
        Ok(())
    }

    /// An outside engine cannot be told of a virtual clock. So in its games the lab manages the time of both sides.
    fn bought_nodes(&self, mover: Color) -> Option<u64> {
        let side = &self.sides[mover];
        let nps = side.virtual_nps.filter(|_| self.sides.iter().any(|side| side.contestant.is_outside()))?;
        let share = |clock: Clock| {
            let moves = clock.moves_to_go.unwrap_or(PLANNED_MOVES).clamp(1, PLANNED_MOVES);
            (clock.remaining / moves + clock.increment).min(clock.remaining)
        };
        let time = self.clocks[mover].map(share).or(side.limit.move_time())?;
        Some(((time.as_secs_f64() * nps.get() as f64) as u64).clamp(1, side.limit.nodes.unwrap_or(u64::MAX).max(1)))
    }

    fn effort(&self, color: Color) -> Effort {
        let worked = self.sides[color].contestant.processor_time().saturating_sub(self.worked_before[color]);
        Effort { nodes: self.nodes[color], seconds: worked.as_secs_f64() }
    }

    fn charge(&mut self, mover: Color, elapsed: Duration) -> Result<(), Fault> {
        let side = &self.sides[mover];
        if let Some(time) = side.limit.move_time().filter(|_| side.limit.is_move_time_strict) {
            let overrun = elapsed.saturating_sub(time + self.time_margin);
            // Engines count whole milliseconds.
            return if overrun.as_millis() > 0 { Err(Fault::Time { overrun }) } else { Ok(()) };
        }
        let (Some(clock), Some(control)) = (&mut self.clocks[mover], side.limit.clock) else { return Ok(()) };
        let overrun = elapsed.saturating_sub(clock.remaining + self.time_margin);
        // A virtual clock that has run out stays at zero, where a search is as short as it can be.
        if !overrun.is_zero() && side.virtual_nps.is_none() {
            return Err(Fault::Time { overrun });
        }
        clock.remaining = clock.remaining.saturating_sub(elapsed) + clock.increment;
        clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
        if clock.moves_to_go == Some(0) {
            clock.remaining += control.base();
            clock.moves_to_go = control.moves.map(u32::from);
        }
        Ok(())
    }

    /// Whether the machine lost at least as much time in this game as the offender lacked.
    fn stall_explains(&self, Forfeit { offender, fault }: &Forfeit) -> bool {
        let stood_still = stalls::lab_stood_still() - self.stood_still_before;
        match *fault {
            Fault::Time { overrun } => {
                let waited = self.sides[*offender].contestant.time_without_core();
                stood_still.max(waited.saturating_sub(self.waited_before[*offender])) >= overrun.max(LEAST_STALL)
            }
            Fault::Hang => stood_still >= LEAST_STALL_FOR_HANG,
            _ => false,
        }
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
