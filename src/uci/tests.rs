use std::sync::{Arc, Mutex};

use super::*;
use crate::variants::Variant;

#[derive(Clone, Default)]
struct Transcript(Arc<Mutex<Vec<u8>>>);

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn answer(input: impl Into<Vec<u8>>) -> String {
    answer_of(Variant::DEFAULT, input)
}

fn answer_of(source: impl EngineSource, input: impl Into<Vec<u8>>) -> String {
    let transcript = Transcript::default();
    converse(source, io::Cursor::new(input.into()), transcript.clone()).unwrap();
    String::from_utf8(transcript.0.lock().unwrap().clone()).unwrap()
}

#[test]
fn the_handshake_lists_the_options() {
    let text = answer("uci\r\nisready\n");
    assert!(text.starts_with("id name standpat") && text.ends_with("uciok\nreadyok\n"), "{text}");
    for option in ["Hash", "Clear Hash", "Move Overhead", "UCI_Chess960"] {
        assert!(text.contains(&format!("option name {option} type")), "{option}");
    }
}

#[test]
fn a_search_reports_and_moves() {
    let text = answer("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo depth 3");
    for field in
        ["info depth 3", " seldepth ", " score mate 1", " nodes ", " nps ", " hashfull ", " time ", " pv a1a8\n"]
    {
        assert!(text.contains(field), "{field} in {text}");
    }
    assert!(text.ends_with("bestmove a1a8\n"), "{text}");
}

