//! The settings, checked, as the lab's own players and rules.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use regex_lite::Regex;

use super::Persona;
use super::schedule::Schedule;
use super::settings::{Adjudicated, BookOrder, Format, Settings, Tournament, Variant};
use super::sprt::{Scale, Test};
use crate::lab::games::referee::{Adjudication, Convention, TablebaseRules};
use crate::lab::launch::flags::MOST_GAMES;
use crate::lab::players::Player;
use crate::lab::players::outside::{Checks, Declarations, Etiquette, Log, Supervision};
use crate::lab::runs::Venue;
use crate::lab::stats::{Model, Sprt};
use crate::lab::system::console::warn;
use crate::lab::system::{affinity, pool};

const MOST_CONCURRENCY: usize = 4096;

pub struct Contest {
    pub persona: Persona,
    pub settings: Settings,
    pub players: Vec<Player>,
    /// By player. They are empty where the games go into a run.
    pub declared: Vec<Declarations>,
    pub schedule: Schedule,
    pub test: Option<Test>,
    pub jobs: usize,
}

impl Contest {
    pub fn new(persona: Persona, mut settings: Settings) -> Result<Self> {
        let Settings { games, rounds, gauntlet_seeds, more, .. } = &settings;
        let counts = [*games, *rounds, *gauntlet_seeds as u64, more.repeats.unwrap_or(1)];
        ensure!(!counts.contains(&0), "the games, rounds, seeds and repeats must each be at least 1");
        settings.rounds = settings.rounds.min(MOST_GAMES / 2);
        let players = settings.engines.iter().map(|engine| engine.player(persona, &settings.more));
        let mut players: Vec<Player> = players.collect::<Result<_>>()?;
        if persona != Persona::Cutechess {
            number_namesakes(&mut players);
        }
        let has_book = !settings.opening.file.is_empty();
        ensure!(has_book || settings.variant == Variant::Standard, "-variant fischerandom needs -openings");
        ensure!(!settings.sprt.enabled || players.len() == 2, "-sprt takes two engines");
        Ok(Self {
            persona,
            declared: vec![Declarations::default(); players.len()],
            players,
            schedule: Schedule::new(persona, &settings),
            test: settings.sprt.enabled.then(|| test_of(persona, &settings)).transpose()?,
            jobs: jobs_of(&settings)?,
            settings,
        })
    }

    pub fn names(&self, players: [usize; 2]) -> [&str; 2] {
        players.map(|player| self.players[player].name.as_str())
    }

    /// Whether a run can hold these games, and judge them as they are asked to be judged.
    pub fn fits_a_run(&self) -> bool {
        let Settings { reverse, stats, engines, tournament, .. } = &self.settings;
        self.schedule.is_in_pairs()
            && !reverse
            && *tournament != Tournament::Pyramid
            && stats.is_empty()
            && engines.iter().all(|engine| engine.book.is_none())
            && self.test.is_none_or(|test| test.scale == Scale::OfModel)
    }

    pub fn keeps_a_run(&self) -> bool {
        (self.persona == Persona::Lab || self.settings.more.out.is_some()) && self.fits_a_run()
    }

    /// Whether chance decides the openings.
    pub fn uses_seed(&self) -> bool {
        self.settings.opening.file.is_empty() || self.settings.opening.order == BookOrder::Random
    }

    /// Whether reports have the figures of pairs.
    pub fn shows_pairs(&self) -> bool {
        self.settings.report_penta
            && self.settings.output == Format::Fastchess
            && self.schedule.is_in_pairs()
            && self.test.is_none_or(|test| test.scale == Scale::OfModel)
    }

    /// Whether a game only counts once the other of its pair has ended. A run's SPRT always goes by pairs.
    pub fn counts_pairs(&self) -> bool {
        self.shows_pairs() || (self.keeps_a_run() && self.test.is_some())
    }

    pub fn adjudication(&self) -> Adjudication {
        let Settings { resign, draw, maxmoves, tb_adjudication, more, .. } = &self.settings;
        let centipawns = |score: u32| score.try_into().unwrap_or(u16::MAX);
        Adjudication {
            resign_score: centipawns(resign.score).max(1),
            resign_moves: if resign.enabled { resign.move_count } else { 0 },
            // Theirs is the most that a score may be, and ours the least that it may not.
            draw_score: centipawns(draw.score).saturating_add(1),
            draw_moves: if draw.enabled { draw.move_count } else { 0 },
            draw_after: draw.move_number,
            max_moves: if maxmoves.enabled { maxmoves.move_count } else { 0 },
            convention: match self.persona {
                Persona::Cutechess => Convention::Cutechess { two_sided: resign.twosided },
                _ => Convention::Fastchess { two_sided: resign.twosided },
            },
            tablebases: TablebaseRules {
                most_pieces: tb_adjudication.max_pieces,
                ignores_fifty_moves: tb_adjudication.ignore_50_move_rule,
                leaves_wins: more.adjudicated == Some(Adjudicated::Draws),
                leaves_draws: more.adjudicated == Some(Adjudicated::Wins),
            },
        }
    }

