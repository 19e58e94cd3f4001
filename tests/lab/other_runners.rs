//! The lab under the names `fastchess` and `cutechess-cli`.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use super::Desk;
use super::outside::write_program;

/// It plays 1. e4 e5 2. Nf3 Nc6, and expects 2. d4. It notes what it hears under its first argument, and runs its
/// second before each move.
const MOCK: &str = r#"#!/bin/sh
name=$1; misdeed=$2
move() {
  case $position in
  *e2e4) set -- e7e5 d2d4;; *e7e5) set -- g1f3 b8c6;; *g1f3) set -- b8c6 f1b5;; *d2d4) set -- d7d5 e4d5;; *) set -- e2e4 e7e5;;
  esac
  eval "$misdeed"
  echo "info depth 2 seldepth 3 score cp 25 nodes 40 pv $1 $2"; echo "info string note $1"; echo "bestmove $1 ponder $2"
}
while read -r line; do echo "$line" >> "$name.heard"; case $line in
uci) printf 'id name Mock %s\nid author Nobody\n' "$name"
  echo "option name Hash type spin default 16 min 1 max 99"; echo "option name Threads type spin default 1 min 1 max 9"
  echo "option name Ponder type check default false"; echo "option name UCI_Chess960 type check default false"; echo uciok;;
isready) echo readyok;;
quit) exit;;
position*) position=$line;;
"go ponder"*) pondering=yes;;
go*) move;;
ponderhit|stop) if [ "$pondering" ]; then pondering=; move; fi;;
esac; done
"#;
const ENGINES: &str = "-engine cmd=./mock arg=a name=A -engine cmd=./mock arg=b name=B -maxmoves 2";

struct Ran {
    text: String,
    errors: String,
    code: i32,
}

impl Ran {
    #[track_caller]
    fn says(&self, code: i32, expected: &[&str]) {
        for expected in expected {
            assert!(self.text.contains(expected), "{expected:?} in {}{}", self.text, self.errors);
        }
        assert_eq!(self.code, code, "{}{}", self.text, self.errors);
    }
}

fn desk_with_mock() -> Desk {
    let desk = Desk::new();
    write_program(&desk, "mock", MOCK);
    for name in ["fastchess", "fastchess-ob", "cutechess-cli"] {
        symlink(env!("CARGO_BIN_EXE_standpat-lab"), desk.path(name)).unwrap();
    }
    desk
}

