//! One run for all the games that a study lacks.

use anyhow::Result;

use super::results::StudyResult;
use super::tasks::Task;
use crate::lab::experiments::setup::{Design, Length, Setup, share_games};
use crate::lab::games::book::Book;
use crate::lab::runs::{Block, BookRecord, Pairing};
use crate::variants::Family;

/// A task that lacks only its speed plays so many of its rounds again.
const REPLAYED_ROUNDS: u64 = 36;

/// `starts` has each task's result so far. The tasks become the pairings, in the same order.
pub fn setup(
    tasks: &[&Task],
    starts: &[StudyResult],
    replayed: &[usize],
    design: Design,
    family: &Family,
) -> Result<Setup> {
    let mut setup = Setup::new(Vec::new(), Vec::new(), Length::UntilPrecise);
    let mut bases = Vec::new();
    let mut books = Vec::new();
    for (task, start) in tasks.iter().zip(starts) {
        let experiment = &task.goal.experiment;
        let first = index_of_player(&mut setup, task, &experiment.players[0], family)?;
        let second = index_of_player(&mut setup, task, &experiment.players[1], family)?;
        bases.push(if design == Design::Apart {
            first
        } else {
            index_of_player(&mut setup, task, &task.goal.base, family)?
        });
        books.push(task.book.as_ref().map(|path| index_of_book(&mut setup, path)).transpose()?);
        let pairing = match experiment.limit.nodes.filter(|_| experiment.is_doubling) {
            Some(nodes) => Pairing::doubling(first, nodes),
            None => Pairing::new("", first, second, experiment.limit),
        };
        let label = task.goal.label.clone();
        setup.pairings.push(Pairing {
            label,
            precision: Some(task.goal.precision),
            earlier: Some(start.evidence()),
            ..pairing
        });
        setup.prefers_virtual_clock |= experiment.virtual_clock;
    }

    let block_from = |members: &[usize]| Block {
        book: books[members[0]],
        // Past every opening that any of them has had.
        first_round: members.iter().map(|&member| starts[member].next_round()).max().unwrap_or(0),
        end_round: Some(starts[members[0]].end_round()),
        ..Block::default()
    };
    for &task in replayed {
        setup.pairings[task].precision = None;
        let end_round = Some(starts[task].end_round().min(REPLAYED_ROUNDS));
        setup.blocks.push(Block { apart: vec![task], book: books[task], end_round, ..Block::default() });
    }
    let mut left: Vec<usize> = (0..tasks.len()).filter(|task| !replayed.contains(task)).collect();
    while let Some(&next) = left.first() {
        let conditions = |task: usize| (bases[task], books[task], setup.pairings[task].limit);
        let alike: Vec<usize> = left.iter().copied().filter(|&task| conditions(task) == conditions(next)).collect();
        let mut shared = Block::default();
        share_games(&mut shared, &alike, design, bases[next], &setup.players, &setup.pairings);
        shared.apart.clear();
        let members: Vec<usize> = shared.pairings().collect();
        let block = match members.contains(&next) && block_from(&members).first_round < starts[next].end_round() {
            true => Block { shared_designs: shared.shared_designs, ..block_from(&members) },
            false => Block { apart: vec![next], ..block_from(&[next]) },
        };
        left.retain(|&task| block.pairings().all(|pairing| pairing != task));
        setup.blocks.push(block);
    }
    Ok(setup)
}

fn index_of_player(setup: &mut Setup, task: &Task, name: &str, family: &Family) -> Result<usize> {
    let player = task.sources.player(name, family)?;
    anyhow::ensure!(player.limit.is_none(), "a study sets every player's limit, so {name} cannot have its own");
    if let Some(index) = setup.players.iter().position(|known| known.spec == player.spec) {
        return Ok(index);
    }
    setup.players.push(player);
    Ok(setup.players.len() - 1)
}

fn index_of_book(setup: &mut Setup, path: &std::path::Path) -> Result<usize> {
    let book = Book::read(path)?;
    if let Some(index) = setup.further_books.iter().position(|(known, _)| known.sha256 == book.sha256) {
        return Ok(index);
    }
    setup.further_books.push((BookRecord::new(path, None, &book)?, book));
    Ok(setup.further_books.len() - 1)
}
