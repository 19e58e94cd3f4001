//! Runs repeat, resume and merge.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use super::Desk;

const MATCH: &str = "match chessml chal --nodes 200";

#[test]
fn a_fixed_node_run_is_the_same_however_it_is_played() {
    let desk = Desk::new();
    let whole = desk.json(&format!("{MATCH} --games 20 --jobs 1 --out whole"));
    let games = desk.games("whole");
    assert_eq!((whole["games"].as_u64(), games.matches("[Result").count()), (Some(20), 20));

    for shard in 1..=2 {
        desk.json(&format!("{MATCH} --games 20 --jobs 3 --shard {shard}/2 --out shard{shard}"));
    }
    desk.refuses("merge shard2", "shard 1/2 is missing");
    desk.refuses("merge shard1 shard1", "both shard 1/2");
    desk.refuses("merge shard1 whole", "numbers of shards differ");
    assert_eq!(desk.json("merge shard2 shard1 --out merged")["pentanomial"], whole["pentanomial"]);
    assert_eq!(desk.games("merged"), games);

    let log = desk.read("whole/log.jsonl");
    desk.write("torn/log.jsonl", &log[..log.len() * 2 / 3]);
    desk.write("torn/games.pgn", &games[..99]);
    assert_eq!(desk.json("resume torn --jobs 4")["pentanomial"], whole["pentanomial"]);
    assert_eq!(desk.games("torn"), games);

    desk.refuses(&format!("{MATCH} --out whole"), "holds a run already");
    assert_eq!(desk.read("whole/log.jsonl"), log);
}

#[test]
fn a_killed_run_was_locked_and_goes_on() {
    let desk = Desk::new();
    let mut child = desk.command(&format!("{MATCH} --games 1000000 --out run")).stderr(Stdio::null()).spawn().unwrap();
    while fs::read_to_string(desk.path("run/log.jsonl")).unwrap_or_default().lines().count() < 4 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    let second_writer = desk.run("resume run");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(String::from_utf8_lossy(&second_writer.stderr).contains("another process is writing"));

    // The plan is shortened, so that the test need not play it all.
    let log = desk.read("run/log.jsonl");
    let rounds = log.lines().count() + 2;
    desk.write("run/log.jsonl", log.replacen("\"rounds\":500000", &format!("\"rounds\":{rounds}"), 1));
    assert_eq!(desk.json("resume run")["games"], 2 * rounds);
    assert_eq!(desk.read("run/games.pgn").matches("[Result ").count(), 2 * rounds);
}

#[test]
fn a_changed_player_or_book_is_not_resumed() {
    let (desk, variant) = (Desk::new(), "description = 'mine'\nextends = 'chal'\n[quiescence]\ndelta_margin = ");
    desk.write("mine.toml", format!("{variant}100"));
    desk.write("book.pgn", "1. e4 *\n1. d4 *");
    let output = desk.run("match mine.toml chal --nodes 100 --games 6 --book book.pgn --out run");
    assert!(String::from_utf8_lossy(&output.stderr).contains("warning: the book has 2 openings"));
    desk.write("run/log.jsonl", desk.read("run/log.jsonl").trim_end());
    desk.write("mine.toml", format!("{variant}150"));
    desk.refuses("resume run", "quiescence.delta_margin was 100 and is now 150");
    desk.write("book.pgn", "1. e4 *\n1. c4 *");
    desk.refuses("resume run", "book.pgn has changed");
}

#[test]
fn an_sprt_exits_by_its_verdict_and_merges_to_the_same_one() {
    let (desk, blind) = (Desk::new(), "chal,quiescence.depth_limit=0");
    let test = format!("match chal {blind} --nodes 200 --sprt 0,100 --games 100");
    let passed = desk.json(&format!("{test} --out passed"));
    assert!(passed["verdict"] == "pass" && passed["games"].as_u64() < Some(100), "{passed}");
    for shard in 1..=2 {
        desk.json(&format!("{test} --shard {shard}/2 --out shard{shard}"));
    }
    let merged = desk.json("merge shard1 shard2");
    assert_eq!((&merged["llr"], &merged["games"]), (&passed["llr"], &passed["games"]));
    assert_eq!(desk.json_and_code(&format!("match {blind} chal --nodes 200 --sprt 0,100")).1, 1);
    assert_eq!(desk.json_and_code(&format!("{MATCH} --sprt -1,1 --games 2")).1, 3);

    desk.json("report passed");
    assert!(desk.read("passed/report.html").contains("Log-likelihood ratio"));
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    desk.json("match 'chal,name==<b>\"x\"|y' chal --nodes 50 --games 2 --out run");
    desk.json("report run");
    assert!(desk.read("run/games.pgn").contains(r#"[White "=<b>\"x\"|y"]"#));
    assert!(!desk.read("run/report.html").contains("<b>"));
    assert!(desk.read("run/report.csv").contains(r#","'=<b>""x""|y","#));
    let markdown = desk.read("run/report.md");
    assert!(markdown.contains(r#"| =\<b\>"x"\|y |"#), "{markdown}");
    assert!(markdown.contains(r#"match 'chal,name==<b>"x"|y' chal --nodes 50 --games 2"#), "{markdown}");
}

#[test]
fn a_damaged_log_is_named_and_leaves_no_merged_run() {
    let desk = Desk::new();
    desk.json(&format!("{MATCH} --games 2 --out run"));
    desk.write("run/log.jsonl", desk.read("run/log.jsonl") + "{}\n");
    desk.refuses("merge run --out merged", "log.jsonl:3: the log is damaged");
    assert!(!desk.path("merged").exists());
}

#[test]
fn a_summary_says_what_weakens_it() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 *\n1. d4 *");
    let output = desk.run("match chal chal,quiescence.depth_limit=0 --depth 1 --book book.pgn");
    let text = String::from_utf8_lossy(&output.stdout);
    for words in ["+inf (won all)", "cannot tell yet", "ends with its book", "so few pairs"] {
        assert!(text.contains(words), "{words} in {text}");
    }
}
