//! Depth-first proof-number search (df-pn, by Ayumu Nagai), within a number of plies.
//!
//! It always works on the line with the fewest defences left to answer. The attacker moves when the plies
//! left are odd. As they only go down, no line can run in a circle.

use arrayvec::ArrayVec;

use super::table::{Mate, MateTable, Numbers};
use crate::chess::{Color, Game, MAX_MOVES, Move, Position, attacks};
use crate::search::Timer;

/// The number of a goal that cannot be reached.
const NEVER: u32 = u32::MAX;

/// What a child may add to its work in one turn, at least.
const LEAST_TURN: u32 = 4;

/// The proof number of a position that is on the line already. Marking time is never needed, but ruling it out
/// would make what is stored depend on the line.
const MARKING_TIME: u32 = 1 << 16;

pub enum Verdict {
    /// Its line, to the mate.
    Mate(Vec<Move>),
    NoMate,
    Unknown,
}

#[derive(Clone, Copy)]
enum Status {
    Mate(Mate),
    NoMate,
    Open(Numbers),
}

impl Status {
    fn numbers(self) -> Numbers {
        match self {
            Self::Mate(_) => Numbers { proof: 0, disproof: NEVER },
            Self::NoMate => Numbers { proof: NEVER, disproof: 0 },
            Self::Open(numbers) => numbers,
        }
    }
}

/// The two numbers as the side to move sees them: the work to reach its goal, and to see it fail.
#[derive(Clone, Copy)]
struct Work {
    to_win: u32,
    to_lose: u32,
}

impl Work {
    fn of(numbers: Numbers, is_attacker: bool) -> Self {
        match is_attacker {
            true => Self { to_win: numbers.proof, to_lose: numbers.disproof },
            false => Self { to_win: numbers.disproof, to_lose: numbers.proof },
        }
    }

    fn numbers(self, is_attacker: bool) -> Numbers {
        match is_attacker {
            true => Numbers { proof: self.to_win, disproof: self.to_lose },
            false => Numbers { proof: self.to_lose, disproof: self.to_win },
        }
    }
}

struct Child {
    mv: Move,
    status: Status,
}

