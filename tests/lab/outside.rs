//! Outside engines, sound and faulty.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::Desk;

#[test]
fn a_binary_plays_as_its_variant_does_in_process() {
    let (desk, engine) = (Desk::new(), env!("CARGO_BIN_EXE_standpat"));
    let played = desk.json(&format!("match 'cmd={engine},option.Hash=16' default --nodes 300 --games 4"));
    assert_eq!(played["identical"], true);
    desk.refuses(&format!("match 'cmd={engine},option.Hsh=16' default"), "the nearest is Hash");
}

/// Writes `./engine`: the real one behind a shell loop, in which `cases` may catch a line of input first.
/// `$position` is the last position sent.
pub fn wrap_engine(desk: &Desk, cases: &str) {
    let engine = env!("CARGO_BIN_EXE_standpat");
    let script = format!(
        "#!/bin/sh\necho $$ >> pids\nexec 3>&1\nwhile read -r line; do echo \"$line\" >> heard\n\
         case $line in position*) position=$line;; esac\n\
         case \"$line $position\" in {cases} *) echo \"$line\";; esac\ndone | '{engine}'\n"
    );
    write_program(desk, "engine", &script);
}

pub fn write_program(desk: &Desk, name: &str, script: &str) {
    desk.write(name, script);
    fs::set_permissions(desk.path(name), Permissions::from_mode(0o755)).unwrap();
}

const MISDEEDS: [(&str, &str); 4] = [
    ("crash", "echo out of cheese >&2; exit 1"),
    ("hang", "sleep 600 & echo $! >> pids; wait"),
    ("flood", "yes info string flood >&3"),
    ("illegal_move", "echo bestmove a1a1 >&3"),
];

#[test]
fn a_faulty_engine_forfeits_for_its_reason_and_leaves_a_log_and_no_process() {
    for (cause, misdeed) in MISDEEDS {
        let desk = Desk::new();
        wrap_engine(&desk, &format!("go*moves*) if [ -e done ]; then echo \"$line\"; else : > done; {misdeed}; fi;;"));
        let patience = if cause == "hang" { "2" } else { "60" };
        let played = desk
            .json(&format!("match cmd=./engine chal --nodes 50 --games 4 --jobs 1 --patience {patience} --out run"));
        assert_eq!(played["forfeits"], json!({"first": {cause: 1}, "second": {}}));
        let log = desk.read("run/forfeits/round-1.1-pairing-1.log");
        assert!(log.contains("> uci\n") && log.contains("< uciok") && log.contains("> quit"), "{log:.999}");
        assert_eq!(log.contains("! out of cheese"), cause == "crash");
        for pid in desk.read("pids").lines() {
            let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            assert!(state.trim_ascii().first().is_none_or(|&state| state == b'Z'), "{cause} left {pid}");
        }
    }
}

#[test]
fn an_engine_that_cannot_play_is_refused_before_the_run() {
    for (_, misdeed) in MISDEEDS {
        let desk = Desk::new();
        wrap_engine(&desk, &format!("go*) {misdeed};;"));
        desk.refuses("match chal cmd=./engine --nodes 50 --sprt 0,10 --patience 0.3", "it cannot play");
        assert!(!desk.path("runs").exists());
    }
}

#[test]
fn a_run_that_forfeits_decide_has_no_verdict() {
    let desk = Desk::new();
    wrap_engine(&desk, "go*moves*) exit 1;;");
    for length in ["--sprt 0,10", "--games 4"] {
        let (answer, code) = desk.json_and_code(&format!("match chal cmd=./engine --nodes 50 {length}"));
        assert!(code == 2 && answer["error"].as_str().unwrap().contains("forfeits decide"), "{answer}");
        assert!(answer["verdict"].is_null() && answer["games"].as_u64() <= Some(10), "{answer}");
    }
}

