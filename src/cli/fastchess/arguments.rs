//! What each flag sets. Both tools' flags are taken under any name; only defaults and meanings differ.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};

use anyhow::{Context, Error, Result, bail, ensure};

use super::engine::Engine;
use super::settings::{BookFormat, BookOrder, Draw, Format, Policy, Settings};
use super::words::{self, Flag};
use super::{Persona, config, files};
use crate::lab::launch::flags::parse_duration;

const MOST_PROCESSORS: usize = 1 << 16;

/// The settings, with what the flags mean only together.
struct Reader {
    persona: Persona,
    settings: Settings,
    has_rounds: bool,
    has_repeat: bool,
}

pub fn parse(persona: Persona, words: &[String]) -> Result<Settings> {
    let mut flags = words::split(words)?;
    let each: Vec<String> = flags.extract_if(.., |flag| flag.name == "-each").flat_map(|flag| flag.words).collect();
    // A config replaces every setting, so it is read first, wherever it stands.
    flags.sort_by_key(|flag| flag.name != "-config");
    let mut reader = Reader { persona, settings: Settings::usual(persona), has_rounds: false, has_repeat: false };
    for mut flag in flags {
        reader.take(&mut flag)?;
        flag.refuse_rest()?;
    }
    for engine in &mut reader.settings.engines {
        engine.take_each(&each)?;
    }
    ensure!(reader.settings.engines.len() > 1, "give two or more of -engine");
    reader.settle_length();
    Ok(reader.settings)
}

impl Reader {
    fn take(&mut self, flag: &mut Flag) -> Result<()> {
        let settings = &mut self.settings;
        match flag.name.as_str() {
            "-engine" => settings.engines.push(Engine::parse(flag)?),
            "-quick" => take_quick(flag, settings)?,
            "-config" => self.has_rounds |= config::take(flag, settings)?,
            "-rounds" => {
                settings.rounds = flag.plain::<NonZeroU64>()?.get();
                self.has_rounds = true;
            }
            "-games" => settings.games = flag.plain::<NonZeroU64>()?.get(),
            "-repeat" => {
                let times = flag.optional()?.map_or(2, NonZeroU64::get);
                self.has_repeat = true;
                match self.persona {
                    Persona::Fastchess => settings.games = times,
                    Persona::Cutechess | Persona::Lab => settings.more.repeats = Some(times),
                }
            }
            "-noswap" => settings.noswap = true,
            "-reverse" => settings.reverse = true,
            "-wait" => settings.wait = flag.plain()?,
            "-tournament" => settings.tournament = flag.plain_choice()?,
            "-seeds" => settings.gauntlet_seeds = flag.plain::<NonZeroUsize>()?.get(),
            "-variant" => settings.variant = flag.plain_choice()?,
            "-concurrency" => settings.concurrency = flag.plain()?,
            "-force-concurrency" => settings.force_concurrency = true,
            "-use-affinity" => {
                settings.affinity = true;
                let list = flag.optional::<String>()?;
                settings.more.processors = list.as_deref().map_or(Ok(Vec::new()), processors)?;
            }
            "-recover" => settings.recover = true,
            "-startup-ms" | "-ucinewgame-ms" | "-ping-ms" => {
                let time = flag.plain::<NonZeroU32>()?.get();
                settings.more.timeouts.insert(flag.name[1..].into(), time);
            }
            "-openings" => take_openings(flag, settings)?,
            // Books are always held in memory.
            "-bookmode" => drop(flag.has("ram") || flag.has("disk")),
            "-srand" => {
                settings.seed = flag.plain()?;
                settings.more.is_seed_given = true;
            }
            "-sprt" => take_test(flag, settings)?,
            "-check-mate-pvs" => settings.check_mate_pvs = true,
            "-strict" => settings.more.is_strict = true,
            "--patience" => {
                let time = parse_duration(&flag.plain::<String>()?).map_err(Error::msg).context("--patience")?;
                settings.more.patience = Some(time);
            }
            "--out" => settings.more.out = Some(flag.plain()?),
            _ => take_adjudication(flag, settings)?,
        }
        Ok(())
    }

