//! What each of their flags means to the lab. Defaults are fastchess's.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail, ensure};

use super::engine;
use super::words::{self, Flag};
use crate::lab::games::openings::Order;
use crate::lab::games::referee::{Adjudication, Convention};
use crate::lab::launch::RunFlags;
use crate::lab::launch::flags::{MOST_GAMES, parse_duration};
use crate::lab::players::Player;
use crate::lab::stats::{Model, Sprt};
use crate::lab::system::console::{remark, warn};
use crate::random::Random;

const MOST_CONCURRENCY: usize = 4096;
const USUAL_TIMEOUTS: [&str; 3] = ["startup-ms=10000", "ucinewgame-ms=60000", "ping-ms=60000"];

#[derive(Default)]
pub struct Arguments {
    pub players: Vec<Player>,
    /// How many of the first players meet all the others.
    pub hosts: usize,
    pub flags: RunFlags,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub pgn: Option<PgnOut>,
    pub event: String,
    pub site: String,
    pub prints_as_cutechess: bool,
    /// Pairs between two reports; 0 for none before the end.
    pub rating_interval: u64,
    schedule: Schedule,
    /// Settings for every player. A later one wins.
    timeouts: Vec<String>,
}

pub struct PgnOut {
    pub path: PathBuf,
    pub appends: bool,
}

/// The flags that mean something only together.
#[derive(Default)]
struct Schedule {
    rounds: Option<NonZeroU64>,
    games: Option<NonZeroU64>,
    repeats: bool,
    is_gauntlet: bool,
    seeds: Option<NonZeroU32>,
    is_chess960: bool,
}

impl Arguments {
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut flags = words::split(words)?;
        let each: Vec<String> = flags.extract_if(.., |flag| flag.name == "-each").flat_map(|flag| flag.words).collect();
        let engines: Vec<Flag> = flags.extract_if(.., |flag| flag.name == "-engine").collect();

