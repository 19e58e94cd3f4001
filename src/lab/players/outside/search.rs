//! Asking an outside engine for a move, and letting it ponder on the next.

use std::time::{Duration, Instant};

use super::session::Session;
use super::{Checks, Etiquette, Objection, Outside, PATIENCE, PONDER, Supervision};
use crate::chess::{Color, Move};
use crate::lab::players::{Answer, Fault, Turn};
use crate::search::Control;

const PATIENCE_AT_DEPTH: Duration = Duration::from_secs(60);
/// Other runners wait for ever for a move that has no clock.
const ENDLESS: Duration = Duration::from_secs(1 << 30);
/// Slower than any engine searches.
const SLOWEST_NODES_PER_SECOND: u64 = 10_000;
/// After the flag has fallen, to tell a slow engine from a stuck one.
const GRACE: Duration = Duration::from_secs(1);

/// What an engine said beside its move, as far as its supervision asks for that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remarks {
    pub objections: Vec<Objection>,
    /// The `info` line that the move rests on.
    pub info: String,
    /// For each pattern, the last line that matched it.
    pub matches: Vec<Option<String>>,
    /// The time that the engine says it took.
    pub time: Duration,
}

impl Outside {
    /// `watch` hears each change of mind.
    pub fn think(&mut self, turn: &Turn, control: &Control, watch: &mut dyn FnMut(Answer)) -> Result<Answer, Fault> {
        self.remarks = Remarks { matches: vec![None; self.supervision.patterns.len()], ..Remarks::default() };
        let mut session = self.session.take().ok_or(Fault::Crash)?;
        let answer = self.search(&mut session, turn, control, watch)?;
        session.thought += answer.elapsed;
        if self.supervision.pings {
            session.ask("isready\n", "readyok", self.wait(self.program.timeouts.ping), control)?;
        }
        self.session = Some(session);
        Ok(answer)
    }

    fn search(
        &mut self,
        session: &mut Session,
        turn: &Turn,
        control: &Control,
        watch: &mut dyn FnMut(Answer),
    ) -> Result<Answer, Fault> {
        let position = turn.game.position();
        let allowance = self.allowance(turn);
        self.info.begin(self.handling().scores_for_white && position.side() == Color::Black);
        let start = self.begin_search(session, turn, control)?;
        let mut has_spoken = false;
        loop {
            let line = match session.process.receive(start + allowance, control) {
                Ok(line) => line,
                Err(Fault::Hang) => return Err(self.judge_silence(session, turn, start, control)),
                Err(fault) => return Err(fault),
            };
            for (pattern, latest) in self.supervision.patterns.iter().zip(&mut self.remarks.matches) {
                if pattern.is_match(&line) {
                    *latest = Some(line.to_string());
                }
            }
            let message = from_command(&line);
            if let Some(rest) = message.strip_prefix("bestmove") {
                let mut words = rest.split_ascii_whitespace();
                let text = words.next().unwrap_or_default();
                let answer = position.parse_uci(text).ok().map(|mv| self.final_answer(mv, start));
                self.remark(turn, answer.and(Some(text)), has_spoken);
                let answer = answer.ok_or_else(|| Fault::IllegalMove(text.chars().take(12).collect()))?;
                let reply = words.skip_while(|&word| word != "ponder").nth(1).filter(|_| self.handling().ponders);
                let expected = reply.and_then(|text| position.play(answer.mv).parse_uci(text).ok());
                session.expected = expected;
                return Ok(answer);
            }
            has_spoken |= !message.is_empty();
            if let Some(mv) = self.info.read(message).and_then(|text| position.parse_uci(text).ok()) {
                watch(self.info.answer(mv, start));
            }
        }
    }

    /// Returns when its clock began to run.
    fn begin_search(&mut self, session: &mut Session, turn: &Turn, control: &Control) -> Result<Instant, Fault> {
        let request = if session.pondering_since.is_some() && session.expected.as_ref() == turn.moves.last() {
            session.let_pondering_begin(control);
            session.pondering_since = None;
            "ponderhit\n"
        } else {
            session.stop_pondering(self.wait(self.program.timeouts.ping), control)?;
            self.request.of(turn, session.rules, None, self.supervision.etiquette)
        };
        let start = Instant::now();
        session.process.send(request);
        Ok(start)
    }

