//! Playing the games as the other tools do: one by one, with no trial before them and no folder to hold them.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::Persona;
use super::console::Console;
use super::contest::Contest;
use super::openings::OpeningSource;
use super::reporter::Reporter;
use crate::lab::games::game::Conditions;
use crate::lab::launch::open_tablebases;
use crate::lab::players::outside::{Declarations, Outside, check_options};
use crate::lab::players::{Contestant, Player, Reserve};
use crate::lab::runs::Venue;
use crate::lab::runs::series::{Series, SingleGame};
use crate::lab::system::pool::Pool;
use crate::search::Control;

/// The engines, running and not yet told anything.
pub struct Lineup {
    venue: Venue,
    running: Reserve,
    pub has_warned: bool,
}

/// Learns each engine's name and options. It is done first, so that a mistyped option is told of at once.
pub fn start_engines(contest: &mut Contest, console: &Console, interrupt: &Control) -> Result<Lineup> {
    let venue = contest.venue(console.log.as_ref())?;
    let mut lineup = Lineup { venue, running: Reserve::default(), has_warned: false };
    for (index, player) in contest.players.iter_mut().enumerate() {
        let program = player.program().context("an engine is a program")?;
        let mut engine = Outside::new(program, &player.options, contest.settings.more.patience);
        engine.supervise(&lineup.venue.supervision, &player.name, 0);
        let declared = engine.introduce(interrupt).map_err(|error| match contest.persona {
            Persona::Fastchess => anyhow!(
                "Fatal; {} engine startup failure: \"Engine didn't respond to uciok after startup\" ({error:#})",
                player.name
            ),
            _ => error.context(format!("the engine {}", player.name)),
        })?;
        let is_unnamed = contest.settings.engines[index].name.is_empty();
        if contest.persona == Persona::Cutechess && is_unnamed && !declared.engine_name.is_empty() {
            player.name.clone_from(&declared.engine_name);
        }
        if contest.persona != Persona::Lab {
            lineup.has_warned |= drop_bad_options(player, &declared, console);
        }
        contest.declared[index] = declared;
        lineup.running.adopt(index, player, Contestant::Outside(Box::new(engine)));
    }
    Ok(lineup)
}

/// Both tools warn and play on, and scripts look for the warning. Returns whether there were any.
fn drop_bad_options(player: &mut Player, declared: &Declarations, console: &Console) -> bool {
    let bad: Vec<_> = player.options.extract_if(.., |(name, value)| declared.command(name, value).is_err()).collect();
    for (name, value) in &bad {
        console.warn(vec![match declared.has(name) {
            true => format!("Warning; Invalid value for option {name}; {value}"),
            false => format!("Warning; {} doesn't have option {name}", player.name),
        }]);
    }
    !bad.is_empty()
}

pub fn play(contest: &Contest, lineup: Lineup, reporter: &mut Reporter, pool: &Pool) -> Result<()> {
    let Contest { settings, players, schedule, declared, .. } = contest;
    let mut openings = OpeningSource::new(contest)?;
    for (player, declared) in players.iter().zip(declared) {
        check_options(declared, &player.options, openings.rules)
            .with_context(|| format!("the engine {}", player.name))?;
    }
    let tablebases = contest.tablebase_folders().map(open_tablebases).transpose()?;
    let conditions = Conditions {
        adjudication: contest.adjudication(),
        tablebases: tablebases.as_ref(),
        time_margin: Duration::ZERO,
        measures_effort: false,
        pause: lineup.venue.pause,
    };
    let series = Series { players, venue: &lineup.venue, conditions, patience: settings.more.patience };
    reporter.open_files()?;

    let to_play = (reporter.scoreboard.games()..schedule.total).map(|earlier| schedule.game(earlier));
    let (mut unannounced, mut unfinished) = (to_play.clone(), to_play.clone());
    unannounced.by_ref().take(pool.jobs).for_each(|game| reporter.announce(&game));
    let games = to_play.map(|game| Ok(SingleGame { players: game.players, opening: openings.of(&game)? }));
    series.play(games, lineup.running, pool, |opening, played| {
        let flow = reporter.take(&unfinished.next().context("a game was not scheduled")?, opening, played)?;
        if let Some(next) = unannounced.next().filter(|_| flow.is_continue()) {
            reporter.announce(&next);
        }
        Ok(flow)
    })
}
