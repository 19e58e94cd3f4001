//! Depth-first proof-number search (df-pn, by Ayumu Nagai), within a number of plies.
//!
//! It always works on the line with the fewest defences left to answer. The attacker moves when the plies
//! left are odd. As they only go down, no line can run in a circle.

use super::guess;
use super::numbers::{Child, Choice, Mate, NEVER, Numbers, Status, Work};
use super::table::{MATE_ON_THE_BOARD, MateTable, OpenNode};
use crate::chess::{Game, Move, Position};
use crate::search::Timer;

/// What a child may add to its work in one turn, at least.
const LEAST_TURN: u32 = 4;

/// The proof number of a position that is on the line already. Marking time is never needed, but ruling it out
/// would make what is solved depend on the line.
const MARKING_TIME: u32 = 1 << 20;

pub enum Verdict {
    /// Its line, to the mate.
    Mate(Vec<Move>),
    NoMate,
    Unknown,
}

/// When an attempt gives up.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub nodes: u64,
    /// A proof number that says that a mate is too far off.
    pub hopeless: u32,
}

impl Allowance {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes, hopeless: NEVER }
    }
}

pub struct Prover {
    table: MateTable,
    /// Positions that have occurred twice in the game, so that the next time is a draw.
    repeated: Vec<u64>,
    /// The keys of the positions being worked on, from the root down.
    line: Vec<u64>,
    /// The timer's count at which the current attempt gives up.
    last_node: u64,
}

impl Prover {
    pub fn new(game: &Game) -> Self {
        let mut keys = [game.earlier_keys(), &[game.position().key()]].concat();
        keys.sort_unstable();
        let repeated = keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        Self { table: MateTable::new(), repeated, line: Vec::new(), last_node: 0 }
    }

    /// Looks for a mate in `moves` that starts with one of `first_moves`. What it learns helps the next attempt.
    pub fn attempt(
        &mut self,
        root: &Position,
        first_moves: &[Move],
        moves: u8,
        allowance: Allowance,
        timer: &mut Timer,
    ) -> Verdict {
        self.last_node = timer.nodes().saturating_add(allowance.nodes);
        self.line = vec![root.key()];
        let plies = 2 * moves - 1;
        let bounds = Numbers { proof: allowance.hopeless, disproof: NEVER };
        // With moves left out, the root's result is not that of its position, so it stays out of the table.
        let mut children = self.attacks(root, first_moves, plies, timer);
        match self.search_children(root, &mut children, plies, bounds, timer) {
            Status::Mate(mate) => Verdict::Mate(self.table.line(mate)),
            Status::NoMate => Verdict::NoMate,
            Status::Open(_) => Verdict::Unknown,
        }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.table.is_full()
    }

    /// Works on a position until it is solved, or one of its numbers reaches its bound.
    fn search(&mut self, position: &Position, plies: u8, bounds: Numbers, timer: &mut Timer) -> Status {
        let moves = position.legal_moves();
        if let Some(status) = self.known_result(position, plies, moves.len()) {
            return status;
        }
        let key = key(position, plies);
        let first_node = timer.nodes();
        self.line.push(position.key());
        let mut node = self.table.take_open(key, plies).unwrap_or_else(|| {
            let children = match attacker_moves(plies) {
                true => self.attacks(position, &moves, plies, timer),
                false => defences(position, &moves),
            };
            OpenNode { children, effort: 0 }
        });
        let status = self.search_children(position, &mut node.children, plies, bounds, timer);
        self.line.pop();
        node.effort += timer.nodes() - first_node;
        match status {
            Status::Mate(mate) => self.table.store_mate(key, mate),
            Status::NoMate => self.table.store_no_mate(key, plies),
            Status::Open(_) => self.table.store_open(key, plies, node),
        }
        status
    }

