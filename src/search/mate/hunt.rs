//! When the prover runs between iterations, and which lengths of mate it tries.

use super::prover::{Allowance, Prover, Verdict};
use crate::chess::{Game, Move};
use crate::knobs::MatesKnobs;
use crate::search::{Bound, Limits, Line, Ply, Score, Timer};

/// The longest mate whose line fits in a search.
const MOST_MOVES: u32 = 63;
/// A shorter search cannot spare enough nodes to prove what it does not see itself.
const LEAST_NODES: u64 = 30_000;
/// When a mate is asked for, the prover gets this many nodes for each of the main search's, and some to start with.
const ASKED_RATIO: u64 = 8;
const ASKED_HEAD_START: u64 = 10_000;

/// One search's use of the prover.
pub struct MateHunt<'a> {
    game: &'a Game,
    first_moves: Vec<Move>,
    /// The moves of `go mate`.
    asked: Option<u8>,
    /// Made when it is first needed.
    prover: Option<Prover>,
    /// There is no mate in fewer moves than this.
    least_moves: u8,
    /// There is one in this many.
    proved_moves: Option<u8>,
    /// The shortest mate whose line can be shown.
    shortest: Option<Vec<Move>>,
    nodes: u64,
}

impl<'a> MateHunt<'a> {
    pub fn new(game: &'a Game, first_moves: Vec<Move>, limits: &Limits) -> Self {
        let asked = limits.mate.map(|moves| moves.min(MOST_MOVES) as u8);
        Self { game, first_moves, asked, prover: None, least_moves: 1, proved_moves: None, shortest: None, nodes: 0 }
    }

    /// Gives the prover its share of the nodes so far. `score` is the main search's.
    pub fn take_turn(&mut self, score: Score, knobs: &MatesKnobs, timer: &mut Timer) {
        let start = timer.nodes();
        let main_nodes = start - self.nodes;
        let due = self.share_of(main_nodes, knobs).saturating_sub(self.nodes);
        if self.expects_mate(score, knobs) {
            // Some goes to the shortest length that is still open, which is how lengths get ruled out.
            self.spend(Allowance::nodes(due / 8), score, knobs, timer, |least, _| least);
            let left = due.saturating_sub(timer.nodes() - start);
            self.spend(Allowance::nodes(left), score, knobs, timer, |_, most| most);
        } else if knobs.hope > 0 {
            // In most games the proof number soars at once. By the square root, that takes a steady share of the nodes.
            let hopeless = (knobs.hope as u64 * main_nodes.isqrt()).try_into().unwrap_or(u32::MAX);
            self.spend(Allowance { nodes: due, hopeless }, score, knobs, timer, |_, most| most);
        }
        self.nodes += timer.nodes() - start;
    }

    /// The proved line, if it is better than the main search's.
    pub fn improvement_on(&self, line: &Line) -> Option<Line> {
        let moves = self.shortest.clone()?;
        let score = Score::mate_at(Ply(moves.len() as u8));
        (score > line.score).then_some(Line { moves, score, bound: Bound::Exact, depth: line.depth })
    }

    /// Whether the mate that was asked for has been shown not to exist.
    pub fn has_refuted(&self) -> bool {
        self.asked.is_some_and(|asked| self.least_moves > asked && asked < MOST_MOVES as u8)
    }

    fn share_of(&self, main_nodes: u64, knobs: &MatesKnobs) -> u64 {
        if self.asked.is_some() {
            return ASKED_RATIO * main_nodes + ASKED_HEAD_START;
        }
        if main_nodes >= LEAST_NODES { main_nodes * knobs.share as u64 / 100 } else { 0 }
    }

    fn expects_mate(&self, score: Score, knobs: &MatesKnobs) -> bool {
        self.asked.is_some()
            || self.proved_moves.is_some()
            || score.centipawns() >= knobs.decided
            || self.is_defender_cramped(knobs)
    }

    /// Zugzwang and stalemate decide such positions, and the evaluation knows neither.
    fn is_defender_cramped(&self, knobs: &MatesKnobs) -> bool {
        let position = self.game.position();
        !position.in_check() && position.pass().count_moves() <= knobs.cramped as usize
    }

    /// Tries the length that `pick` chooses from the open ones, again and again.
    fn spend(
        &mut self,
        allowance: Allowance,
        score: Score,
        knobs: &MatesKnobs,
        timer: &mut Timer,
        pick: fn(u8, u8) -> u8,
    ) {
        let last_node = timer.nodes() + allowance.nodes;
        while timer.nodes() < last_node && !timer.has_stopped() {
            let Some(most_moves) = self.most_moves(score, knobs) else { return };
            let moves = pick(self.least_moves, most_moves);
            let prover = self.prover.get_or_insert_with(|| Prover::new(self.game));
            if prover.is_out_of_memory() {
                *prover = Prover::new(self.game);
            }
            let left = Allowance { nodes: last_node - timer.nodes(), ..allowance };
            match prover.attempt(self.game.position(), &self.first_moves, moves, left, timer) {
                Verdict::Mate(line) => self.record(line),
                Verdict::NoMate => self.least_moves = moves + 1,
                Verdict::Unknown => return,
            }
        }
    }

    /// With moves to spare, a proof may mark time until its line is a draw by repetition. A shorter one is then
    /// looked for.
    fn record(&mut self, line: Vec<Move>) {
        self.proved_moves = Some(moves_of(&line));
        let mut game = self.game.clone();
        for &mv in &line[..line.len() - 1] {
            game.play(mv);
            if game.ending().is_some() {
                return;
            }
        }
        self.shortest = Some(line);
    }

    /// The longest mate that would be news, if any would.
    fn most_moves(&self, score: Score, knobs: &MatesKnobs) -> Option<u8> {
        let searched = score.mate_in().filter(|&moves| moves > 0).unwrap_or(i32::MAX);
        let proved = self.proved_moves.map_or(i32::MAX, i32::from);
        let longest = match self.asked.map(i32::from) {
            Some(asked) if searched <= asked || self.shortest.is_some() => return None,
            Some(asked) => asked,
            None => knobs.longest,
        };
        let most = longest.min(searched.min(proved) - 1);
        (most >= self.least_moves.into()).then_some(most as u8)
    }
}

/// The attacker's moves in a mating line.
fn moves_of(line: &[Move]) -> u8 {
    line.len().div_ceil(2) as u8
}