/// The line's first word is the name that the lab is started under.
fn run(desk: &Desk, line: &str) -> Ran {
    let (name, rest) = line.split_once(' ').unwrap();
    let mut command = Command::new(desk.path(name));
    let output = command.args(desk.command(rest).get_args()).current_dir(desk.path("")).output().unwrap();
    let [text, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { text, errors, code: output.status.code().unwrap() }
}

/// B runs this command before each move.
fn with_misdeed(misdeed: &str) -> String {
    format!("-engine cmd=./mock arg=a name=A -engine cmd=./mock arg=b 'arg={misdeed}' name=B -maxmoves 2 -each nodes=9")
}

#[test]
fn each_name_has_its_version_and_its_code_for_an_error() {
    let desk = desk_with_mock();
    run(&desk, "fastchess-ob --version").says(0, &["fastchess alpha 1.8.2 (standpat-lab "]);
    run(&desk, "cutechess-cli -version").says(0, &["cutechess-cli 1.5.1 (standpat-lab "]);
    run(&desk, "fastchess -engne").says(1, &["the lab lacks -engne"]);
    let refused = run(&desk, "cutechess-cli -engne");
    assert!(refused.code == 1 && refused.errors.contains("the lab lacks -engne"));
    run(&desk, "fastchess -engine cmd=true name=T -engine cmd=./mock -each nodes=1")
        .says(1, &["Fatal; T engine startup failure"]);
}

#[test]
fn engines_hear_what_fastchess_tells_them_and_every_game_counts() {
    let desk = desk_with_mock();
    let ran =
        run(&desk, &format!("fastchess {ENGINES} -each depth=2 nodes=9 option.Hash=2 option.Threads=1 -maxmoves 1"));
    ran.says(
        0,
        &[
            "Started game 2 of 4 (B vs A)\nFinished game 2 (B vs A): 1/2-1/2 {Draw by adjudication}\n",
            "Results of A vs B (2 plies, 1t, 2MB):\nElo: 0.00 +/- 0.00, nElo: nan +/- nan\n",
            "Games: 4, Wins: 0, Losses: 0, Draws: 4, Points: 2.0 (50.00 %)\nPtnml(0-2): [0, 0, 2, 0, 0]",
            "Finished match\nTotal Time: ",
        ],
    );
    let game = |position: &str| {
        format!(
            "setoption name Threads value 1\nsetoption name Hash value 2\nucinewgame\nisready\n{position}\ngo nodes 9 depth 2\n"
        )
    };
    let pair = game("position startpos") + &game("position startpos moves e2e4");
    assert_eq!(desk.read("a.heard"), format!("uci\n{pair}{pair}stop\nquit\n"));
    assert!(ran.errors.contains("2 of the games repeat") && !desk.path("runs").exists());
}

#[test]
fn the_files_have_the_book_the_keys_and_a_checksum() {
    let desk = desk_with_mock();
    desk.write("book.pgn", "1. e4 e5 2. f4 *");
    desk.write("out.pgn", "earlier\n");
    let files = "-pgnout file=out.pgn notation=lan nodes=true seldepth=true pv=true 'match_line=^info string' \
                 -crc32 pgn=true -epdout file=out.epd -log file=log engine=true";
    let flags = "-each nodes=9 -games 1 -rounds 1 -maxmoves 1 -openings file=book.pgn plies=2";
    let ran = run(&desk, &format!("fastchess {ENGINES} {flags} {files}"));
    let pgn = desk.read("out.pgn");
    let mut checksum = flate2::Crc::new();
    checksum.update(pgn.as_bytes());
    ran.says(0, &[&format!("File out.pgn has CRC32: {:#x}\n", checksum.sum()), "Games: 1,"]);
    for expected in [
        "[EngineWhiteName \"Mock a\"]",
        "[PlyCount \"4\"]",
        "1. e2e4 {book} e7e5 {book}\n2. Ng1f3 {+0.25/2 ",
        "s, n=40, sd=3, pv=\"b8c6 f1b5\", line=\"info string note b8c6\", Draw by adjudication}",
    ] {
        assert!(pgn.contains(expected), "{expected} in {pgn}");
    }
    assert_eq!(desk.read("out.epd"), "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - hmvc 2; fmvn 3;\n");
    assert!(desk.read("log").contains("A <--- position startpos moves e2e4 e7e5\n"));
}

#[test]
fn a_seed_gives_fastchesss_order_of_openings() {
    let desk = desk_with_mock();
    let fens = (1..=6).map(|number| format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 {number}\n"));
    desk.write("book.epd", fens.collect::<String>());
    let flags = "-each nodes=9 -games 1 -rounds 6 -noswap -maxmoves 1 -variant fischerandom";
    run(&desk, &format!("fastchess {ENGINES} {flags} -openings file=book.epd order=random start=2 -srand 7"))
        .says(0, &[]);
    let heard = desk.read("a.heard");
    let numbers: String = heard.lines().filter_map(|line| Some(line.split_once(" w HAha - 0 ")?.1)).collect();
    assert_eq!(numbers, "251634");
}

#[test]
fn warnings_have_the_words_that_scripts_look_for_and_strict_stops_at_one() {
    let desk = desk_with_mock();
    let engines = with_misdeed("echo info score cp 0 pv $1 a1a1");
    let warning = "Warning; Illegal PV move - move a1a1 from B\nInfo; info score cp 0 pv e7e5 a1a1\nPosition; startpos\nMoves; e2e4";
    run(&desk, &format!("fastchess {engines} option.Hash=0 option.Own=1")).says(
        0,
        &[
            warning,
            "Warning; Invalid value for option Hash; 0\n",
            "Warning; A doesn't have option Own\n",
            "Finished game 4",
        ],
    );
    let strict = run(&desk, &format!("fastchess {engines} -strict -testEnv"));
    strict.says(1, &[&warning.replace('\n', " :: "), "Tournament was interrupted. To resume the tournament, run: "]);
    assert!(!strict.text.contains("game 2"));
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9 -strict -check-mate-pvs")).says(0, &["Finished game 4"]);
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9 option.Own=1 -strict")).says(1, &["have option Own"]);
}

#[test]
fn a_crash_stops_the_games_unless_they_may_recover() {
    let desk = desk_with_mock();
    let engines = with_misdeed("echo Assertion failed >&2; exit");
    let stopped = run(&desk, &format!("fastchess {engines} -log file=log"));
    stopped.says(1, &["no recover option set", "Finished game 1 (A vs B): 1-0 {Black disconnects}"]);
    assert!(!stopped.text.contains("Finished game 2") && desk.read("log").contains("Assertion failed"));
    run(&desk, &format!("fastchess {engines} -recover"))
        .says(0, &["Games: 4, Wins: 4", "Player: B\n  Timeouts: 0\n  Crashed: 4"]);
}

#[test]
fn an_engine_that_is_late_but_alive_loses_on_time() {
    let desk = desk_with_mock();
    let engines = "-engine cmd=./mock arg=a arg=return st=0.01 -engine cmd=./mock arg=b nodes=9";
    run(&desk, &format!("fastchess {engines} -games 1 -rounds 1"))
        .says(0, &["0-1 {White loses on time (", "Timeouts: 1"]);
}

#[test]
fn an_sprt_accepts_nothing_on_repeats_or_forfeits() {
    let desk = desk_with_mock();
    let sprt = "-sprt elo0=0 elo1=200 alpha=0.2 beta=0.2 -rounds 15";
    let repeated = run(&desk, &format!("fastchess {ENGINES} -each nodes=9 {sprt}"));
    repeated.says(0, &["Games: 30,"]);
    let fens = ["KQkq", "KQk", "KQq", "Kkq", "Qkq", "KQ", "kq", "Kk", "Qq", "Kq", "Qk", "K", "Q", "k", "q"]
        .map(|rights| format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w {rights} -\n"));
    desk.write("book.epd", fens.concat());
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9 {sprt} -openings file=book.epd"))
        .says(0, &["SPRT ([0.00, 200.00]) completed - H0 was accepted"]);
    let forfeited = run(&desk, &format!("fastchess {} {sprt} -openings file=book.epd", with_misdeed("set -- a1a1")));
    forfeited.says(1, &["Warning; Illegal move a1a1 played by B", "forfeits decide this SPRT"]);
    assert!(!repeated.text.contains("accepted") && !forfeited.text.contains("accepted"));
}

#[test]
fn a_config_goes_on_where_the_games_ended_and_no_other_file_is_replaced() {
    let desk = desk_with_mock();
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9 -rounds 1 -pgnout file=out.pgn append=false")).says(0, &[]);
    let resumed = run(&desk, "fastchess -config file=config.json -rounds 2");
    resumed.says(0, &["Started game 3 of 4 (A vs B)", "Games: 4,"]);
    assert!(!resumed.text.contains("game 2") && desk.read("out.pgn").matches("[Event ").count() == 4);
    run(&desk, "fastchess -config file=config.json stats=false").says(0, &["Started game 1 of 4"]);

    desk.write("config.json", "{\"Param\": 1}");
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9")).says(0, &[]);
    assert_eq!(desk.read("config.json"), "{\"Param\": 1}");
}

#[test]
fn as_cutechess_it_has_that_tools_defaults_lines_and_configured_engines() {
    let desk = desk_with_mock();
    desk.write(
        "engines.json",
        r#"[{"name": "Mine", "command": "./mock a", "protocol": "uci", "initStrings": ["hello"], "stderrFile": "",
             "options": [{"name": "Hash", "type": "spin", "value": 32}]}]"#,
    );
    run(&desk, "cutechess-cli -engine conf=Mine -engine cmd=./mock arg=b proto=uci -each tc=inf/60 -maxmoves 2").says(
        0,
        &[
            "Started game 1 of 1 (Mine vs Mock b)\n\
         Finished game 1 (Mine vs Mock b): 1/2-1/2 {Draw by adjudication: maximal game length}\n\
         Score of Mine vs Mock b: 0 - 0 - 1  [0.500] 1\n...      Mine playing White: 0 - 0 - 1  [0.500] 1\n",
            "Elo difference: 0.0 +/- 0.0, LOS: nan %, DrawRatio: 100.0 %\n",
            "Player: Mine\n   \"Draw by adjudication: maximal game length\": 1\n",
        ],
    );
    let heard = desk.read("a.heard");
    assert!(heard.starts_with("hello\nuci\nsetoption name Hash value 32\n"), "{heard}");
    assert!(heard.contains("go wtime 60000 btime 60000\n") && !desk.path("config.json").exists(), "{heard}");
}

#[test]
fn a_pondering_engine_hears_of_a_hit_and_is_stopped_after_a_miss() {
    let desk = desk_with_mock();
    run(&desk, &format!("cutechess-cli {ENGINES} -each st=60 ponder")).says(0, &["maximal game length"]);
    let searches = |name: &str| {
        let heard = desk.read(name).replace("position startpos", "").replace(" movetime 60000", "");
        let mut words: Vec<_> = heard.rsplit("isready\n").next().unwrap().split_whitespace().collect();
        // On a busy machine `stop` may be said twice.
        words.dedup();
        words.join(" ")
    };
    assert_eq!(
        searches("a.heard"),
        "go moves e2e4 e7e5 go ponder ponderhit moves e2e4 e7e5 g1f3 b8c6 go ponder stop quit"
    );
    assert_eq!(searches("b.heard"), "moves e2e4 go moves e2e4 e7e5 d2d4 go ponder stop moves e2e4 e7e5 g1f3 go quit");
}

#[test]
fn an_engine_that_misses_a_stop_is_told_again() {
    let desk = desk_with_mock();
    write_program(&desk, "mock", &MOCK.replace("pondering=yes;;", "pondering=yes; [ $name = a ] || read -r missed;;"));
    run(&desk, &format!("cutechess-cli {ENGINES} -each st=60 ponder")).says(0, &["maximal game length"]);
}

#[test]
fn with_a_time_for_pings_an_engine_is_pinged_after_each_move() {
    let desk = desk_with_mock();
    run(&desk, &format!("fastchess {ENGINES} -each nodes=9 -ping-ms 60000")).says(0, &[]);
    assert_eq!(desk.read("a.heard").matches("go nodes 9\nisready\n").count(), 8);
}

#[test]
fn the_games_end_when_nobody_reads_the_output() {
    let desk = desk_with_mock();
    let mut command = Command::new(desk.path("fastchess"));
    command.args(format!("{ENGINES} -each nodes=9 -rounds 2000").split(' ')).current_dir(desk.path(""));
    let mut lab = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(lab.stdout.take());
    assert_eq!(lab.wait().unwrap().code(), Some(1));
}

#[test]
fn compliance_passes_a_sound_engine_and_names_the_step_that_another_fails() {
    let desk = desk_with_mock();
    run(&desk, &format!("fastchess --compliance '{}'", env!("CARGO_BIN_EXE_standpat")))
        .says(0, &["passed all compliance"]);
    run(&desk, "fastchess --compliance ./mock a").says(1, &["Failed Step 4: position fen "]);
}
