//! The search allocates for each iteration's lines, and never for a node.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use standpat::{Control, Game, Limits, Position, Variant};

static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn allocations_do_not_grow_with_nodes() {
    for name in ["default", "chessml", "chal", "romstad"] {
        let (mut engine, game) = (Variant::named(name).unwrap().engine(), Game::new(Position::start()));
        let mut limits = Limits::default();
        limits.nodes = Some(1_000_000);
        let before = ALLOCATIONS.load(Relaxed);
        engine.search(&game, &limits, &Control::default(), &mut |_| {});
        let allocations = ALLOCATIONS.load(Relaxed) - before;
        assert!((1..1000).contains(&allocations), "{name} allocated {allocations} times in a million nodes");
    }
}
