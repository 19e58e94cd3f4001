//! Hears of each game in turn: counts it, prints and writes what is due, and says when the games must stop.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::console::Console;
use super::contest::Contest;
use super::files::GameFile;
use super::pgn::Record;
use super::schedule::ScheduledGame;
use super::scoreboard::Scoreboard;
use super::settings::{Format, Level, Settings};
use super::{Persona, config, cutechess_lines, lines, warnings};
use crate::chess::Color;
use crate::lab::games::game::Played;
use crate::lab::games::openings::Opening;
use crate::lab::games::pgn::RESULTS;
use crate::lab::games::referee::Cause;
use crate::lab::system::console::warn;

/// Very short games would otherwise spend their time on saving.
const LEAST_SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Why the games stop before the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Decided,
    /// Under `-strict`.
    Warned,
    /// Without `-recover`.
    Crashed,
}

pub struct Reporter<'a> {
    contest: &'a Contest,
    console: &'a Console,
    pub scoreboard: Scoreboard<'a>,
    pgn: Option<GameFile>,
    epd: Option<GameFile>,
    pub stop: Option<Stop>,
    /// The last game that has been counted, unless a report has followed it.
    unreported: Option<ScheduledGame>,
    /// By engine, how its games ended, and why it forfeited.
    endings: Vec<BTreeMap<String, u64>>,
    forfeits: Vec<Vec<Cause>>,
    /// When the config was last saved, and after how many games. `None` if it is not to be.
    saved: Option<(Instant, u64)>,
}

impl<'a> Reporter<'a> {
    pub fn new(contest: &'a Contest, console: &'a Console) -> Self {
        let config_name = &contest.settings.config_name;
        let scoreboard = Scoreboard::new(contest);
        let can_save =
            || config::check_replaceable(Path::new(config_name)).inspect_err(|error| warn(&error.to_string())).is_ok();
        Self {
            contest,
            console,
            pgn: None,
            epd: None,
            stop: scoreboard.reached().map(|_| Stop::Decided),
            unreported: None,
            endings: vec![BTreeMap::new(); contest.players.len()],
            forfeits: vec![Vec::new(); contest.players.len()],
            saved: (!config_name.is_empty() && can_save()).then(|| (Instant::now(), scoreboard.games())),
            scoreboard,
        }
    }

    /// It comes last before the games, so that a command line that is refused empties no file.
    pub fn open_files(&mut self) -> Result<()> {
        let Settings { pgn, epd, .. } = &self.contest.settings;
        let is_resumed = self.scoreboard.games() > 0;
        self.pgn = GameFile::open(&pgn.file, pgn.append_file || is_resumed, pgn.crc)?;
        self.epd = GameFile::open(&epd.file, epd.append_file || is_resumed, false)?;
        Ok(())
    }

    pub fn announce(&self, game: &ScheduledGame) {
        let [white, black] = self.contest.names(game.players);
        self.console
            .say([format!("Started game {} of {} ({white} vs {black})", game.number, self.contest.schedule.total)]);
    }