    pub fn tablebase_folders(&self) -> Option<&str> {
        let tablebases = &self.settings.tb_adjudication;
        tablebases.enabled.then_some(&tablebases.syzygy_dirs)
    }

    pub fn venue(&self, log: Option<&Log>) -> Result<Venue> {
        let Settings { pgn, more, .. } = &self.settings;
        let pattern = |text: &String| Regex::new(text).with_context(|| format!("match_line={text}"));
        let supervision = Supervision {
            etiquette: match self.persona {
                Persona::Lab => Etiquette::Lab,
                Persona::Fastchess => Etiquette::Fastchess,
                Persona::Cutechess => Etiquette::Cutechess,
            },
            checks: if self.settings.check_mate_pvs { Checks::MatePvs } else { Checks::Pvs },
            pings: self.persona == Persona::Fastchess && more.timeouts.contains_key("ping-ms"),
            log: log.filter(|_| self.settings.log.engine_coms).cloned().or(more.debugs.then(Log::on_standard_output)),
            keeps_lines: !pgn.file.is_empty() || self.settings.show_latency,
            patterns: pgn.patterns.iter().map(pattern).collect::<Result<_>>()?,
        };
        Ok(Venue::new(supervision, self.processors()?, Duration::from_millis(self.settings.wait.into())))
    }

    /// As in fastchess, a game that needs several cores is not pinned.
    fn processors(&self) -> Result<Option<Vec<usize>>> {
        if !self.settings.affinity || self.players.iter().any(|player| player.cores_per_game() > 1) {
            return Ok(None);
        }
        let listed = &self.settings.more.processors;
        let processors = if listed.is_empty() { affinity::allowed() } else { listed.clone() };
        let count = processors.len();
        ensure!(self.jobs <= count, "-use-affinity needs a core for each game at a time, and has {count}");
        Ok(Some(processors))
    }
}

/// Scripts split result lines at spaces, so the second `e` is `e_2`.
fn number_namesakes(players: &mut [Player]) {
    for later in 1..players.len() {
        let name = players[later].name.clone();
        let mut number = 1;
        while players[..later].iter().any(|player| player.name == players[later].name) {
            number += 1;
            players[later].name = format!("{name}_{number}");
        }
    }
}

fn test_of(persona: Persona, Settings { sprt, .. }: &Settings) -> Result<Test> {
    let bounds = Sprt::parse_bounds(&format!("{},{}", sprt.elo0, sprt.elo1));
    let (elo0, elo1) = bounds.map_err(Error::msg).context("-sprt elo0= and elo1=")?;
    let rate =
        |rate: f64| Sprt::parse_error_rate(&rate.to_string()).map_err(Error::msg).context("-sprt alpha= and beta=");
    let (model, scale) = match sprt.model.as_str() {
        "normalized" if persona == Persona::Cutechess => (Model::Logistic, Scale::Cutechess),
        "normalized" => (Model::Normalized, Scale::OfModel),
        "logistic" => (Model::Logistic, Scale::OfModel),
        "bayesian" => (Model::Logistic, Scale::BayesElo),
        other => bail!("the lab lacks -sprt model={other}; it takes normalized, logistic or bayesian"),
    };
    Ok(Test { sprt: Sprt { elo0, elo1, model, alpha: rate(sprt.alpha)?, beta: rate(sprt.beta)? }, scale })
}

fn jobs_of(settings: &Settings) -> Result<usize> {
    let count = usize::try_from(settings.concurrency.unsigned_abs()).unwrap_or(usize::MAX);
    let jobs = if settings.concurrency > 0 { count } else { pool::cores().saturating_sub(count).max(1) };
    ensure!(jobs <= MOST_CONCURRENCY, "-concurrency takes up to {MOST_CONCURRENCY}");
    if jobs > pool::cores() && !settings.force_concurrency {
        warn(&format!("-concurrency {jobs} is more than the {} cores here", pool::cores()));
    }
    Ok(jobs)
}
