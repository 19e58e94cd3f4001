//! Tens of thousands of games at once. The card searches, and the processor referees its last moves meanwhile.
#![allow(unsafe_code)]

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, Error, Result, ensure};
use cudarc::driver::{CudaModule, CudaSlice, PushKernelArg};

use super::card::{BLOCK_THREADS, Card};
use super::messages::{Report, TURNS_PER_REPORT};
use super::network;
use super::refereeing::{Outcome, Worker};
use crate::engine::Engine;
use crate::eval::network::AnyNetwork;
use crate::lab::system::pool::Pool;
use crate::learn::train::selfplay::Style;
use crate::random::Random;

pub const KERNELS: [&str; 12] = [
    include_str!("kernels/bitboard.cu"),
    include_str!("kernels/board.cu"),
    include_str!("kernels/activity.cu"),
    include_str!("kernels/motifs.cu"),
    include_str!("kernels/network.cu"),
    include_str!("kernels/exchange.cu"),
    include_str!("kernels/moves.cu"),
    include_str!("kernels/history.cu"),
    include_str!("kernels/game.cu"),
    include_str!("kernels/enter.cu"),
    include_str!("kernels/advance.cu"),
    include_str!("kernels/play.cu"),
];
/// More would leave each thread too few registers.
const BLOCKS_PER_PROCESSOR: usize = 4;
const PLIES: usize = 24;
/// A lane plays on for up to two launches after its game is decided, so a launch is about a move long.
const MOST_STEPS_PER_LAUNCH: u64 = 800;
/// A lane is slow, so deeper games would take hours to end.
const MOST_NODES: u64 = 50_000;

/// The games under way. They outlast a network.
pub struct Games<'a> {
    card: &'a Card,
    style: Style<'a>,
    workers: Vec<Worker<'a>>,
    states: CudaSlice<u8>,
    accumulators: CudaSlice<u8>,
    reports: CudaSlice<Report>,
}

impl<'a> Games<'a> {
    /// For networks of up to `most_width`. Each of the `judges` makes the openings of one thread.
    pub fn new(card: &'a Card, style: Style<'a>, most_width: usize, judges: Vec<Engine>) -> Result<Self> {
        ensure!(style.nodes <= MOST_NODES, "on a card, --nodes is at most {MOST_NODES}");
        let lanes = card.processors * BLOCKS_PER_PROCESSOR * BLOCK_THREADS;
        let module = compile(card, most_width, &KERNELS)?;
        let mut sizes = card.stream.alloc_zeros::<u64>(2)?;
        // SAFETY: the kernel writes two numbers.
        unsafe { card.stream.launch_builder(&module.load_function("sizes")?).arg(&mut sizes).launch(card.grid(1)) }?;
        let sizes = card.stream.clone_dtoh(&sizes)?;
        let for_each_lane = |bytes: u64| {
            let total = lanes * bytes as usize;
            card.stream.alloc_zeros(total).with_context(|| format!("the card lacks {} MiB for its games", total >> 20))
        };
        let share = lanes.div_ceil(judges.len());
        let workers = judges.into_iter().zip((0..lanes).step_by(share));
        let workers = workers.map(|(judge, first)| Worker::new(first..lanes.min(first + share), judge));
        Ok(Self {
            card,
            style,
            workers: workers.collect(),
            states: for_each_lane(sizes[0])?,
            accumulators: for_each_lane(sizes[1])?,
            reports: card.stream.alloc_zeros(lanes)?,
        })
    }

    /// Plays with this network, from openings that the seed decides, until `take` breaks.
    pub fn play(
        &mut self,
        network_file: &[u8],
        seed: u64,
        pool: &Pool,
        mut take: impl FnMut(Outcome) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (width, weights) = network::laid_out(network_file)?;
        let weights = self.card.stream.clone_htod(&weights)?;
        let module = compile(self.card, width, &KERNELS)?;
        self.search_afresh(&module)?;
        let mut networks = vec![AnyNetwork::load(network_file).map_err(Error::msg)?; self.workers.len()];
        for (number, worker) in self.workers.iter_mut().enumerate() {
            worker.random = Random::stream(seed, number as u64);
        }
        self.card.stream.memset_zeros(&mut self.reports)?;
        let mut flow = ControlFlow::Continue(());
        loop {
            let reports = self.card.stream.clone_dtoh(&self.reports).context("playing on the card")?;
            let is_last = flow.is_break();
            if !is_last {
                self.launch(&module, &weights)?;
            }
            let tasks = self.workers.iter_mut().zip(&mut networks);
            let style = self.style;
            let mut all = Outcome::default();
            for outcome in pool.map(tasks, |(worker, network), _| worker.follow(&reports, style, network))? {
                all.finished.extend(outcome.finished);
                all.nodes += outcome.nodes;
            }
            flow = take(all)?;
            if is_last {
                return Ok(());
            }
        }
    }

    fn search_afresh(&mut self, module: &Arc<CudaModule>) -> Result<()> {
        let kernel = module.load_function("search_afresh")?;
        let grid = self.card.grid(self.reports.len());
        // SAFETY: there is a state for each thread.
        unsafe { self.card.stream.launch_builder(&kernel).arg(&mut self.states).launch(grid) }?;
        Ok(())
    }

    /// Returns while the card is still at work.
    fn launch(&mut self, module: &Arc<CudaModule>, weights: &CudaSlice<i16>) -> Result<()> {
        let card = self.card;
        let starts = self.workers.iter_mut().flat_map(|worker| worker.starts.drain(..)).collect::<Vec<_>>();
        if !starts.is_empty() {
            let count = starts.len() as u32;
            let kernel = module.load_function("start_games")?;
            let starts = card.stream.clone_htod(&starts)?;
            let mut call = card.stream.launch_builder(&kernel);
            // SAFETY: each start names a lane of its own.
            unsafe { call.arg(&mut self.states).arg(&starts).arg(&count).launch(card.grid(starts.len())) }?;
        }
        let nodes = self.style.nodes as u32;
        let steps = self.style.nodes.min(MOST_STEPS_PER_LAUNCH) as u32;
        let grid = card.grid(self.reports.len());
        let kernel = module.load_function("play")?;
        let mut call = card.stream.launch_builder(&kernel);
        call.arg(weights).arg(&mut self.states).arg(&mut self.accumulators).arg(&mut self.reports);
        // SAFETY: the weights have the kernel's width, and each thread has a state, accumulators and a report.
        unsafe { call.arg(&nodes).arg(&steps).launch(grid) }?;
        Ok(())
    }
}

pub fn compile(card: &Card, width: usize, files: &[&str]) -> Result<Arc<CudaModule>> {
    let constants =
        [("BLOCKS_PER_PROCESSOR", BLOCKS_PER_PROCESSOR), ("PLIES", PLIES), ("TURNS_PER_REPORT", TURNS_PER_REPORT)];
    card.compile(width, &constants.map(|(name, value)| (name, value.to_string())), files)
}