#[test]
fn an_engine_that_strays_from_its_limit_is_named_before_the_run() {
    let desk = Desk::new();
    for (replacement, limit, advice) in [
        ("go depth 1", "--nodes 5000", "node limit"),
        ("go nodes 9000", "--nodes 100", "node limit"),
        ("go depth 3", "--depth 2", "depth limit"),
        ("go depth 1", "--depth 2", "depth limit"),
    ] {
        wrap_engine(&desk, &format!("go*) echo {replacement};;"));
        let warnings = desk.warnings(&format!("match cmd=./engine chal {limit} --games 2 --max-moves 2"));
        let before_run = warnings.split("Playing").next().unwrap();
        assert!(
            before_run.contains(&format!("engine does not keep to its {advice}")) && before_run.contains("Use --tc"),
            "{warnings}"
        );
    }
    wrap_engine(&desk, "");
    assert!(!desk.warnings("match cmd=./engine chal --nodes 5000 --games 2 --max-moves 2").contains("warning"));
}

#[test]
fn a_program_is_found_by_its_whole_name_alone() {
    let desk = Desk::new();
    wrap_engine(&desk, "");
    desk.refuses("match cmd=./engine.new chal", "there is no program");
    desk.refuses("match cmd=engine.new chal", "there is no program");
}

#[test]
fn an_engine_hears_its_own_spelling_its_own_limits_and_quit_in_its_own_folder() {
    let desk = Desk::new();
    wrap_engine(&desk, "");
    fs::create_dir(desk.path("home")).unwrap();
    let player = "cmd=engine,dir=home,option.hash=02,option.uci_showwdl=TRUE,tc=40/1:00+1,nodes=70";
    desk.json(&format!("match {player} chal,tc=30 --games 2 --max-moves 1 --jobs 1 --out run"));
    let heard = desk.read("home/heard");
    assert!(
        heard.contains("setoption name Hash value 2\nsetoption name UCI_ShowWDL value true\nisready\nucinewgame"),
        "{heard}"
    );
    assert!(heard.contains("winc 1000 binc 0 movestogo 40 nodes 70\n") && heard.ends_with("quit\n"), "{heard}");
    assert!(desk.read("run/games.pgn").contains("[WhiteTimeControl \"40/60+1\"]\n[BlackTimeControl \"30\"]"));
}

#[test]
fn a_flag_that_falls_against_a_bare_king_is_a_draw_and_a_margin_saves_it() {
    let desk = Desk::new();
    // White's move is given, since so small a search may stalemate.
    wrap_engine(&desk, "go*1Q2K3*) sleep 0.6; echo go nodes 10 searchmoves e1e2;; go*) echo go nodes 10;;");
    desk.write("book.fen", "7k/8/8/8/8/8/8/1Q2K3 w - -");
    let line = "match cmd=./engine,tc=0.1 chal,nodes=10 --book book.fen --games 2 --max-moves 1";
    desk.run(&format!("{line} --out late"));
    let log: serde_json::Value = serde_json::from_str(desk.read("late/log.jsonl").lines().nth(1).unwrap()).unwrap();
    let results =
        [0, 1].map(|game| (log["games"][game]["white_half_points"].clone(), log["games"][game]["ending"].clone()));
    assert_eq!(results, [(json!(1), json!("time_loss")), (json!(2), json!("time_loss"))]);
    assert_eq!(desk.json(&format!("{line} --time-margin 20000"))["endings"], json!({"move_cap": 2}));
}

#[test]
fn a_pair_that_a_stall_of_the_lab_has_spoiled_is_played_again() {
    let desk = Desk::new();
    let stall = "kill -STOP $PPID; sleep 1.5; kill -CONT $PPID";
    wrap_engine(&desk, &format!("go*moves*) if [ ! -e done ]; then : > done; {stall}; fi; echo \"$line\";;"));
    let played = desk.json("match cmd=./engine,tc=1,nodes=50 chal,nodes=50 --games 2 --max-moves 3 --jobs 1");
    assert!(played["replays"].as_u64() > Some(0), "{played}");
    assert_eq!(played["forfeits"], json!({"first": {}, "second": {}}));
}