#[test]
fn a_search_that_ends_while_pondering_gives_its_line_again_after_the_hit() {
    let ((input, mut commands), (answers, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let session = thread::spawn(|| converse(Variant::DEFAULT, BufReader::new(input), output));
    let mut lines = io::BufRead::lines(BufReader::new(answers)).map(Result::unwrap);
    writeln!(commands, "go ponder depth 1").unwrap();
    let line = lines.next().unwrap();
    writeln!(commands, "ponderhit").unwrap();
    assert_eq!(lines.next().unwrap().split(" pv ").nth(1), line.split(" pv ").nth(1));
    assert!(line.contains(" pv ") && lines.next().unwrap().starts_with("bestmove"));
    drop(commands);
    session.join().unwrap().unwrap();
}

#[test]
fn limited_strength_bounds_a_search_that_ponders_too() {
    let options = "setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 1400\n";
    assert!(answer("go depth 9").contains("depth 9") && !answer(format!("{options}go depth 9")).contains("depth 9"));

    let ((input, mut commands), (answers, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let session = thread::spawn(|| converse(Variant::DEFAULT, BufReader::new(input), output));
    writeln!(commands, "{options}go ponder depth 9").unwrap();
    thread::sleep(std::time::Duration::from_millis(300));
    writeln!(commands, "ponderhit").unwrap();
    drop(commands);
    let text = io::read_to_string(answers).unwrap();
    assert!(session.join().unwrap().is_ok() && text.contains("bestmove") && !text.contains("depth 9"), "{text}");
}

#[test]
fn every_go_gets_one_bestmove() {
    let searches =
        ["go infinite\nstop", "go nodes 0", "go wtime -5 btime 1", "go depth x", "go ponder depth 1\nponderhit", "go"];
    assert_eq!(answer(searches.join("\n")).matches("bestmove").count(), searches.len());
    assert!(answer("position fen 7k/5K1p/7P/8/8/8/8/8 b - -\ngo depth 5").contains("bestmove "));
}

#[test]
fn a_bad_line_is_named_and_changes_nothing() {
    let too_long = "x".repeat(2 << 20);
    for (line, cause) in [
        (&b"position startpos moves d2d4 e2e4"[..], "move 2 of the list"),
        (b"position fen 8/8/8/8/8/8/8/8 w - -", "0 kings"),
        (b"setoption name Hsh value 1", "the nearest is Hash"),
        (b"setoption name Hash value 0", "it takes 1 to"),
        (b"setoption name SyzygyPath value no  such", "no  such: "),
        (b"\xff\xfe\0", "unknown command"),
        (too_long.as_bytes(), "at most"),
    ] {
        let text = answer([b"position startpos moves e2e4\n", line, b"\nd"].concat());
        assert!(text.starts_with("info string") && text.contains(cause), "{text}");
        assert!(text.contains("Fen: rnbqkbnr/pppppppp/8/8/4P3/"), "{text}");
    }
}

#[test]
fn perft_prints_each_move_and_the_total() {
    let text = answer("go perft 3\nquit");
    assert!(text.contains("e2e4: 600\n") && text.ends_with("\nNodes searched: 8902\n\n"), "{text}");
}

#[test]
fn castling_is_written_as_the_option_says() {
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo perft 1";
    assert!(answer(castle).contains("e1g1: 1"));
    assert!(answer(format!("setoption name UCI_Chess960 value true\n{castle}")).contains("e1h1: 1"));
}

#[test]
fn describe_gives_the_knobs_as_a_variant_file_nests_them() {
    let described: serde_json::Value = serde_json::from_str(&answer("describe --json")).unwrap();
    assert_eq!(described["variant"], "default");
    assert_eq!(described["knobs"]["quiescence"]["check_plies"], Variant::DEFAULT.knobs.quiescence.check_plies);
}

#[test]
fn chances_are_shown_when_asked_for() {
    let search = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo depth 2";
    assert!(answer(format!("setoption name UCI_ShowWDL value true\n{search}")).contains("mate 1 wdl 1000 0 0 "));
    assert!(!answer(search).contains("wdl"));
}

#[test]
fn the_family_searches_as_the_variant_that_its_options_amount_to() {
    fn nodes(source: impl EngineSource, options: &[&str]) -> String {
        let options: String = options.iter().map(|option| format!("setoption name {option}\n")).collect();
        let text = answer_of(source, options + "go depth 8");
        assert!(!text.contains("info string"), "{text}");
        text.rsplit(" nodes ").next().unwrap().split(' ').next().unwrap().into()
    }
    for (options, variant) in [
        (&["Variant value chal", "QuiescenceSee value inherit", "QuiescenceDepth value -1"][..], "chal"),
        (&["Variant value chal", "QuiescenceDepth value 0", "Variant value strongest"], "depth-0"),
        (&["QuiescenceDeltaPruning value false"], "delta-off"),
    ] {
        assert_eq!(nodes(Family::default(), options), nodes(Variant::named(variant).unwrap(), &[]), "{variant}");
    }
    assert!(
        answer_of(Family::default(), "uci")
            .contains("option name Variant type combo default strongest var strongest var ")
    );
}

#[test]
fn the_family_runs_one_compiled_search_whatever_is_set() {
    let mut family = Family::default();
    let untouched = family.engine().config_name();
    for (option, value) in [("QuiescenceCheckPlies", "1"), ("QuiescenceCheckPlies", "-1"), ("Variant", "see-none")] {
        family.set(option, value).unwrap();
        assert_eq!(family.engine().config_name(), untouched, "{option}");
    }
}

#[test]
fn unknown_leading_words_are_skipped() {
    assert_eq!(answer("joho isready"), "readyok\n");
    assert!(answer("a b position startpos moves e2e4\nx d").contains("/4P3/"));
    assert!(answer("joho go depth 1").contains("bestmove") && answer("joho quit\nisready").is_empty());
}

#[test]
fn after_a_refused_position_a_search_says_why_and_has_no_move() {
    let too_long = format!("position startpos moves {}", "e2e4 ".repeat(1 << 18));
    for line in ["position fen 8/8/8/3k4/8/8/1r6/K6Q w", "position startpos moves e2e5", "position", &too_long] {
        for go in ["go depth 1", "go infinite\nstop", "ucinewgame\ngo ponder\nponderhit\nstop"] {
            let text = answer(format!("{line}\n{go}"));
            assert!(text.contains("the last position was refused: ") && text.ends_with("bestmove 0000\n"), "{text}");
        }
        assert!(answer(format!("{line}\ngo perft 1")).contains("Nodes searched: 20"));
        assert!(!answer(format!("{line}\nposition startpos\ngo depth 1")).contains("bestmove 0000"));
    }
}

#[test]
fn a_known_result_shows_as_certain() {
    let folder = crate::tablebase::tests::rook_folder();
    let last_line = |fen: &str| {
        let options = format!("setoption name SyzygyPath value {}", folder.path().display());
        let text = answer(format!("{options}\nsetoption name UCI_ShowWDL value true\nposition fen {fen}\ngo depth 3"));
        text.lines().rfind(|line| line.contains(" wdl ")).unwrap().to_string()
    };
    for (fen, chances) in [
        ("8/8/4k3/8/8/8/8/K7 w - -", "0 1000 0"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "0 1000 0"),
        ("6k1/8/8/8/7r/8/8/1Q2K3 w - - 99 90", "0 1000 0"),
        ("8/8/8/8/8/2k5/1R6/4K3 b - -", "0 1000 0"),
        ("8/8/8/8/8/2k5/8/R3K3 w - -", "1000 0 0"),
        ("8/8/8/8/8/2k5/8/R3K3 b - -", "0 0 1000"),
        ("k7/8/8/8/8/8/P7/K7 b - -", "0"),
    ] {
        let line = last_line(fen);
        assert!(line.contains(&format!(" wdl {chances} ")), "{fen}: {line}");
    }
    // These tables have no distances, and twenty plies are too few to mate from the centre.
    for fen in ["8/8/8/4k3/8/8/8/R3K3 w - - 80 90", "8/8/8/4k3/8/8/8/R3K3 b - - 80 90"] {
        assert!(!last_line(fen).contains(" 1000 ") && !last_line(fen).contains("30000"), "{}", last_line(fen));
    }
    assert!(!last_line("r3k3/8/8/8/8/8/7R/4K3 w - -").contains(" wdl 0 1000 0 "));
}
