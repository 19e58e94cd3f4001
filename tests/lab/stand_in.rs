//! The lab with the command line of fastchess and cutechess-cli.

use serde_json::Value;

use super::Desk;
use super::outside::wrap_engine;

fn line(rest: &str) -> String {
    let engine = env!("CARGO_BIN_EXE_standpat");
    format!(
        "fastchess -engine 'cmd={engine}' name=More nodes=2000 -engine 'cmd={engine}' name=Fewer nodes=20 \
         -each proto=uci option.Hash=1 -resign movecount=3 score=400 -draw movenumber=34 movecount=8 score=20 {rest}"
    )
}

#[test]
fn it_prints_the_lines_that_scripts_read_and_writes_the_games() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 *\n1. d4 *\n1. c4 *");
    let flags =
        "-openings file=book.pgn format=pgn -rounds 2 -games 2 -repeat -concurrency 2 -recover -pgnout file=out.pgn";
    let output = desk.run(&line(flags));
    let text = String::from_utf8_lossy(&output.stdout);
    for expected in [
        // Which of the games end in mate depends on the network.
        "Finished game 4 (Fewer vs More): 0-1 {Black ",
        " wins by adjudication}",
        "Results of More vs Fewer (2000 nodes - 20 nodes, NULL, 1MB, book.pgn):",
        "Games: 4, Wins: 4, Losses: 0, Draws: 0, Points: 4.0 (100.00 %)",
        "Ptnml(0-2): [0, 0, 0, 0, 2]",
        "Finished match",
    ] {
        assert!(output.status.success() && text.contains(expected), "{expected} in {output:?}");
    }
    assert_eq!(desk.read("out.pgn").matches("[Result ").count(), 4);
    assert_eq!(desk.json("report runs/match-1")["games"], 4);
}

#[test]
fn an_sprt_ends_with_its_hypothesis() {
    let output = Desk::new().run(&line("-sprt elo0=0 elo1=150 alpha=0.1 beta=0.1 -rounds 99 -output format=cutechess"));
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        text.contains("Score of More vs Fewer: ") && text.contains("lbound -2.20, ubound 2.20 - H1 was accepted"),
        "{text}"
    );
}

#[test]
fn what_the_lab_lacks_is_refused_by_name() {
    let desk = Desk::new();
    for (flags, name) in [
        ("-tournament knockout", "lacks -tournament knockout"),
        ("-each proto=xboard", "lacks -each proto=xboard"),
        ("-resultformat wide", "lacks -resultformat wide"),
        ("-pgnout file=a nodse=true", "lacks -pgnout nodse=true"),
        ("-games 1 --out run", "--out needs games that a run can hold"),
        ("-games 1 -each option.Hsh=1", "the nearest is Hash"),
        ("-rounds many", "-rounds cannot be"),
    ] {
        desk.refuses(&line(flags), name);
    }
}

/// One short pair between two copies of `./engine`.
fn wrapped(first: &str, rest: &str) -> String {
    format!("fastchess -engine cmd=./engine name=A {first} -engine cmd=./engine name=B -rounds 1 -maxmoves 2 {rest}")
}

fn heard(desk: &Desk, start: &str) -> Vec<String> {
    let lines = desk.read("heard");
    let mut lines: Vec<String> = lines.lines().filter(|line| line.starts_with(start)).map(String::from).collect();
    lines.sort();
    lines.dedup();
    lines
}

#[test]
fn each_wins_over_an_engines_own_keys() {
    for (own, each, go) in [
        ("nodes=5000", "nodes=200", "go nodes 200"),
        ("plies=3", "depth=2", "go depth 2"),
        ("nodes=5000 st=9", "nodes=0 tc=inf depth=1", "go depth 1"),
    ] {
        let desk = Desk::new();
        wrap_engine(&desk, "");
        let output = desk.run(&wrapped(&format!("{own} option.Hash=3"), &format!("-each {each} option.Hash=2")));
        assert!(output.status.success(), "{output:?}");
        assert_eq!(heard(&desk, "go"), [go]);
        assert_eq!(heard(&desk, "setoption name Hash"), ["setoption name Hash value 2"]);
    }
}

#[test]
fn the_first_clock_has_its_increment() {
    for (control, first_clock) in [("10+2", 12_000), ("0+2", 2000), ("inf/30+2s", 32_000)] {
        let desk = Desk::new();
        wrap_engine(&desk, "");
        desk.run(&wrapped("", &format!("-each tc={control} depth=1")));
        let first = format!("go wtime {first_clock} btime {first_clock} winc 2000 binc 2000 depth 1");
        assert!(heard(&desk, "go").contains(&first), "{}", desk.read("heard"));
    }
}

#[test]
fn a_move_that_passes_st_loses_on_time_unless_the_margin_covers_it() {
    for (margin, loses) in [(0, true), (60_000, false)] {
        let desk = Desk::new();
        wrap_engine(&desk, "go*) sleep 0.1; echo go depth 1;;");
        let output = desk.run(&wrapped("", &format!("-each st=0.01 timemargin={margin} --patience 60")));
        assert_eq!(String::from_utf8_lossy(&output.stdout).contains("loses on time"), loses, "{output:?}");
    }
}

#[test]
fn a_timeout_limits_its_own_answer_and_no_other() {
    let desk = Desk::new();
    wrap_engine(&desk, "go*) sleep 0.05; echo \"$line\";;");
    // No option is set, so nothing asks for a plain `readyok`.
    let played = desk.json_of(&format!("--json {}", wrapped("", "-each depth=1 -ping-ms 1")));
    assert_eq!(played["forfeits"], serde_json::json!({"first": {}, "second": {}}));

    wrap_engine(&desk, "uci\\ *) sleep 2; echo uci;;");
    desk.refuses(&wrapped("", "-each depth=1 -startup-ms 100 -ping-ms 60000"), "it had 100 ms to start");
}

impl Desk {
    /// All of the output must be the one object.
    fn json_of(&self, line: &str) -> Value {
        let output = self.run(line);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{line}: {output:?}"))
    }
}

#[test]
fn random_openings_get_a_fresh_seed_which_is_printed() {
    let desk = Desk::new();
    let moves = ["a3", "a4", "b3", "b4", "c3", "c4", "d3", "d4", "e3", "e4", "f3", "f4", "g3", "g4", "h3", "h4"];
    desk.write("book.pgn", moves.map(|mv| format!("1. {mv} *\n")).concat());
    let play = |run: &str, seed: &str| {
        let flags = format!("-openings file=book.pgn order=random -rounds 16 -maxmoves 1 {seed} --out {run}");
        desk.warnings(&line(&flags))
    };
    let said = play("first", "");
    play("second", "");
    assert_ne!(desk.games("first"), desk.games("second"));
    let seed = said.split_once("-srand ").unwrap().1.split(' ').next().unwrap();
    play("again", &format!("-srand {seed}"));
    assert_eq!(desk.games("first"), desk.games("again"));
}

#[test]
fn a_void_pairing_is_left_out_of_the_ranking() {
    let desk = Desk::new();
    wrap_engine(&desk, "go*moves*) exit 1;;");
    let output = desk.run(&line("-engine cmd=./engine name=Broken nodes=20 -maxmoves 3 -rounds 2"));
    let text = String::from_utf8_lossy(&output.stdout);
    let games_of = |name: &str| {
        let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        rows.rfind(|row| row.len() > 8 && row[1] == name).map(|row| row[6])
    };
    assert_eq!(["More", "Fewer", "Broken"].map(games_of), [Some("4"), Some("4"), Some("0")], "{text}");
}