    fn search_children(
        &mut self,
        position: &Position,
        children: &mut [Child],
        plies: u8,
        bounds: Numbers,
        timer: &mut Timer,
    ) -> Status {
        let is_attacker = attacker_moves(plies);
        let bounds = Work::of(bounds, is_attacker);
        loop {
            let Choice { work, best, second_best } = Choice::among(children, is_attacker);
            let numbers = work.numbers(is_attacker);
            if numbers.disproof == 0 {
                return Status::NoMate;
            }
            if numbers.proof == 0 {
                return Status::Mate(self.main_line(children));
            }
            let must_pause = timer.has_stopped() || timer.nodes() >= self.last_node || self.table.is_full();
            if work.to_win >= bounds.to_win || work.to_lose >= bounds.to_lose || must_pause {
                return Status::Open(numbers);
            }
            let child = &mut children[best];
            if is_attacker && !child.was_made {
                self.make_attack(position, child, plies, timer);
                continue;
            }
            let others_to_lose = work.to_lose - Work::of(child.status.numbers(), is_attacker).to_lose.min(work.to_lose);
            // A child keeps its turn until it is well behind the next best, since coming back costs a node.
            let patience = second_best.saturating_add(second_best / 3 + LEAST_TURN);
            let child_bounds = Work { to_win: bounds.to_win.min(patience), to_lose: bounds.to_lose - others_to_lose };
            timer.count_node();
            child.status = self.search(&position.play(child.mv), plies - 1, child_bounds.numbers(is_attacker), timer);
        }
    }

    /// Checks are made at once, since they decide how promising the position is. Most other moves never are.
    fn attacks(&self, position: &Position, moves: &[Move], plies: u8, timer: &mut Timer) -> Vec<Child> {
        let guess = guess::unmade_attacks(position);
        let mut children = Vec::with_capacity(moves.len());
        for &mv in moves {
            let is_check = position.gives_check(mv);
            // The last move must check.
            if plies == 1 && !is_check {
                continue;
            }
            let mut child = Child { mv, status: Status::Open(guess(mv)), was_made: false };
            if is_check && !timer.has_stopped() {
                self.make_attack(position, &mut child, plies, timer);
            }
            if let Status::Mate(_) = child.status {
                return vec![child];
            }
            children.push(child);
        }
        children
    }

    /// Replaces the guess from before the move by what the position after it shows.
    fn make_attack(&self, position: &Position, child: &mut Child, plies: u8, timer: &mut Timer) {
        timer.count_node();
        let after = position.play(child.mv);
        let replies = after.count_moves();
        child.was_made = true;
        child.status = self.known_result(&after, plies - 1, replies).unwrap_or_else(|| {
            let guess = guess::made_attack(&after, child.mv, replies as u32);
            let marks_time = self.line.contains(&after.key());
            Status::Open(if marks_time { Numbers { proof: MARKING_TIME, ..guess } } else { guess })
        });
    }

    /// The result of a position with so many `moves`, if the laws or the table give it.
    fn known_result(&self, position: &Position, plies: u8, moves: usize) -> Option<Status> {
        if moves == 0 && !attacker_moves(plies) && position.in_check() {
            return Some(Status::Mate(MATE_ON_THE_BOARD));
        }
        let key = key(position, plies);
        if moves == 0 || plies == 0 || self.is_drawn(position) || self.table.has_no_mate_within(key, plies) {
            return Some(Status::NoMate);
        }
        self.table.mate_within(key, plies).map(Status::Mate)
    }

    fn is_drawn(&self, position: &Position) -> bool {
        position.is_fifty_move_draw() || position.lacks_mating_material() || self.repeated.contains(&position.key())
    }

    /// The longest of the children's mates: the attacker has found only one, and the defender has no choice.
    fn main_line(&mut self, children: &[Child]) -> Mate {
        let mates = children.iter().filter_map(|child| match child.status {
            Status::Mate(mate) => Some((child.mv, mate)),
            _ => None,
        });
        let (mv, rest) = mates.max_by_key(|&(_, mate)| self.table.plies(mate)).expect("a proved node has a mate");
        self.table.extend(mv, rest)
    }
}

fn attacker_moves(plies: u8) -> bool {
    plies % 2 == 1
}

fn defences(position: &Position, moves: &[Move]) -> Vec<Child> {
    let guess = guess::unmade_defences(position);
    moves.iter().map(|&mv| Child { mv, status: Status::Open(guess(mv)), was_made: false }).collect()
}

/// Where the fifty-move rule could end a line, its count is part of the position.
fn key(position: &Position, plies: u8) -> u64 {
    let count = position.halfmove_clock();
    match count + i32::from(plies) {
        ..100 => position.key(),
        _ => position.key() ^ (count as u64 + 1).wrapping_mul(0xbf58_476d_1ce4_e5b9),
    }
}
