//! Moves that come out best first, without being sorted: most nodes want only one or two.

use arrayvec::ArrayVec;

use crate::chess::movegen::Sink;
use crate::chess::{MAX_MOVES, Move};

const LANES: usize = 8;
const MOST_SCORE: i32 = i16::MAX as i32 - 1;

pub struct Queue {
    /// Moves in the low halves and their scores in the high ones, so that no two are equal and the largest is best.
    entries: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The entry that came out last.
    last: i32,
    /// The one after it, once that has been looked for. Until then it equals `last`.
    next: i32,
    left: usize,
}

impl Sink for Queue {
    #[inline(always)]
    fn single(&mut self, mv: Move) {
        self.entries.push(mv.bits().into());
    }
}

impl Queue {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: ArrayVec::new(), last: 0, next: 0, left: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.left = 0;
    }

    /// Whether no move has been put in.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Readies the moves that were put in. Scores count only as far as 16 bits reach.
    #[inline(always)]
    pub fn score(&mut self, score: impl Fn(Move) -> i32) {
        for entry in &mut self.entries {
            let mv = Move::from_present_bits(*entry as u16);
            *entry = packed(mv, score(mv));
        }
        self.last = i32::MAX;
        self.next = self.last;
        self.left = self.entries.len();
        // Fills the last vector with entries that would come out after every move.
        let _ = self.entries.try_extend_from_slice(&[i32::MIN; LANES - 1]);
    }

    /// Drops the moves still to come that are not wanted.
    #[inline(always)]
    pub fn retain(&mut self, is_wanted: impl Fn(Move) -> bool) {
        let last = self.last;
        let mut left = 0;
        for entry in &mut self.entries {
            let stays = (*entry > i32::MIN) & (*entry < last) & is_wanted(Move::from_present_bits(*entry as u16));
            *entry = std::hint::select_unpredictable(stays, *entry, i32::MIN);
            left += usize::from(stays);
        }
        self.left = left;
        self.next = self.last;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        self.last = self.next;
        self.left -= 1;
        Some(mv)
    }

    /// The move that `pop` will give next.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Move> {
        if self.left == 0 {
            return None;
        }
        if self.next == self.last {
            self.next = self.largest_below_last();
        }
        Some(Move::from_present_bits(self.next as u16))
    }

    /// Counted up from the last entry with wrapping, it is the largest of all.
    #[inline(always)]
    fn largest_below_last(&self) -> i32 {
        let mut largest = [0; LANES];
        for vector in self.entries.as_chunks::<LANES>().0 {
            largest = std::array::from_fn(|lane| largest[lane].max(vector[lane].wrapping_sub(self.last) as u32));
            // Keeps the compiler from vectorising this loop a second time, which makes it several times slower.
            std::hint::black_box(());
        }
        self.last.wrapping_add_unsigned(largest.into_iter().fold(0, u32::max))
    }
}

#[inline(always)]
fn packed(mv: Move, score: i32) -> i32 {
    score.clamp(-MOST_SCORE, MOST_SCORE) << 16 | i32::from(mv.bits())
}

#[test]
fn every_move_comes_out_once_in_the_order_of_its_score() {
    use crate::chess::movegen::ALL;
    let score = |mv: Move| i32::from(mv.bits().wrapping_mul(40_503) as i16) / 2 * 2 % 30_000;
    for position in crate::chess::tests::random_game(1, 200) {
        let mut queue = Queue::new();
        let mut sorted = position.legal_moves().to_vec();
        position.generate::<ALL>(&mut queue);
        queue.score(score);
        sorted.sort_by_key(|&mv| std::cmp::Reverse((score(mv), mv.bits())));
        for (index, &mv) in sorted.iter().enumerate() {
            for _ in 0..index % 3 {
                assert_eq!(queue.peek(), Some(mv));
            }
            assert_eq!(queue.pop(), Some(mv));
        }
        assert_eq!((queue.peek(), queue.pop()), (None, None));
    }
}
