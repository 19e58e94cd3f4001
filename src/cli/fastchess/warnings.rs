//! What is wrong with an engine, in the words of fastchess, which scripts look for.

use super::contest::Contest;
use super::schedule::ScheduledGame;
use super::settings::Level;
use super::{Persona, lines};
use crate::lab::games::account::RaisedObjection;
use crate::lab::games::game::Played;
use crate::lab::games::openings::Opening;
use crate::lab::players::Fault;
use crate::lab::players::outside::{Flaw, ending_words, has_form_of_move};

/// Each has one line, or several.
pub fn of_game(contest: &Contest, game: &ScheduledGame, opening: &Opening, played: &Played) -> Vec<Vec<String>> {
    let Contest { persona, settings, .. } = contest;
    let names = contest.names(game.players);
    // cutechess-cli itself looks only for illegal moves.
    let is_thorough = *persona != Persona::Cutechess || settings.more.is_strict || settings.check_mate_pvs;
    let objections = played.account.objections.iter();
    let objections = objections.filter(|raised| is_thorough || matches!(raised.objection.flaw, Flaw::IllegalPvMove(_)));
    let mut warnings: Vec<_> = objections.map(|raised| of_objection(raised, names, opening, played)).collect();
    if let Some((fault, offender)) = played.account.fault.as_ref().zip(played.offender()) {
        warnings.extend(of_fault(fault, names[offender]).into_iter().map(|warning| vec![warning]));
    }
    if settings.more.is_strict {
        warnings.truncate(1);
    }
    if settings.more.is_test_environment {
        warnings = warnings.into_iter().map(|lines| vec![lines.join(" :: ")]).collect();
    }
    warnings
}

fn of_objection(raised: &RaisedObjection, names: [&str; 2], opening: &Opening, played: &Played) -> Vec<String> {
    let RaisedObjection { objection, against, ply } = raised;
    let (name, info) = (names[*against], &objection.info);
    let heading = match &objection.flaw {
        Flaw::IllegalPvMove(mv) => format!("Illegal PV move - move {mv} from {name}"),
        Flaw::PvPastEnding(ending, mv) => {
            format!("PV continues after {} - move {mv} from {name}", ending_words(*ending))
        }
        Flaw::ShortMatePv => format!("Incomplete mating PV - from {name}"),
        Flaw::LongMatePv => format!("Too long mating PV - from {name}"),
        Flaw::MatePvWithoutMate => format!("Mating PV does not end with checkmate - from {name}"),
        Flaw::MoveIsNotPv(mv) => format!("Bestmove does not match beginning of last PV - move {mv} from {name}"),
        Flaw::NoScore => return vec![format!("Warning; No info line available to extract score from engine {name}")],
        Flaw::UnreadableScore => return vec![format!("Warning; Could not extract score from engine {name}: {info}")],
        Flaw::MateForBoth { opposed, own } => {
            let (opponent, other) = (names[!*against], !*against);
            format!("Sign mismatch in mate scores {opposed} and {own} from {opponent} ({other}) and {name} ({against})")
        }
    };
    let is_of_both = matches!(objection.flaw, Flaw::MateForBoth { .. });
    let made = played.account.moves.iter().map(|account| &account.mv).take(ply + usize::from(is_of_both));
    let moves: Vec<String> = opening.moves.iter().chain(made).map(|mv| mv.to_uci(opening.rules)).collect();
    let start =
        if opening.has_usual_start() { "startpos".into() } else { format!("fen {}", opening.fen_of(&opening.start)) };
    vec![
        format!("Warning; {heading}"),
        format!("{}; {info}", if is_of_both { "Infos" } else { "Info" }),
        format!("Position; {start}"),
        format!("Moves; {}", moves.join(" ")),
    ]
}

fn of_fault(fault: &Fault, name: &str) -> Vec<String> {
    match fault {
        Fault::IllegalMove(mv) => {
            let misspelt = format!(
                "Warning; Move does not match uci move format, lowercase and 4/5 chars. Move {mv} played by {name}"
            );
            let illegal =
                format!("Warning; Illegal move {} played by {name}", if mv.is_empty() { "<none>" } else { mv });
            if mv.is_empty() || has_form_of_move(mv) { vec![illegal] } else { vec![misspelt, illegal] }
        }
        Fault::Hang | Fault::Flood => vec![format!("Warning; Engine {name} is not responsive")],
        Fault::Time { .. } | Fault::Crash => Vec::new(),
    }
}

/// What only the log is told.
pub fn for_log(contest: &Contest, game: &ScheduledGame, opening: &Opening, played: &Played) -> Vec<(Level, String)> {
    let names = contest.names(game.players);
    let mut notes = Vec::new();
    if contest.settings.show_latency {
        let first = opening.position().side();
        for (account, mover) in played.account.moves.iter().zip([first, !first].into_iter().cycle()) {
            let [elapsed, reported] = [account.elapsed, account.remarks.time].map(|time| time.as_millis() as i128);
            let times = format!("{}ms (elapsed: {elapsed}, reported: {reported})", elapsed - reported);
            notes.push((Level::Info, format!("Engine {} latency: {times}", names[mover])));
        }
    }
    if let Some(offender) = played.offender() {
        let misdeed = lines::reason(contest.persona, played).replacen(&offender.to_string(), names[offender], 1);
        notes.push((Level::Warn, format!("Game {}: Engine {misdeed}{}", game.number, played.account.last_words)));
    }
    notes
}
