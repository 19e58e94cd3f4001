//! The lab's own commands with what other runners offer: checks of PVs, a log, pondering and restarts.

use serde_json::json;

use super::Desk;
use super::outside::wrap_engine;

const SHORT: &str = "--nodes 50 --games 2 --max-moves 3 --jobs 1";

/// In games, it says this before each search.
fn engine_that_says(desk: &Desk, line: &str) {
    wrap_engine(desk, &format!("go*moves*) echo {line} >&3; echo \"$line\";;"));
}

#[test]
fn a_bad_pv_is_warned_of_with_its_game_and_only_a_few_times() {
    let desk = Desk::new();
    engine_that_says(&desk, "info score cp 1 pv a1a1");
    let warnings = desk.warnings(&format!("match cmd=./engine chal {SHORT}"));
    assert!(warnings.contains("warning: round 1.1, engine against chal, move "), "{warnings}");
    assert_eq!(warnings.matches("engine gave a PV with the illegal move a1a1: info score").count(), 3, "{warnings}");
    desk.refuses(&format!("match cmd=./engine chal {SHORT} --strict"), "illegal move a1a1");

    wrap_engine(&desk, "");
    desk.json(&format!("match cmd=./engine chal {SHORT} --strict --check-mate-pvs"));
}

#[test]
fn mate_pvs_are_checked_when_that_is_asked() {
    let desk = Desk::new();
    desk.write("book.fen", "4k3/p7/8/8/8/8/P7/4K3 w - -");
    wrap_engine(&desk, "go*4K3\\ w*1) echo info score mate 2 pv a2a3 >&3; echo \"$line\";;");
    let warns = |flag: &str| {
        let warnings = desk.warnings(&format!("match cmd=./engine chal {SHORT} --book book.fen {flag}"));
        warnings.contains("move 1: engine gave a PV that is too short for its mate score")
    };
    assert!(warns("--check-mate-pvs") && !warns(""));
}

#[test]
fn the_log_has_both_directions_and_goes_on_after_resume() {
    let desk = Desk::new();
    wrap_engine(&desk, "ucinewgame*) echo grumble >&2; echo ucinewgame;;");
    desk.json(&format!("match cmd=./engine,stderr=errors,name=engine chal {SHORT} --log talk.log --out run"));
    let log = desk.read("talk.log");
    for expected in ["engine <--- go nodes 50\n", "engine ---> bestmove ", "<stderr> engine ---> grumble\n"] {
        assert!(log.contains(expected), "{expected} in {log}");
    }
    assert!(desk.read("errors").starts_with("grumble\n"));
    desk.cut_log("run", 0.5);
    desk.json("resume run");
    assert_eq!(desk.read("talk.log").matches("<--- ucinewgame").count(), 4);
}

#[test]
fn an_engine_that_restarts_has_a_process_for_each_game() {
    for (setting, processes) in [("false", 1), ("true", 2)] {
        let desk = Desk::new();
        wrap_engine(&desk, "");
        desk.json(&format!("match cmd=./engine,restart={setting} chal {SHORT} --log talk.log"));
        assert_eq!(desk.read("talk.log").matches("<--- uci\n").count(), processes);
    }
}

#[test]
fn an_engine_ponders_on_the_real_clock_and_on_no_other() {
    let desk = Desk::new();
    wrap_engine(&desk, "");
    let line = "match cmd=./engine,ponder=true cmd=./engine --games 2 --max-moves 8 --depth 4";
    let played = desk.json(&format!("{line} --tc 600 --strict"));
    assert_eq!(played["forfeits"], json!({"first": {}, "second": {}}));
    let heard = desk.read("heard");
    assert!(heard.contains("setoption name Ponder value true") && heard.contains("go ponder wtime "), "{heard}");
    let count = |line: &str| heard.matches(line).count();
    assert!(count("go ponder") <= count("ponderhit\n") + count("stop\n"), "{heard}");

    desk.write("heard", "");
    assert!(desk.warnings(line).contains("ponder= has no effect"));
    assert!(!desk.read("heard").contains("go ponder"));
}
