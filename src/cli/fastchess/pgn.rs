//! A game as PGN, with the tags and comments that fastchess gives it.

use std::time::{Duration, SystemTime};

use super::contest::Contest;
use super::schedule::ScheduledGame;
use super::settings::{Notation, Tracks};
use super::{Persona, lines};
use crate::chess::{Color, Move, MoveKind, PieceKind, Position, Rules};
use crate::lab::games::account::MoveAccount;
use crate::lab::games::game::Played;
use crate::lab::games::openings::Opening;
use crate::lab::games::pgn::{self, RESULTS};
use crate::lab::games::referee::Cause;
use crate::lab::players::Fault;
use crate::lab::players::outside::pv_words;
use crate::search::Score;

const LINE_WIDTH: usize = 80;
/// The standard's own tags, which come first.
const ROSTER: usize = 7;

pub struct Record<'a> {
    pub contest: &'a Contest,
    pub game: &'a ScheduledGame,
    pub opening: &'a Opening,
    pub played: &'a Played,
}

impl Record<'_> {
    pub fn to_pgn(&self) -> String {
        let mut tags = self.tags();
        if self.contest.persona == Persona::Cutechess {
            let is_fastchess_only =
                |name: &str, value: &str| name.starts_with("Engine") || (name, value) == ("Termination", "normal");
            tags.retain(|(name, value)| !is_fastchess_only(name, value));
            tags[ROSTER..].sort_unstable();
        }
        let tags = tags.iter().filter(|(_, value)| !value.is_empty());
        let tags: String = tags.map(|(name, value)| pgn::tag_line(name, value)).collect();
        format!("{tags}\n{}\n\n", pgn::wrap(self.movetext().into_iter().chain([self.result().into()]), LINE_WIDTH))
    }

    /// The position at its end.
    pub fn to_epd(&self) -> String {
        let end = self
            .played
            .account
            .moves
            .iter()
            .fold(self.opening.position(), |position, account| position.play(account.mv));
        let fen = self.opening.fen_of(&end);
        if self.contest.persona == Persona::Cutechess {
            return fen + "\n";
        }
        let fields: Vec<&str> = fen.split(' ').collect();
        format!("{} hmvc {}; fmvn {};\n", fields[..4].join(" "), fields[4], fields[5])
    }

    fn result(&self) -> &'static str {
        RESULTS[usize::from(self.played.white_half_points)]
    }

    fn tags(&self) -> Vec<(&'static str, String)> {
        let Self { contest, game, opening, played } = *self;
        let settings = &contest.settings.pgn;
        let [white, black] = contest.names(game.players);
        let mut tags = vec![
            ("Event", settings.event_name.clone()),
            ("Site", settings.site.clone()),
            ("Date", played.began[..10].replace('-', ".")),
            ("Round", game.round.to_string()),
            ("White", white.into()),
            ("Black", black.into()),
            ("Result", self.result().into()),
        ];
        if !settings.min {
            let [white, black] = game.players.map(|player| contest.declared[player].clone());
            tags.extend([("EngineWhiteName", white.engine_name), ("EngineWhiteAuthor", white.author)]);
            tags.extend([("EngineBlackName", black.engine_name), ("EngineBlackAuthor", black.author)]);
        }
        if !opening.has_usual_start() {
            tags.extend([("SetUp", "1".into()), ("FEN", opening.fen_of(&opening.start))]);
        }
        let variant = if contest.persona == Persona::Cutechess { "fischerandom" } else { "Chess960" };
        tags.extend((opening.rules == Rules::Chess960).then(|| ("Variant", variant.into())));
        if !settings.min {
            tags.extend(self.course_tags());
        }
        tags
    }

    fn course_tags(&self) -> Vec<(&'static str, String)> {
        let Self { contest, game, opening, played } = *self;
        let account = &played.account;
        let began = account.began.unwrap_or(SystemTime::UNIX_EPOCH);
        let time = |time| humantime::format_rfc3339_seconds(time).to_string().replace('Z', " +0000");
        let termination = match played.ending {
            Cause::IllegalMove => "illegal move",
            Cause::Hang | Cause::Flood if contest.persona == Persona::Cutechess => "stalled connection",
            Cause::Flood => "abandoned",
            other => pgn::termination(other),
        };
        let mut tags = vec![
            ("GameDuration", clock_text(account.duration)),
            ("GameStartTime", time(began)),
            ("GameEndTime", time(began + account.duration)),
            ("PlyCount", (opening.moves.len() + account.moves.len()).to_string()),
            ("Termination", termination.into()),
        ];
        let untimed = if contest.persona == Persona::Cutechess { "inf" } else { "-" };
        let control =
            |player: usize| contest.players[player].limit.and_then(lines::time_text).unwrap_or(untimed.into());
        match game.players.map(control) {
            [white, black] if white == black => tags.push(("TimeControl", white)),
            [white, black] => tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]),
        }
        tags
    }

    fn movetext(&self) -> Vec<String> {
        let settings = &self.contest.settings.pgn;
        let from_book = self.opening.moves.iter().map(|&mv| (mv, vec!["book".into()]));
        let searched = self.played.account.moves.iter().map(|account| (account.mv, remarks(account, &settings.tracks)));
        let mut moves: Vec<(Move, Vec<String>)> = from_book.chain(searched).collect();
        let mut reason = lines::reason(self.contest.persona, self.played);
        if let Some(Fault::IllegalMove(mv)) = self.played.account.fault.as_ref().filter(|_| !reason.contains(':')) {
            reason += &format!(": {mv}");
        }
        let Some((_, last_remarks)) = moves.last_mut() else { return vec![pgn::comment(&reason)] };
        last_remarks.push(reason);

        let mut position = self.opening.start.clone();
        let mut pieces = Vec::new();
        for (mv, remarks) in moves {
            let number = match position.side() {
                Color::White => format!("{}. ", position.fullmove()),
                Color::Black if pieces.is_empty() => format!("{}... ", position.fullmove()),
                Color::Black => String::new(),
            };
            let comment = if settings.min { String::new() } else { format!(" {}", pgn::comment(&remarks.join(", "))) };
            pieces
                .push(format!("{number}{}{comment}", move_text(&position, mv, settings.notation, self.opening.rules)));
            position = position.play(mv);
        }
        pieces
    }
}

