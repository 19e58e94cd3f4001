//! The prover's work in progress: the positions that are not solved yet, with their moves.
//!
//! All the moves are in one list, so that a node costs no allocation.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbers::Child;

/// These limits hold the memory to about 40 MiB, and 16 more while room is made.
const MOST_NODES: usize = 100_000;
const MOST_CHILDREN: usize = 2_000_000;

pub struct OpenNode {
    /// Their places in the list, which hold until [`OpenNodes::make_room`].
    pub children: Range<usize>,
    /// The nodes spent below it, which says how much it would cost to forget it.
    pub effort: u64,
}

#[derive(Default)]
pub struct OpenNodes {
    /// By key and the plies left.
    nodes: FxHashMap<(u64, u8), OpenNode>,
    pub children: Vec<Child>,
}

impl OpenNodes {
    pub fn add_children(&mut self, children: impl IntoIterator<Item = Child>) -> Range<usize> {
        let start = self.children.len();
        self.children.extend(children);
        start..self.children.len()
    }

    pub fn take(&mut self, key: u64, plies: u8) -> Option<OpenNode> {
        self.nodes.remove(&(key, plies))
    }

    pub fn store(&mut self, key: u64, plies: u8, node: OpenNode) {
        self.nodes.insert((key, plies), node);
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() >= MOST_NODES || self.children.len() >= MOST_CHILDREN
    }

    /// Frees at least half, and the children of every node that is not stored.
    pub fn make_room(&mut self) {
        while self.nodes.len() > MOST_NODES / 2 || self.stored_children() > MOST_CHILDREN / 2 {
            self.forget_cheapest();
        }
        let mut kept = Vec::with_capacity(self.children.capacity());
        for node in self.nodes.values_mut() {
            let start = kept.len();
            kept.extend_from_slice(&self.children[node.children.clone()]);
            node.children = start..kept.len();
        }
        self.children = kept;
    }

    fn stored_children(&self) -> usize {
        self.nodes.values().map(|node| node.children.len()).sum()
    }

    /// Nagai's small-tree collection. Old effort counts for less each time, so abandoned lines go too.
    fn forget_cheapest(&mut self) {
        self.nodes.retain(|_, node| {
            node.effort /= 2;
            node.effort > 0
        });
    }
}

#[test]
fn making_room_keeps_the_nodes_that_cost_most_with_their_moves() {
    use super::numbers::Status;

    let moves = crate::chess::Position::start().legal_moves();
    // The nodes run out first with few moves to each, and the children with many.
    for count in [2, 200] {
        let moves_of = |key: u64| moves.iter().copied().cycle().skip(key as usize % moves.len()).take(count);
        let mut open = OpenNodes::default();
        let mut key = 0;
        while !open.is_full() {
            let children = moves_of(key).map(|mv| Child { mv, status: Status::NoMate, was_made: false });
            let children = open.add_children(children);
            open.store(key, 1, OpenNode { children, effort: if key == 7 { 1000 } else { 1 } });
            key += 1;
        }
        open.make_room();
        assert!(!open.is_full() && open.take(8, 1).is_none());
        let kept = open.take(7, 1).unwrap();
        assert!(open.children[kept.children].iter().map(|child| child.mv).eq(moves_of(7)));
    }
}