    fn settle_length(&mut self) {
        let Settings { games, rounds, more, .. } = &mut self.settings;
        match self.persona {
            Persona::Cutechess => return,
            // fastchess takes more than two games a round for a mix-up of the two flags.
            Persona::Fastchess if *games > 2 && *rounds <= 2 => std::mem::swap(games, rounds),
            Persona::Lab if *games > 2 && !self.has_rounds && self.has_repeat => *rounds = 1,
            Persona::Lab if self.has_repeat => *games = (*games).max(more.repeats.unwrap_or(2)),
            Persona::Fastchess | Persona::Lab => {}
        }
        more.repeats = more.repeats.filter(|&repeats| repeats != 2);
        // What is left is cutechess-cli's way of asking for many openings in a round.
        if *games > 2 && more.repeats.is_none() {
            let total = rounds.saturating_mul(*games);
            *games = if total.is_multiple_of(2) { 2 } else { 1 };
            *rounds = total / *games;
        }
    }
}

fn take_adjudication(flag: &mut Flag, settings: &mut Settings) -> Result<()> {
    let Settings { resign, draw, maxmoves, tb_adjudication, more, .. } = settings;
    match flag.name.as_str() {
        "-resign" => {
            resign.enabled = true;
            flag.set("movecount", &mut resign.move_count)?;
            flag.set("score", &mut resign.score)?;
            flag.set("twosided", &mut resign.twosided)?;
        }
        "-draw" => {
            draw.enabled = true;
            flag.set("movenumber", &mut draw.move_number)?;
            flag.set("movecount", &mut draw.move_count)?;
            flag.set("score", &mut draw.score)?;
        }
        "-maxmoves" => {
            maxmoves.enabled = true;
            maxmoves.move_count = flag.plain()?;
        }
        "-tb" => {
            tb_adjudication.enabled = true;
            tb_adjudication.syzygy_dirs = flag.plain()?;
        }
        "-tbpieces" => tb_adjudication.max_pieces = flag.plain()?,
        "-tbignore50" => tb_adjudication.ignore_50_move_rule = true,
        "-tbadjudicate" => more.adjudicated = Some(flag.plain_choice()?),
        _ => take_output(flag, settings)?,
    }
    Ok(())
}

fn take_output(flag: &mut Flag, settings: &mut Settings) -> Result<()> {
    match flag.name.as_str() {
        "-pgnout" => take_pgn(flag, settings)?,
        "-epdout" => {
            flag.set("append", &mut settings.epd.append_file)?;
            settings.epd.file = file_name(flag, "epd")?;
        }
        "-crc32" => flag.set("pgn", &mut settings.pgn.crc)?,
        "-event" => settings.pgn.event_name = std::mem::take(&mut flag.words).join(" "),
        "-site" => settings.pgn.site = std::mem::take(&mut flag.words).join(" "),
        "-output" => flag.choose("format", &mut settings.output)?,
        "-report" => flag.set("penta", &mut settings.report_penta)?,
        "-ratinginterval" => settings.ratinginterval = flag.plain()?,
        "-scoreinterval" => settings.scoreinterval = flag.plain()?,
        "-outcomeinterval" => settings.more.outcome_interval = flag.plain()?,
        "-autosaveinterval" => settings.autosaveinterval = flag.plain()?,
        "-resultformat" => drop(flag.has("default")),
        "-show-latency" => settings.show_latency = true,
        "-testEnv" => settings.more.is_test_environment = true,
        "-debug" => settings.more.debugs = true,
        "-log" => {
            let log = &mut settings.log;
            flag.set("file", &mut log.file)?;
            flag.choose("level", &mut log.level)?;
            flag.set("append", &mut log.append_file)?;
            flag.set("compress", &mut log.compress)?;
            flag.set("realtime", &mut log.realtime)?;
            flag.set("engine", &mut log.engine_coms)?;
        }
        other => bail!("the lab lacks {other}; -help lists the flags that it takes"),
    }
    Ok(())
}

fn take_pgn(flag: &mut Flag, Settings { pgn, .. }: &mut Settings) -> Result<()> {
    let tracks = &mut pgn.tracks;
    for (key, setting) in [
        ("append", &mut pgn.append_file),
        ("min", &mut pgn.min),
        ("nodes", &mut tracks.track_nodes),
        ("seldepth", &mut tracks.track_seldepth),
        ("nps", &mut tracks.track_nps),
        ("hashfull", &mut tracks.track_hashfull),
        ("tbhits", &mut tracks.track_tbhits),
        ("timeleft", &mut tracks.track_timeleft),
        ("latency", &mut tracks.track_latency),
        ("pv", &mut tracks.track_pv),
    ] {
        flag.set(key, setting)?;
    }
    flag.choose("notation", &mut pgn.notation)?;
    pgn.patterns.extend(flag.texts("match_line"));
    pgn.min |= flag.has("min");
    // Only finished games are ever written.
    flag.has("fi");
    pgn.file = file_name(flag, "pgn")?;
    Ok(())
}