/// As `01:02:03`.
pub fn clock_text(time: Duration) -> String {
    let seconds = time.as_secs();
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn move_text(position: &Position, mv: Move, notation: Notation, rules: Rules) -> String {
    if notation == Notation::Uci {
        return mv.to_uci(rules);
    }
    let san = position.to_san(mv);
    if notation == Notation::San || mv.kind() == MoveKind::Castle {
        return san;
    }
    let letter = if position.mover(mv).kind() == PieceKind::Pawn { "" } else { &san[..1] };
    let capture = if san.contains('x') { "x" } else { "" };
    let marks = san.rsplit(|character: char| character.is_ascii_digit()).next().unwrap_or_default();
    format!("{letter}{}{capture}{}{marks}", mv.from(), mv.to())
}

fn remarks(account: &MoveAccount, tracks: &Tracks) -> Vec<String> {
    let info = &account.remarks.info;
    let field = |key: &str| {
        let value = info.split_ascii_whitespace().skip_while(|&word| word != key).nth(1);
        value.and_then(|text| text.parse::<u64>().ok()).unwrap_or(0)
    };
    let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
    let pv = || pv_words(info.split_once(" pv ").unwrap_or_default().1).collect::<Vec<_>>().join(" ");
    let score = account.score.map(score_text).unwrap_or_default();
    let tracked = [
        Some(format!("{score}/{} {:.3}s", account.depth, seconds(account.elapsed))),
        tracks.track_timeleft.then(|| format!("tl={:.3}s", seconds(account.time_left))),
        tracks
            .track_latency
            .then(|| format!("latency={:.3}s", seconds(account.elapsed) - seconds(account.remarks.time))),
        tracks.track_nodes.then(|| format!("n={}", field("nodes"))),
        tracks.track_seldepth.then(|| format!("sd={}", field("seldepth"))),
        tracks.track_nps.then(|| format!("nps={}", field("nps"))),
        tracks.track_hashfull.then(|| format!("hashfull={}", field("hashfull"))),
        tracks.track_tbhits.then(|| format!("tbhits={}", field("tbhits"))),
        tracks.track_pv.then(|| format!("pv=\"{}\"", pv())),
    ];
    let matches = account.remarks.matches.iter().flatten().map(|line| format!("line=\"{line}\""));
    tracked.into_iter().flatten().chain(matches).collect()
}

/// A mate is in plies.
fn score_text(score: Score) -> String {
    match (score.plies_to_mate(), score.centipawns()) {
        (Some(plies), centipawns) => format!("{}M{plies}", if centipawns > 0 { '+' } else { '-' }),
        (None, 0) => "0.00".into(),
        (None, centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
    }
}
