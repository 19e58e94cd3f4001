//! Depth-first proof-number search (df-pn, by Ayumu Nagai), within a number of plies.
//!
//! It always works on the line with the fewest defences left to answer. The attacker moves when the plies
//! left are odd. As they only go down, no line can run in a circle.

use std::ops::Range;

use super::guess;
use super::numbers::{Child, Choice, Mate, NEVER, Numbers, Status, Work};
use super::open::{OpenNode, OpenNodes};
use super::table::{MATE_ON_THE_BOARD, MateTable};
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
    open: OpenNodes,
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
        Self { table: MateTable::new(), open: OpenNodes::default(), repeated, line: Vec::new(), last_node: 0 }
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
        loop {
            // With moves left out, the root's result is not that of its position, so it stays out of the table.
            let children = self.attacks(root, first_moves, plies, timer);
            match self.search_children(root, children, plies, bounds, timer) {
                Status::Mate(mate) => return Verdict::Mate(self.table.line(mate)),
                Status::NoMate => return Verdict::NoMate,
                // Only here is no node being worked on, so that children may move.
                Status::Open(_) if self.open.is_full() => self.open.make_room(),
                Status::Open(_) => return Verdict::Unknown,
            }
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
        let mut node = self.open.take(key, plies).unwrap_or_else(|| {
            let children = match attacker_moves(plies) {
                true => self.attacks(position, &moves, plies, timer),
                false => self.defences(position, &moves),
            };
            OpenNode { children, effort: 0 }
        });
        let status = self.search_children(position, node.children.clone(), plies, bounds, timer);
        self.line.pop();
        node.effort += timer.nodes() - first_node;
        match status {
            Status::Mate(mate) => self.table.store_mate(key, mate),
            Status::NoMate => self.table.store_no_mate(key, plies),
            Status::Open(_) => self.open.store(key, plies, node),
        }
        status
    }

    fn search_children(
        &mut self,
        position: &Position,
        children: Range<usize>,
        plies: u8,
        bounds: Numbers,
        timer: &mut Timer,
    ) -> Status {
        let is_attacker = attacker_moves(plies);
        let bounds = Work::of(bounds, is_attacker);
        loop {
            let Choice { work, best, second_best } = Choice::among(&self.open.children[children.clone()], is_attacker);
            let numbers = work.numbers(is_attacker);
            if numbers.disproof == 0 {
                return Status::NoMate;
            }
            if numbers.proof == 0 {
                return Status::Mate(self.main_line(children));
            }
            if work.to_win >= bounds.to_win || work.to_lose >= bounds.to_lose || self.must_pause(timer) {
                return Status::Open(numbers);
            }
            let place = children.start + best;
            let child = self.open.children[place];
            if is_attacker && !child.was_made {
                self.open.children[place] = self.made_attack(position, child.mv, plies, timer);
                continue;
            }
            let others_to_lose = work.to_lose - Work::of(child.status.numbers(), is_attacker).to_lose.min(work.to_lose);
            // A child keeps its turn until it is well behind the next best, since coming back costs a node.
            let patience = second_best.saturating_add(second_best / 3 + LEAST_TURN);
            let child_bounds = Work { to_win: bounds.to_win.min(patience), to_lose: bounds.to_lose - others_to_lose };
            timer.count_node();
            let status = self.search(&position.play(child.mv), plies - 1, child_bounds.numbers(is_attacker), timer);
            self.open.children[place].status = status;
        }
    }

    fn must_pause(&self, timer: &Timer) -> bool {
        timer.has_stopped() || timer.nodes() >= self.last_node || self.table.is_full() || self.open.is_full()
    }

    /// Checks are made at once, since they decide how promising the position is. Most other moves never are.
    fn attacks(&mut self, position: &Position, moves: &[Move], plies: u8, timer: &mut Timer) -> Range<usize> {
        let guess = guess::unmade_attacks(position);
        let start = self.open.children.len();
        for &mv in moves {
            let is_check = position.gives_check(mv);
            // The last move must check.
            if plies == 1 && !is_check {
                continue;
            }
            let child = match is_check && !timer.has_stopped() {
                true => self.made_attack(position, mv, plies, timer),
                false => Child::unmade(mv, guess(mv)),
            };
            if let Status::Mate(_) = child.status {
                return self.open.add_children([child]);
            }
            self.open.children.push(child);
        }
        start..self.open.children.len()
    }

    fn defences(&mut self, position: &Position, moves: &[Move]) -> Range<usize> {
        let guess = guess::unmade_defences(position);
        self.open.add_children(moves.iter().map(|&mv| Child::unmade(mv, guess(mv))))
    }

    /// The position after a move shows more than the guess from before it.
    fn made_attack(&self, position: &Position, mv: Move, plies: u8, timer: &mut Timer) -> Child {
        timer.count_node();
        let after = position.play(mv);
        let replies = after.count_moves();
        let status = self.known_result(&after, plies - 1, replies).unwrap_or_else(|| {
            let guess = guess::made_attack(&after, mv, replies as u32);
            let marks_time = self.line.contains(&after.key());
            Status::Open(if marks_time { Numbers { proof: MARKING_TIME, ..guess } } else { guess })
        });
        Child { mv, status, was_made: true }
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
    fn main_line(&mut self, children: Range<usize>) -> Mate {
        let mates = self.open.children[children].iter().filter_map(|child| match child.status {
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

/// Where the fifty-move rule could end a line, its count is part of the position.
fn key(position: &Position, plies: u8) -> u64 {
    let count = position.halfmove_clock();
    match count + i32::from(plies) {
        ..100 => position.key(),
        _ => position.key() ^ (count as u64 + 1).wrapping_mul(0xbf58_476d_1ce4_e5b9),
    }
}