        let mut arguments =
            Self { concurrency: 1, rating_interval: 10, event: "?".into(), site: "?".into(), ..Self::default() };
        arguments.timeouts = USUAL_TIMEOUTS.map(String::from).into();
        arguments.flags.adjudication.usual = Adjudication {
            resign_moves: 0,
            draw_moves: 0,
            max_moves: 0,
            convention: Convention::Fastchess { two_sided: false },
            ..Adjudication::USUAL
        };
        for mut flag in flags {
            arguments.take(&mut flag)?;
            flag.refuse_rest()?;
        }
        ensure!(engines.len() > 1, "give two or more of -engine");
        let mut margins = Vec::new();
        for flag in engines {
            let engine = engine::parse(flag, &each, &arguments.timeouts)?;
            margins.push(engine.time_margin_ms.filter(|&margin| margin > 0));
            arguments.players.push(engine.player);
        }
        ensure!(margins.iter().all(|&margin| margin == margins[0]), "the lab has one timemargin for all engines");
        arguments.flags.timing.time_margin = margins[0];
        arguments.settle()
    }

    fn take(&mut self, flag: &mut Flag) -> Result<()> {
        let rules = &mut self.flags.adjudication.usual;
        match flag.name.as_str() {
            "-rounds" => self.schedule.rounds = Some(flag.plain()?),
            "-games" => self.schedule.games = Some(flag.plain()?),
            "-repeat" => {
                flag.words.retain(|times| times != "2");
                self.schedule.repeats = true;
            }
            "-tournament" => match flag.plain::<String>()?.as_str() {
                "gauntlet" => self.schedule.is_gauntlet = true,
                "roundrobin" | "round-robin" => self.schedule.is_gauntlet = false,
                other => bail!("the lab lacks -tournament {other}"),
            },
            "-seeds" => self.schedule.seeds = Some(flag.plain()?),
            "-variant" => match flag.plain::<String>()?.as_str() {
                "standard" => self.schedule.is_chess960 = false,
                "fischerandom" => self.schedule.is_chess960 = true,
                other => bail!("the lab lacks -variant {other}"),
            },
            "-concurrency" => self.concurrency = flag.plain()?,
            "-use-affinity" => self.flags.timing.pin = true,
            // The lab always restarts an engine that has crashed, and never refuses a concurrency.
            "-recover" | "-force-concurrency" => {}
            "-startup-ms" | "-ucinewgame-ms" | "-ping-ms" => {
                let time: NonZeroU32 = flag.plain()?;
                self.timeouts.push(format!("{}={time}", &flag.name[1..]));
            }
            "-openings" => self.take_openings(flag)?,
            "-srand" => self.flags.openings.seed = Some(flag.plain()?),
            "-sprt" => self.sprt = Some(sprt(flag)?),
            "-resign" => {
                rules.resign_moves = flag.value("movecount")?.unwrap_or(1);
                rules.resign_score = flag.value::<u16>("score")?.unwrap_or(0).max(1);
                rules.convention = Convention::Fastchess { two_sided: flag.value("twosided")?.unwrap_or(false) };
            }
            "-draw" => {
                rules.draw_after = flag.value("movenumber")?.unwrap_or(0);
                rules.draw_moves = flag.value("movecount")?.unwrap_or(1);
                // Theirs is the most that a score may be, and ours the least that it may not.
                rules.draw_score = flag.value::<u16>("score")?.unwrap_or(0).saturating_add(1);
            }
            "-maxmoves" => rules.max_moves = flag.plain()?,
            "-tb" => self.flags.adjudication.syzygy = Some(flag.plain()?),
            "-pgnout" => self.pgn = Some(pgn_out(flag)?),
            "-event" => self.event = flag.plain()?,
            "-site" => self.site = flag.plain()?,
            "-output" => {
                self.prints_as_cutechess =
                    flag.only("format", &["fastchess", "cutechess"])?.is_some_and(|format| format == "cutechess")
            }
            "-report" => drop(flag.only("penta", &["true"])?),
            "-ratinginterval" => self.rating_interval = flag.plain()?,
            // Every pair is saved as it ends.
            "-autosaveinterval" => drop(flag.plain::<u64>()?),
            "--patience" => {
                let time = parse_duration(&flag.plain::<String>()?).map_err(Error::msg).context("--patience")?;
                self.flags.timing.patience = Some(time);
            }
            "--out" => self.flags.out = Some(flag.plain()?),
            other => bail!("the lab lacks {other}; docs/fastchess.md lists the flags that it takes"),
        }
        Ok(())
    }

    fn take_openings(&mut self, flag: &mut Flag) -> Result<()> {
        let openings = &mut self.flags.openings;
        openings.book = Some(flag.text("file").context("-openings needs file=")?.into());
        // The book's own text says which it is.
        flag.only("format", &["epd", "pgn"])?;
        flag.only("policy", &["default", "round"])?;
        let is_random = flag.only("order", &["sequential", "random"])?.is_some_and(|order| order == "random");
        openings.book_order = Some(if is_random { Order::Random } else { Order::File });
        openings.book_plies = flag.value("plies")?;
        openings.book_start = flag.value::<NonZeroU32>("start")?.map(|start| start.get().into());
        Ok(())
    }

    fn settle(mut self) -> Result<Self> {
        let Schedule { rounds, games, repeats, is_gauntlet, seeds, is_chess960 } = self.schedule;
        let games_per_round = games.map_or(2, u64::from);
        let rounds = rounds.map_or(if games_per_round > 2 { 1 } else { 2 }, u64::from);
        let games_per_round = if repeats { games_per_round.max(2) } else { games_per_round };
        ensure!(
            games_per_round % 2 == 0,
            "the lab plays each opening with both colours, so -games must be even; use -games 2"
        );
        self.flags.games = Some(rounds.saturating_mul(games_per_round).min(MOST_GAMES));

        ensure!(is_gauntlet || seeds.is_none(), "-seeds goes with -tournament gauntlet");
        self.hosts = if is_gauntlet { seeds.map_or(1, |seeds| seeds.get() as usize) } else { self.players.len() };
        ensure!(self.sprt.is_none() || self.players.len() == 2, "-sprt takes two engines");
        ensure!((1..=MOST_CONCURRENCY).contains(&self.concurrency), "-concurrency takes 1 to {MOST_CONCURRENCY}");
        if self.flags.openings.book.is_none() {
            ensure!(!is_chess960, "-variant fischerandom needs -openings");
            warn("without -openings the lab generates them, since games from one position would repeat each other");
        }
        let openings = &mut self.flags.openings;
        if openings.seed.is_none() && openings.book_order != Some(Order::File) {
            let seed = *openings.seed.insert(Random::fresh_seed());
            remark(&format!("The openings' seed is {seed}; -srand {seed} gives the same ones again."));
        }
        Ok(self)
    }
}

fn sprt(flag: &mut Flag) -> Result<Sprt> {
    let mut bound = |key| flag.text(key).with_context(|| format!("-sprt needs {key}="));
    let bounds = format!("{},{}", bound("elo0")?, bound("elo1")?);
    let (elo0, elo1) = Sprt::parse_bounds(&bounds).map_err(Error::msg).context("-sprt")?;
    let is_logistic = flag.only("model", &["normalized", "logistic"])?.is_some_and(|model| model == "logistic");
    let mut rate = |key| {
        let rate = flag.text(key).map_or(Ok(Sprt::USUAL_ERROR_RATE), |text| Sprt::parse_error_rate(&text));
        rate.map_err(Error::msg).with_context(|| format!("-sprt {key}"))
    };
    let model = if is_logistic { Model::Logistic } else { Model::Normalized };
    Ok(Sprt { elo0, elo1, model, alpha: rate("alpha")?, beta: rate("beta")? })
}

/// fastchess has `file=NAME`, and cutechess-cli the name alone.
fn pgn_out(flag: &mut Flag) -> Result<PgnOut> {
    let appends = flag.value("append")?.unwrap_or(true);
    flag.only("notation", &["san"])?;
    // The lab always writes the nodes, and only finished games.
    flag.value::<bool>("nodes")?;
    flag.words.retain(|word| word != "fi" && !word.ends_with("=false"));
    let path = match flag.text("file") {
        Some(path) => path.into(),
        None if flag.words.first().is_some_and(|word| !word.contains('=')) => flag.plain()?,
        None => bail!("-pgnout needs file="),
    };
    Ok(PgnOut { path, appends })
}
