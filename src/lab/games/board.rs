//! A game in progress: whose turn it is, the clocks, and what each side has spent.

use std::time::Duration;

use super::account::{Account, MoveAccount, RaisedObjection};
use super::game::{Competitor, Conditions, Effort};
use super::openings::Opening;
use super::referee::{Cause, Decision, Referee};
use crate::chess::{Color, Move};
use crate::lab::players::limit::Limit;
use crate::lab::players::outside::{Flaw, Objection};
use crate::lab::players::{Answer, Fault, Turn, full_clock};
use crate::lab::system::stalls;
use crate::search::{Clock, Control};

/// Less than this is the noise that any engine must allow for.
const LEAST_STALL: Duration = Duration::from_millis(8);
/// An engine is called hung only after a grace of a second or more, so only a long stall explains that.
const LEAST_STALL_FOR_HANG: Duration = Duration::from_millis(500);
/// On the virtual clock, a player whose time the lab manages spreads it over at most this many moves.
const PLANNED_MOVES: u32 = 20;

pub struct Forfeit {
    pub offender: Color,
    pub fault: Fault,
}

/// Its arrays are by colour.
pub struct Board<'a, 'b> {
    pub sides: [&'a mut Competitor<'b>; 2],
    opening: &'a Opening,
    pub referee: Referee<'a>,
    clocks: [Option<Clock>; 2],
    time_margins: [Duration; 2],
    /// The opening's too.
    pub moves: Vec<Move>,
    pub answers: Vec<Answer>,
    pub account: Account,
    measures_effort: bool,
    /// Those that each side is charged for.
    nodes: [u64; 2],
    worked_before: [Duration; 2],
    waited_before: [Duration; 2],
    stood_still_before: Duration,
}

impl<'a, 'b> Board<'a, 'b> {
    pub fn new(sides: [&'a mut Competitor<'b>; 2], opening: &'a Opening, conditions: Conditions<'a>) -> Self {
        let mut referee =
            Referee::new(opening.start.clone(), conditions.adjudication).with_tablebases(conditions.tablebases);
        for &mv in &opening.moves {
            referee.play_from_book(mv);
        }
        let own_margin = |side: &Competitor| side.contestant.outside()?.handling().time_margin;
        Self {
            referee,
            clocks: sides.each_ref().map(|side| full_clock(side.limit)),
            time_margins: sides.each_ref().map(|side| own_margin(side).unwrap_or(conditions.time_margin)),
            sides,
            opening,
            moves: opening.moves.clone(),
            answers: Vec::new(),
            account: Account::default(),
            measures_effort: conditions.measures_effort,
            nodes: [0; 2],
            worked_before: [Duration::ZERO; 2],
            waited_before: [Duration::ZERO; 2],
            stood_still_before: stalls::lab_stood_still(),
        }
    }

    pub fn conduct(&mut self, control: &Control) -> Result<Decision, Forfeit> {
        for color in Color::ALL {
            let contestant = &mut self.sides[color].contestant;
            contestant.new_game(self.opening.rules, control).map_err(|fault| Forfeit { offender: color, fault })?;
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
            self.let_ponder(!mover);
            self.take_turn(mover, control).map_err(|fault| Forfeit { offender: mover, fault })?;
        }
        Ok(Decision::draw(Cause::MoveCap))
    }

    fn take_turn(&mut self, mover: Color, control: &Control) -> Result<(), Fault> {
        let bought = self.bought_nodes(mover);
        let side = &mut self.sides[mover];
        let turn = Turn {
            start: &self.opening.start,
            moves: &self.moves,
            game: self.referee.game(),
            limit: bought.map_or(side.limit, |nodes| Limit { depth: side.limit.depth, ..Limit::nodes(nodes) }),
            clocks: if bought.is_some() { [None; 2] } else { self.clocks },
            virtual_nps: side.virtual_nps,
            time_margin: self.time_margins[mover],
        };
        let answer = side.contestant.think(&turn, control, &mut |_| {});
        let mut remarks = side.contestant.take_remarks();
        let raised = |objection| RaisedObjection { objection, against: mover, ply: self.answers.len() };
        self.account.objections.extend(remarks.objections.drain(..).map(raised));
        let mut answer = answer?;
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
        self.compare_mates(mover, &answer);
        let Answer { mv, score, depth, elapsed, .. } = answer;
        let time_left = self.clocks[mover].map(|clock| clock.remaining).or(self.sides[mover].limit.move_time());
        let time_left = time_left.unwrap_or_default();
        self.account.moves.push(MoveAccount { mv, score, depth, elapsed, time_left, remarks });
        self.answers.push(answer);
        Ok(())
    }

    /// Only on the real clock is there an opponent's time to think on.
    fn let_ponder(&mut self, waiter: Color) {
        let Competitor { contestant, limit, virtual_nps } = &mut *self.sides[waiter];
        if limit.is_timed() && virtual_nps.is_none() && !self.answers.is_empty() {
            contestant.ponder(&Turn {
                start: &self.opening.start,
                moves: &self.moves,
                clocks: self.clocks,
                ..Turn::first(self.referee.game(), *limit)
            });
        }
    }

    /// Two engines cannot both be giving mate, or both be mated.
    fn compare_mates(&mut self, mover: Color, answer: &Answer) {
        let mate = |answer: &Answer| answer.score?.mate_in();
        if let Some((opposed, own)) = self.answers.last().and_then(mate).zip(mate(answer))
            && opposed.signum() * own.signum() > 0
            && let [Some(theirs), Some(ours)] = [!mover, mover].map(|color| self.sides[color].contestant.outside())
        {
            let info = format!("{} ; {}", theirs.last_info(), ours.last_info());
            let objection = Objection { flaw: Flaw::MateForBoth { opposed, own }, info };
            self.account.objections.push(RaisedObjection { objection, against: mover, ply: self.answers.len() });
        }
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

    pub fn effort(&self, color: Color) -> Effort {
        let worked = self.sides[color].contestant.processor_time().saturating_sub(self.worked_before[color]);
        Effort { nodes: self.nodes[color], seconds: worked.as_secs_f64() }
    }

    fn charge(&mut self, mover: Color, elapsed: Duration) -> Result<(), Fault> {
        let side = &self.sides[mover];
        if let Some(time) = side.limit.move_time().filter(|_| side.limit.is_move_time_strict) {
            let overrun = elapsed.saturating_sub(time + self.time_margins[mover]);
            // Engines count whole milliseconds.
            return if overrun.as_millis() > 0 { Err(Fault::Time { overrun }) } else { Ok(()) };
        }
        let (Some(clock), Some(control)) = (&mut self.clocks[mover], side.limit.clock) else { return Ok(()) };
        let overrun = elapsed.saturating_sub(clock.remaining + self.time_margins[mover]);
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
    pub fn stall_explains(&self, Forfeit { offender, fault }: &Forfeit) -> bool {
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