    fn final_answer(&mut self, mv: Move, start: Instant) -> Answer {
        if self.supervision.etiquette != Etiquette::Lab {
            self.info.settle_for_bound();
        }
        self.info.answer(mv, start)
    }

    /// It is done once the clock has stopped. An engine that gives no `info` at all has nothing to check.
    fn remark(&mut self, turn: &Turn, played: Option<&str>, has_spoken: bool) {
        let Supervision { checks, keeps_lines, .. } = *self.supervision;
        if has_spoken && checks != Checks::Nothing {
            self.remarks.objections = self.checker.check(&self.info, turn.game, played, checks);
        }
        if keeps_lines {
            self.remarks.info = self.last_info().into();
            self.remarks.time = Duration::from_millis(self.info.time);
        }
    }

    /// For other runners, an engine whose time is up has only hung if it does not answer `isready` either.
    fn judge_silence(&self, session: &mut Session, turn: &Turn, start: Instant, control: &Control) -> Fault {
        let time = turn.own_clock().map(|clock| clock.remaining).or(turn.limit.move_time());
        let Some(time) = time.filter(|_| self.supervision.etiquette != Etiquette::Lab) else { return Fault::Hang };
        let overrun = start.elapsed().saturating_sub(time + turn.time_margin);
        let asked = session.ask("stop\nisready\n", "readyok", self.wait(self.program.timeouts.ping), control);
        asked.err().unwrap_or(Fault::Time { overrun })
    }

    /// Lets it think on its opponent's time, if it does that. It has just moved, and `turn` has its own limit.
    pub fn ponder(&mut self, turn: &Turn) {
        let Some(session) = &mut self.session else { return };
        let has_moves_after = |reply: &Move| turn.game.position().play(*reply).count_moves() > 0;
        if let Some(reply) = session.expected.filter(|reply| session.declared.has(PONDER) && has_moves_after(reply)) {
            session.process.send(self.request.of(turn, session.rules, Some(reply), self.supervision.etiquette));
            session.pondering_since = Some(Instant::now());
        }
    }

    /// An engine that does not stop pondering is ended.
    pub fn end_game(&mut self, control: &Control) {
        let wait = self.wait(self.program.timeouts.ping);
        let is_idle = self.session.as_mut().is_some_and(|session| session.stop_pondering(wait, control).is_ok());
        if !is_idle || self.handling().restarts {
            self.session = None;
        }
    }

    /// Of its last search, whether or not that gave a move.
    pub fn take_remarks(&mut self) -> Remarks {
        std::mem::take(&mut self.remarks)
    }

    /// The `info` line that its last move rests on.
    pub fn last_info(&self) -> &str {
        self.info.last_word().map_or("", |line| self.info.line(line))
    }

    /// How long a move may take before the engine counts as hung.
    fn allowance(&self, turn: &Turn) -> Duration {
        let by_clock = turn.own_clock().map(|clock| clock.remaining + GRACE);
        let by_move_time = turn.limit.move_time().map(|time| time + self.patience.unwrap_or(GRACE));
        let untimed = match turn.limit.nodes {
            _ if self.supervision.etiquette != Etiquette::Lab => ENDLESS,
            Some(nodes) => PATIENCE + Duration::from_secs(nodes / SLOWEST_NODES_PER_SECOND).min(ENDLESS),
            None => PATIENCE_AT_DEPTH,
        };
        by_clock.or(by_move_time).or(self.patience).unwrap_or(untimed) + turn.time_margin
    }
}

/// The line from its `info` or `bestmove` on, since the UCI text has unknown leading words skipped.
fn from_command(mut line: &str) -> &str {
    loop {
        let (word, rest) =
            line.split_at(line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len()));
        if matches!(word, "info" | "bestmove" | "") {
            return line;
        }
        line = rest.trim_ascii_start();
    }
}