/// What a node's children add up to, and which of them to work on.
struct Choice {
    work: Work,
    best: usize,
    /// The work to win by the next best.
    second_best: u32,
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
        nodes: u64,
        timer: &mut Timer,
    ) -> Verdict {
        self.last_node = timer.nodes().saturating_add(nodes);
        self.line = vec![root.key()];
        let no_bounds = Numbers { proof: NEVER, disproof: NEVER };
        match self.search_moves(root, first_moves, 2 * moves - 1, no_bounds, timer) {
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
        self.line.push(position.key());
        let status = self.search_moves(position, &position.legal_moves(), plies, bounds, timer);
        self.line.pop();
        let key = key(position, plies);
        match status {
            Status::Mate(mate) => self.table.store_mate(key, mate),
            Status::NoMate => self.table.store_no_mate(key, plies),
            Status::Open(numbers) => self.table.store_numbers(key, plies, numbers),
        }
        status
    }

    fn search_moves(
        &mut self,
        position: &Position,
        moves: &[Move],
        plies: u8,
        bounds: Numbers,
        timer: &mut Timer,
    ) -> Status {
        let is_attacker = plies % 2 == 1;
        let bounds = Work::of(bounds, is_attacker);
        let mut children = ArrayVec::<Child, MAX_MOVES>::new();
        // The last move must check.
        for &mv in moves.iter().filter(|&&mv| plies > 1 || position.gives_check(mv)) {
            if timer.has_stopped() {
                return Status::Open(Numbers { proof: 1, disproof: 1 });
            }
            timer.count_node();
            let status = self.first_look(&position.play(mv), plies - 1);
            children.push(Child { mv, status });
            if Work::of(status.numbers(), is_attacker).to_win == 0 {
                break;
            }
        }
        loop {
            let Choice { work, best, second_best } = choose(&children, is_attacker);
            let numbers = work.numbers(is_attacker);
            if numbers.disproof == 0 {
                return Status::NoMate;
            }
            if numbers.proof == 0 {
                return Status::Mate(self.main_line(&children));
            }
            let must_pause = timer.has_stopped() || timer.nodes() >= self.last_node || self.table.is_full();
            if work.to_win >= bounds.to_win || work.to_lose >= bounds.to_lose || must_pause {
                return Status::Open(numbers);
            }
            let child = &mut children[best];
            let others_to_lose = work.to_lose - Work::of(child.status.numbers(), is_attacker).to_lose.min(work.to_lose);
            // A child keeps its turn until it is well behind the next best, since coming back costs a move list.
            let patience = second_best.saturating_mul(2).saturating_add(LEAST_TURN);
            let child_bounds = Work { to_win: bounds.to_win.min(patience), to_lose: bounds.to_lose - others_to_lose };
            timer.count_node();
            child.status = self.search(&position.play(child.mv), plies - 1, child_bounds.numbers(is_attacker), timer);
        }
    }

    /// What is known of a position without searching it.
    fn first_look(&self, position: &Position, plies: u8) -> Status {
        let moves = position.count_moves() as u32;
        let is_defender = plies.is_multiple_of(2);
        if moves == 0 && is_defender && position.in_check() {
            return Status::Mate(Mate::ON_THE_BOARD);
        }
        if moves == 0 || plies == 0 || self.is_drawn(position) {
            return Status::NoMate;
        }
        let key = key(position, plies);
        if let Some(mate) = self.table.mate_within(key, plies) {
            return Status::Mate(mate);
        }
        if self.table.has_no_mate_within(key, plies) {
            return Status::NoMate;
        }
        let mut numbers = self.table.numbers(key, plies).unwrap_or_else(|| guess(position, moves, is_defender));
        if self.line.contains(&position.key()) {
            numbers.proof = numbers.proof.max(MARKING_TIME);
        }
        Status::Open(numbers)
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

/// A mate is nearer when the defender has few moves, its king few squares, and it is in check.
fn guess(position: &Position, moves: u32, is_defender: bool) -> Numbers {
    if is_defender {
        let quietness = if position.in_check() { 0 } else { 2 };
        Numbers { proof: moves + 2 * flights(position, position.side()) + quietness, disproof: 1 }
    } else {
        Numbers { proof: 1 + flights(position, !position.side()), disproof: moves }
    }
}

/// How many squares a side's king could step to.
fn flights(position: &Position, color: Color) -> u32 {
    let king = position.king(color);
    let others = position.occupied() ^ king.bitboard();
    let steps = attacks::king(king) & !position.colored(color);
    steps.into_iter().filter(|&square| !position.is_attacked(square, !color, others)).count() as u32
}

/// One good move is enough to win, and every move must fail to lose.
fn choose(children: &[Child], is_attacker: bool) -> Choice {
    let mut choice = Choice { work: Work { to_win: NEVER, to_lose: 0 }, best: 0, second_best: NEVER };
    for (index, child) in children.iter().enumerate() {
        let work = Work::of(child.status.numbers(), is_attacker);
        if work.to_win < choice.work.to_win {
            choice.second_best = choice.work.to_win;
            choice.work.to_win = work.to_win;
            choice.best = index;
        } else {
            choice.second_best = choice.second_best.min(work.to_win);
        }
        // Only a solved node may reach `NEVER`.
        choice.work.to_lose = choice.work.to_lose.saturating_add(work.to_lose).min(NEVER - 1);
    }
    choice
}

/// Where the fifty-move rule could end a line, its count is part of the position.
fn key(position: &Position, plies: u8) -> u64 {
    let count = position.halfmove_clock();
    match count + i32::from(plies) {
        ..100 => position.key(),
        _ => position.key() ^ (count as u64 + 1).wrapping_mul(0xbf58_476d_1ce4_e5b9),
    }
}
