//! The openings of games that go into no run, in the order that the other tools play them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand_mt::Mt64;

use super::Persona;
use super::contest::Contest;
use super::schedule::ScheduledGame;
use super::settings::{BookOrder, Settings, Variant};
use crate::chess::{Position, Rules};
use crate::lab::games::book::listing::Listing;
use crate::lab::games::book::polyglot::{self, Polyglot};
use crate::lab::games::openings::{Opening, Openings};
use crate::random::Random;

/// cutechess-cli's, in moves.
const USUAL_BOOK_DEPTH: usize = 1000;

pub struct OpeningSource<'a> {
    contest: &'a Contest,
    source: Source,
    /// By engine, if they have any.
    books: Vec<Polyglot>,
    /// Chess960 if any opening needs it.
    pub rules: Rules,
}

enum Source {
    Start,
    Listed {
        listing: Listing,
        order: Vec<u32>,
    },
    /// With how many have been made, and the last of them.
    Generated(Box<Openings<'static>>, u64, Position),
}

impl<'a> OpeningSource<'a> {
    pub fn new(contest: &'a Contest) -> Result<Self> {
        let Contest { persona, settings, schedule, .. } = contest;
        let books = engine_books(settings)?;
        let mut rules = if settings.variant == Variant::Chess960 { Rules::Chess960 } else { Rules::Standard };
        let source = if !settings.opening.file.is_empty() {
            let most_plies = settings.opening.plies.try_into().unwrap_or(usize::MAX);
            let listing = Listing::read(Path::new(&settings.opening.file), most_plies)?;
            let mut order = order_of(listing.len(), settings);
            // fastchess keeps one for each round, however many pairings there are.
            let last_used = schedule.game(schedule.total - 1).opening;
            let kept = if *persona == Persona::Fastchess { settings.rounds } else { last_used + 1 };
            order.truncate(kept.try_into().unwrap_or(usize::MAX));
            for &entry in &order {
                if listing.get(entry as usize)?.rules == Rules::Chess960 {
                    rules = Rules::Chess960;
                }
            }
            Source::Listed { listing, order }
        } else if *persona == Persona::Lab && books.is_empty() {
            Source::Generated(Box::new(Openings::new(None, settings.seed)?), 0, Position::start())
        } else {
            Source::Start
        };
        Ok(Self { contest, source, books, rules })
    }

    /// The games must be asked for in their order.
    pub fn of(&mut self, game: &ScheduledGame) -> Result<Opening> {
        let Contest { settings, schedule, .. } = self.contest;
        let mut opening = match &mut self.source {
            Source::Start => Opening::at(Position::start()),
            Source::Listed { listing, order } => {
                listing.get(order[(game.opening % order.len() as u64) as usize] as usize)?
            }
            Source::Generated(openings, made, latest) => {
                if let Some(skipped) = game.opening.checked_sub(*made) {
                    *latest = openings.nth(skipped as usize).context("there are no more openings to generate")?;
                    *made = game.opening + 1;
                }
                Opening::at(latest.clone())
            }
        };
        if settings.variant == Variant::Chess960 {
            opening.rules = Rules::Chess960;
        }
        if !self.books.is_empty() {
            let books = schedule.pairings[game.pairing].map(|engine| &self.books[engine]);
            polyglot::extend(&mut opening, books, &mut Random::stream(settings.seed, game.opening));
        }
        Ok(opening)
    }
}

/// The shuffle is fastchess's, so that workers that share a seed and use either tool do not share openings.
fn order_of(entries: usize, settings: &Settings) -> Vec<u32> {
    let mut order: Vec<u32> = (0..entries as u32).collect();
    if settings.opening.order == BookOrder::Random {
        let mut twister = Mt64::new(settings.seed);
        for place in 0..entries - 1 {
            order.swap(place, place + (twister.next_u64() % (entries - place) as u64) as usize);
        }
    }
    order.rotate_left(settings.opening.start.saturating_sub(1) as usize % entries);
    order
}

fn engine_books(settings: &Settings) -> Result<Vec<Polyglot>> {
    let books = settings.engines.iter().filter_map(|engine| {
        Some(Polyglot::read(Path::new(engine.book.as_ref()?), engine.book_depth.unwrap_or(USUAL_BOOK_DEPTH)))
    });
    let books: Vec<Polyglot> = books.collect::<Result<_>>()?;
    let is_whole = books.is_empty() || books.len() == settings.engines.len();
    ensure!(is_whole, "the lab lacks book= for only some engines; give every engine one");
    Ok(books)
}
