//! What the search knows of a node, beside its position.

use super::layout::{NODE_KIND, SHORTFALL, SHORTFALL_BANDS, TABLE_ENTRY};
use crate::chess::Move;
use crate::search::table::Entry;
use crate::search::{Depth, Score};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Situation {
    pub depth: Depth,
    pub alpha: Score,
    pub evaluation: Score,
    pub entry: Option<Entry>,
    /// The table's move is left out, to learn whether it is singular.
    pub excludes_move: bool,
    /// `None` after a null move.
    pub last_move: Option<Move>,
    pub expects_cutoff: bool,
    pub improving: bool,
    pub was_pv: bool,
}

impl Situation {
    #[inline(always)]
    pub(super) fn rows(&self) -> [usize; 3] {
        let shortfall = SHORTFALL + SHORTFALL_BANDS * self.depth_band() + self.shortfall_band();
        [shortfall, NODE_KIND + self.kind(), TABLE_ENTRY + self.entry_band()]
    }

    #[inline(always)]
    pub(super) fn depth_band(&self) -> usize {
        const BY_PLIES: [usize; 11] = [0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 7];
        BY_PLIES[self.depth.whole().clamp(0, 10) as usize]
    }

    /// How far the evaluation is below alpha, in bands that widen with the distance.
    #[inline(always)]
    fn shortfall_band(&self) -> usize {
        const EDGES: [i32; SHORTFALL_BANDS - 1] = [-45, -30, -15, 0, 15, 30, 45, 60, 90, 120, 150, 180, 280, 380, 480];
        band(self.alpha - self.evaluation, &EDGES)
    }

    #[inline(always)]
    fn kind(&self) -> usize {
        let has_table_move = self.entry.is_some_and(|entry| entry.mv.is_some());
        number(&[self.expects_cutoff, self.improving, self.was_pv, has_table_move])
    }

    /// What an earlier search found: its bound, whether it was nearly as deep, and its score beside alpha.
    #[inline(always)]
    fn entry_band(&self) -> usize {
        const EDGES: [i32; 7] = [-150, -60, -20, 1, 20, 60, 150];
        let Some(Entry { score, bound: Some(bound), depth, .. }) = self.entry else { return self.excludes_move.into() };
        let is_deep = depth + Depth::plies(2) >= self.depth;
        16 * bound as usize + 8 * usize::from(is_deep) + band(score - self.alpha, &EDGES)
    }
}

/// How many of the edges the value reaches.
#[inline(always)]
fn band(value: i32, edges: &[i32]) -> usize {
    let mut band = 0;
    for index in 0..edges.len() {
        band += usize::from(value >= edges[index]);
    }
    band
}

/// The flags as binary digits, the first the highest.
#[inline(always)]
pub(super) fn number(flags: &[bool]) -> usize {
    let mut number = 0;
    for index in 0..flags.len() {
        number = 2 * number + usize::from(flags[index]);
    }
    number
}