/// It makes one move of a fixed game, and scores the position by how near its options are to 70 and 25.
const MOCK: &str = r#"#!/bin/sh
a=20; b=90
while read -r line; do set -- $line; case $line in
uci) echo "option name A type spin default 20 min 0 max 100"; echo "option name B type spin default 90 min 0 max 100"; echo uciok;;
isready) echo readyok;;
quit) exit;;
"setoption name A"*) a=$5;;
"setoption name B"*) b=$5;;
position*) position=$line;;
go*) miss=$(( (a - 70) * (a - 70) + (b - 25) * (b - 25) ))
  case $position in
  *startpos) move=e2e4; echo $miss > $PPID.white;;
  *e2e4) move=e7e5; echo $miss > $PPID.black;;
  *e7e5) move=d2d4;;
  *d2d4) move=d7d5;;
  *) echo "info depth 1 score cp 0 nodes 10"; echo bestmove $(case $position in *"2r2rk1"*) echo h2h3;; *) echo h7h6;; esac); continue;;
  esac
  score=0
  case $move in
  d2d4) read -r other < $PPID.black; score=$(( (other - miss) * 1000 ));;
  d7d5) read -r other < $PPID.white; score=$(( (other - miss) * 1000 ));;
  esac
  echo "info depth 1 score cp $score nodes 10"; echo bestmove $move;;
esac; done
"#;
const MOCK_GAMES: &str = "--book start.fen --nodes 10 --resign-moves 1 --max-moves 2 --jobs 1";

fn desk_with_mock() -> Desk {
    let desk = Desk::new();
    write_program(&desk, "mock", MOCK);
    desk.write("start.fen", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    desk
}

#[test]
fn tune_finds_a_mock_engines_best_setting() {
    let desk = desk_with_mock();
    desk.write("spsa.txt", "\u{feff}a, int, 20, 0, 100, 4, 0.05\r\n\r\nB,INT,90.0,0,100,4,0.05,\r\n");
    let tuned = desk.json(&format!("tune cmd=./mock --parameters spsa.txt --games 600 {MOCK_GAMES} --folder run"));
    let values = [0, 1].map(|index| tuned["parameters"][index]["value"].as_i64().unwrap());
    assert!((values[0] - 70).abs() <= 4 && (values[1] - 25).abs() <= 4, "{}", tuned["parameters"]);
    assert!(desk.read("run/tuned.txt").starts_with(&format!("a, int, {}, 0, 100, 4, 0.05\n", values[0])));
    desk.json("report run");
    assert!(desk.read("run/report.html").contains("<h2>B</h2>"));

    for (line, cause) in [
        ("A, int, 20, 0, 200, 4, 0.05", "it takes 0 to 100"),
        ("A, int, 20", "spsa.txt:1"),
        ("A, float, 20, 0, 99, 4, 1", "A cannot be"),
    ] {
        desk.write("spsa.txt", line);
        desk.refuses("tune cmd=./mock --parameters spsa.txt", cause);
    }
}

#[test]
fn sweep_and_screen_set_an_outside_engines_options() {
    let desk = desk_with_mock();
    let swept = desk.json(&format!("sweep option.A=0,70 --base cmd=./mock --games 2 {MOCK_GAMES}"));
    assert_eq!([0, 1].map(|point| swept["points"][point]["wins"].clone()), [0, 2]);
    let screened = desk.json(&format!("screen option.A=70 option.B=91 --base cmd=./mock --games 2 {MOCK_GAMES}"));
    assert_eq!(
        (&screened["changes"][0]["change"], &screened["changes"][0]["wins"]),
        (&json!("option.A=70"), &json!(2))
    );
    desk.refuses("sweep option.A=1,2,3,400 --base cmd=./mock --nodes 10", "it takes 0 to 100");
}

#[test]
fn a_timed_game_that_repeats_counts_once() {
    let desk = desk_with_mock();
    let played = desk.json(&format!("match cmd=./mock,option.A=70 cmd=./mock --tc 60 --games 500 {MOCK_GAMES}"));
    assert_eq!((&played["games"], &played["repeated_pairs"]), (&json!(2), &json!(20)));
}

#[test]
fn an_engine_whose_script_has_changed_is_not_resumed() {
    let (desk, script) = (Desk::new(), format!("exec '{}'", env!("CARGO_BIN_EXE_standpat")));
    desk.write("engine.sh", &script);
    desk.json("match cmd=sh,arg=engine.sh chal --nodes 50 --games 2 --out run");
    desk.write("run/log.jsonl", desk.read("run/log.jsonl").trim_end());
    desk.write("engine.sh", script + " # edited");
    desk.refuses("resume run", "the list of arguments was");
}