/// fastchess has `file=NAME` or nothing, and cutechess-cli the name alone.
fn file_name(flag: &mut Flag, ending: &str) -> Result<String> {
    let dated = || format!("fastchess_{}.{ending}", files::compact_time());
    Ok(flag.text("file").or(flag.optional()?).unwrap_or_else(dated))
}

fn take_openings(flag: &mut Flag, Settings { opening, more, .. }: &mut Settings) -> Result<()> {
    flag.set("file", &mut opening.file)?;
    ensure!(!opening.file.is_empty(), "-openings needs file=");
    opening.format = format_of(&opening.file);
    flag.choose("format", &mut opening.format)?;
    flag.choose("order", &mut opening.order)?;
    flag.choose("policy", more.policy.get_or_insert(Policy::Encounter))?;
    flag.set("plies", &mut opening.plies)?;
    opening.start = flag.value("start")?.map_or(opening.start, NonZeroU32::get);
    Ok(())
}

/// It only goes into the config. The lab tells a book's format by its text.
fn format_of(book: &str) -> BookFormat {
    if book.ends_with(".pgn") { BookFormat::Pgn } else { BookFormat::Epd }
}

fn take_test(flag: &mut Flag, Settings { sprt, .. }: &mut Settings) -> Result<()> {
    sprt.enabled = true;
    flag.set("elo0", &mut sprt.elo0)?;
    flag.set("elo1", &mut sprt.elo1)?;
    flag.set("alpha", &mut sprt.alpha)?;
    flag.set("beta", &mut sprt.beta)?;
    flag.set("model", &mut sprt.model)
}

fn take_quick(flag: &mut Flag, settings: &mut Settings) -> Result<()> {
    let commands = flag.texts("cmd");
    ensure!(commands.len() == 2, "-quick takes two of cmd=");
    for (number, command) in (1..).zip(&commands) {
        let name = if commands[0] == commands[1] { format!("{command}{number}") } else { command.clone() };
        let words = vec![format!("cmd={command}"), format!("name={name}"), "tc=10+0.1".into()];
        settings.engines.push(Engine::parse(&mut Flag { name: flag.name.clone(), words })?);
    }
    settings.opening.file = flag.text("book").context("-quick needs book=")?;
    settings.opening.format = format_of(&settings.opening.file);
    settings.opening.order = BookOrder::Random;
    settings.games = 2;
    settings.rounds = 25_000;
    settings.concurrency = -2;
    settings.recover = true;
    settings.draw = Draw { move_number: 30, move_count: 8, score: 8, enabled: true };
    settings.output = Format::Cutechess;
    Ok(())
}

/// Reads a list such as `3,5,7-11`.
fn processors(list: &str) -> Result<Vec<usize>> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse().ok().filter(|&last| last < MOST_PROCESSORS)?)
    };
    let ranges: Option<Vec<_>> = list.split(',').map(|part| range(part).filter(|range| !range.is_empty())).collect();
    let ranges =
        ranges.with_context(|| format!("-use-affinity cannot be {list:?}; it takes a list such as 3,5,7-11"))?;
    Ok(Vec::from_iter(std::collections::BTreeSet::from_iter(ranges.into_iter().flatten())))
}

#[test]
fn games_and_rounds_are_read_as_each_tool_reads_them() {
    for (persona, flags, games, rounds) in [
        (Persona::Fastchess, "", 2, 2),
        (Persona::Fastchess, "-games 6", 2, 6),
        (Persona::Fastchess, "-games 6 -rounds 1", 1, 6),
        (Persona::Fastchess, "-games 6 -repeat", 2, 2),
        (Persona::Fastchess, "-repeat 1 -rounds 7", 1, 7),
        (Persona::Cutechess, "", 1, 1),
        (Persona::Cutechess, "-games 6 -repeat", 6, 1),
        (Persona::Lab, "-games 6", 2, 6),
        (Persona::Lab, "-games 6 -repeat", 2, 3),
        (Persona::Lab, "-games 4 -rounds 10", 2, 20),
        (Persona::Lab, "-games 1 -rounds 5 -repeat", 2, 5),
        (Persona::Lab, "-games 1 -rounds 5", 1, 5),
    ] {
        let line = format!("-engine cmd=a -engine cmd=b {flags}");
        let settings = parse(persona, &line.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap();
        assert_eq!((settings.games, settings.rounds), (games, rounds), "{persona:?} {flags}");
    }
}