    pub fn take(&mut self, game: &ScheduledGame, opening: &Opening, played: &Played) -> Result<ControlFlow<()>> {
        self.stop = self.hear(game, opening, played)?;
        Ok(if self.stop.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn hear(&mut self, game: &ScheduledGame, opening: &Opening, played: &Played) -> Result<Option<Stop>> {
        let Contest { persona, settings, .. } = self.contest;
        let warnings = warnings::of_game(self.contest, game, opening, played);
        let is_faulty = !warnings.is_empty() || played.ending.is_forfeit();
        warnings.into_iter().for_each(|lines| self.console.warn(lines));
        for (level, note) in warnings::for_log(self.contest, game, opening, played) {
            self.console.note(level, &note);
        }
        let has_crashed = matches!(played.ending, Cause::Crash | Cause::Hang | Cause::Flood) && !settings.recover;
        if has_crashed && *persona == Persona::Fastchess {
            let number = game.number;
            self.console.warn(vec![format!(
                "Game {number} stalled / disconnected and no recover option set for engine, stopping tournament."
            )]);
        }
        self.write(&Record { contest: self.contest, game, opening, played })?;

        let [white, black] = self.contest.names(game.players);
        let result = RESULTS[usize::from(played.white_half_points)];
        let reason = lines::reason(*persona, played);
        let finished = format!("Finished game {} ({white} vs {black}): {result} {{{reason}}}", game.number);
        self.console.note(Level::Trace, &finished);
        self.console.say([finished]);
        self.note_ending(game, played, &reason);
        let is_counted = self.scoreboard.add(game, opening, played);
        let stop = if is_faulty && settings.more.is_strict {
            Some(Stop::Warned)
        } else if has_crashed {
            Some(Stop::Crashed)
        } else {
            self.scoreboard.reached().map(|_| Stop::Decided)
        };
        if is_counted {
            self.after_count(game);
        }
        Ok(stop)
    }

    fn write(&mut self, record: &Record) -> Result<()> {
        if let Some(file) = &mut self.pgn
            && let Some(checksum) = file.add(&record.to_pgn())?
        {
            self.console.say([format!("File {} has CRC32: {checksum:#x}", file.name)]);
        }
        if let Some(file) = &mut self.epd {
            file.add(&record.to_epd())?;
        }
        Ok(())
    }

    fn note_ending(&mut self, game: &ScheduledGame, played: &Played, reason: &str) {
        for (colour, half_points) in
            Color::ALL.into_iter().zip([played.white_half_points, 2 - played.white_half_points])
        {
            let ending = format!("{}{reason}", ["Loss: ", "", "Win: "][usize::from(half_points)]);
            *self.endings[game.players[colour]].entry(ending).or_default() += 1;
        }
        if let Some(offender) = played.offender() {
            self.forfeits[game.players[offender]].push(played.ending);
        }
    }

    /// The report after the last game waits for `closing_lines`.
    fn after_count(&mut self, game: &ScheduledGame) {
        let Contest { settings, schedule, .. } = self.contest;
        let is_last = game.number == schedule.total;
        if is_last || game.number.is_multiple_of(settings.scoreinterval) {
            self.console.say(self.score_line(game.pairing));
        }
        let games_per_report = settings.ratinginterval.saturating_mul(1 + u64::from(self.contest.shows_pairs()));
        let is_report_due = game.number.is_multiple_of(games_per_report) && !is_last;
        if is_report_due {
            self.console.say(self.report());
        }
        self.unreported = (!is_report_due).then_some(*game);
        if game.number.is_multiple_of(settings.more.outcome_interval) && !is_last {
            self.console.say(cutechess_lines::outcomes(self.contest, &self.endings));
        }
        if let Some((time, games)) = self.saved
            && (1..=game.number.saturating_sub(games)).contains(&settings.autosaveinterval)
            && time.elapsed() >= LEAST_SAVE_INTERVAL
        {
            self.save();
        }
    }

    fn score_line(&self, pairing: usize) -> Option<String> {
        let Contest { persona, settings, schedule, players, .. } = self.contest;
        let is_shown = settings.output == Format::Cutechess && (*persona != Persona::Cutechess || players.len() == 2);
        is_shown
            .then(|| lines::score_line(self.contest.names(schedule.pairings[pairing]), self.scoreboard.counts(pairing)))
    }

    fn report(&self) -> Vec<String> {
        match (self.contest.persona, self.contest.settings.output) {
            (Persona::Cutechess, Format::Cutechess) => cutechess_lines::report(self.contest, &self.scoreboard),
            _ => lines::report(self.contest, &self.scoreboard),
        }
    }

    /// Returns the config's name, if it was saved. The games go on without it, as in a folder that is read-only.
    pub fn save(&mut self) -> Option<&'a str> {
        self.saved.take()?;
        let mut settings = Settings { stats: self.scoreboard.stats(), ..self.contest.settings.clone() };
        for (engine, player) in settings.engines.iter_mut().zip(&self.contest.players) {
            engine.name.clone_from(&player.name);
        }
        config::save(&settings).inspect_err(|error| warn(&format!("{error:#}"))).ok()?;
        self.saved = Some((Instant::now(), self.scoreboard.games()));
        Some(&self.contest.settings.config_name)
    }

    /// The last report, and what follows it.
    pub fn closing_lines(&self) -> Vec<String> {
        let Contest { persona, settings, .. } = self.contest;
        let is_decided = self.stop == Some(Stop::Decided);
        let mut lines = Vec::new();
        if *persona == Persona::Cutechess {
            lines.extend(self.unreported.map(|_| self.report()).unwrap_or_default());
            lines.extend(cutechess_lines::outcomes(self.contest, &self.endings));
            return lines;
        }
        if is_decided {
            lines.extend(self.score_line(0));
        }
        if self.unreported.is_some() || is_decided {
            lines.extend(self.report());
        }
        lines.extend(self.scoreboard.accepted().map(|hypothesis| match (persona, settings.output) {
            (Persona::Fastchess, Format::Cutechess) => "Tournament finished".into(),
            _ => format!("SPRT ({}) completed - {hypothesis} was accepted", lines::hypotheses(self.contest)),
        }));
        if settings.output == Format::Fastchess {
            lines.extend(self.forfeit_lines());
        }
        lines
    }

    fn forfeit_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (player, causes) in self.contest.players.iter().zip(&self.forfeits) {
            let count = |kinds: &[Cause]| causes.iter().filter(|cause| kinds.contains(cause)).count();
            let (timeouts, crashes) = (count(&[Cause::TimeLoss]), count(&[Cause::Crash, Cause::Hang, Cause::Flood]));
            if timeouts + crashes > 0 {
                lines.extend([
                    format!("Player: {}", player.name),
                    format!("  Timeouts: {timeouts}"),
                    format!("  Crashed: {crashes}"),
                ]);
            }
        }
        if lines.is_empty() { lines } else { [vec![String::new()], lines, vec![String::new()]].concat() }
    }
}
