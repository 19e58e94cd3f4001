//! Time management, and noticing that a search must end.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::allotment::{allot, available};
use super::{Control, Limits, Trend};
use crate::knobs::TimeKnobs;

/// A fraction of a millisecond at any speed that the search runs at.
const NODES_PER_POLL: u64 = 512;
/// The target's factor by how many iterations the best move has lasted.
const STABILITY_FACTORS: [f64; 6] = [1.9, 1.35, 1.1, 0.95, 0.85, 0.78];
/// The least and the most that the score's trend multiplies the target by.
const TREND_FACTORS: (f64, f64) = (0.85, 1.5);
const LEAST_FACTOR: f64 = 0.1;

/// What the threads of one search share, beside the table.
#[derive(Default)]
pub struct SharedCounters {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
    finished: AtomicBool,
}

impl SharedCounters {
    /// Stops the helpers.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }
}

/// One thread's count of its nodes, and its view of the limits.
#[derive(Clone)]
pub struct Timer {
    start: Instant,
    virtual_nps: Option<NonZeroU64>,
    /// No iteration starts after about this.
    target: Option<Duration>,
    deadline: Option<Duration>,
    node_limit: u64,
    soft_node_limit: u64,
    effort: u64,
    control: Control,
    shared: Arc<SharedCounters>,
    nodes: u64,
    /// How many of those are in the shared count.
    shared_nodes: u64,
    next_poll: u64,
    stopped: bool,
    is_helper: bool,
}

/// How settled the choice of move looks.
#[derive(Clone, Copy)]
pub struct Confidence {
    pub trend: Trend,
    /// The best move's share of the nodes.
    pub node_share: f64,
    pub is_only_move: bool,
}

impl Timer {
    pub fn new(
        limits: &Limits,
        fullmove: u16,
        knobs: &TimeKnobs,
        control: &Control,
        shared: &Arc<SharedCounters>,
    ) -> Self {
        let allotment = limits.clock.map(|clock| allot(clock, available(clock, limits), fullmove, knobs));
        let deadline = allotment.map(|allotment| allotment.deadline);
        let move_time = limits.move_time.map(|time| time.saturating_sub(limits.overhead));
        Self {
            start: Instant::now(),
            virtual_nps: limits.virtual_nps,
            target: allotment.map(|allotment| allotment.target),
            deadline: deadline.into_iter().chain(move_time).min(),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            soft_node_limit: limits.soft_nodes.unwrap_or(u64::MAX),
            effort: limits.effort.unwrap_or(u64::MAX),
            control: control.clone(),
            shared: shared.clone(),
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            stopped: false,
            is_helper: false,
        }
    }

    pub fn unlimited() -> Self {
        Self::new(&Limits::default(), 1, &crate::knobs::Knobs::BASE.time, &Control::default(), &Arc::default())
    }

    /// A helper's timer: it stops with the main thread, and never earlier by choice.
    pub fn for_helper(&self) -> Self {
        Self { target: None, soft_node_limit: u64::MAX, is_helper: true, ..self.clone() }
    }

    pub fn is_helper(&self) -> bool {
        self.is_helper
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The time that counts against the limits, once so many nodes are searched.
    fn charged(&self, total_nodes: u64) -> Duration {
        match self.virtual_nps {
            Some(nps) => Duration::from_secs_f64(total_nodes as f64 / nps.get() as f64),
            None => self.elapsed(),
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// This thread's.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Every thread's.
    pub fn total_nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.nodes - self.shared_nodes
    }

    #[inline(always)]
    pub fn has_stopped(&self) -> bool {
        self.stopped
    }

    #[cfg(test)]
    pub fn set_stopped(&mut self, stopped: bool) {
        self.stopped = stopped;
    }

    pub fn count_tablebase_hit(&self) {
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.shared.tablebase_hits.load(Relaxed)
    }

    /// Looks at the limits, and decides when to look again.
    #[cold]
    pub fn poll(&mut self) {
        let fresh = self.nodes - self.shared_nodes;
        self.shared_nodes = self.nodes;
        let total = self.shared.nodes.fetch_add(fresh, Relaxed) + fresh;
        let allowed = self.further_nodes(total);
        self.stopped = allowed.is_none();
        self.next_poll = allowed.map_or(u64::MAX, |nodes| self.nodes + nodes);
    }

    /// How many more nodes to search before the next poll; `None` to stop now.
    fn further_nodes(&self, total: u64) -> Option<u64> {
        // The first stretch is always searched, so that even an empty clock gets a sensible move.
        let has_begun = self.nodes > 0;
        if has_begun && (self.control.is_stopped() || self.shared.finished.load(Relaxed)) {
            return None;
        }
        if self.control.is_pondering() {
            return Some(NODES_PER_POLL);
        }
        let is_out_of_time = has_begun && self.deadline.is_some_and(|deadline| self.charged(total) >= deadline);
        if is_out_of_time || total >= self.node_limit {
            return None;
        }
        Some(NODES_PER_POLL.min(self.node_limit - total))
    }

    /// Whether another iteration is worth starting.
    pub fn allows_iteration(&self, confidence: Confidence, knobs: &TimeKnobs) -> bool {
        let mut factor = if confidence.is_only_move { 0.05 } else { 1.0 };
        if knobs.stability {
            let stable_iterations = confidence.trend.stable_iterations.min(STABILITY_FACTORS.len() - 1);
            factor *= weighted(STABILITY_FACTORS[stable_iterations], knobs.stability_weight);
        }
        if knobs.node_share {
            factor *= weighted(1.5 * (1.5 - confidence.node_share), knobs.node_share_weight);
        }
        if knobs.score_trend {
            let (least, most) = TREND_FACTORS;
            factor *= (1.0 + f64::from(confidence.trend.fall * knobs.score_trend_weight) / 1000.0).clamp(least, most);
        }
        let nodes = self.total_nodes();
        let seconds = || self.charged(nodes).as_secs_f64();
        let in_time = self.target.is_none_or(|target| seconds() < target.as_secs_f64() * factor);
        nodes < self.effort && (self.control.is_pondering() || (in_time && nodes < self.soft_node_limit))
    }
}

/// Stretches a factor's distance from 1.
fn weighted(factor: f64, hundredths: i32) -> f64 {
    let stretched = factor + (factor - 1.0) * f64::from(hundredths - 100) / 100.0;
    stretched.max(LEAST_FACTOR)
}
