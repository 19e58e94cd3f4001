//! The five commands that weigh changes are one experiment, with one set of flags, one table and one wording.

use serde_json::{Value, json};

use super::Desk;

const BASE: &str = "chal,option.Hash=1";
const CHANGE: &str = "quiescence.check_plies=2";

/// Each command, asked about the same change, and where its JSON has the rows.
fn five_fronts() -> [(String, &'static str); 5] {
    [
        (format!("compare {BASE},{CHANGE} --base {BASE} --tree-depth 1"), "/variants/1/levels"),
        (format!("scale {BASE},{CHANGE} {BASE}"), "/levels"),
        (format!("ablate {BASE} {CHANGE}"), "/techniques"),
        (format!("sweep {CHANGE} --base {BASE}"), "/points"),
        (format!("screen {CHANGE} --base {BASE} --design apart"), "/changes"),
    ]
}

fn fields(rows: &Value, names: &[&str]) -> Vec<Vec<Value>> {
    let of_row = |row: &Value| names.iter().map(|&name| row[name].clone()).collect();
    rows.as_array().unwrap().iter().map(of_row).collect()
}

#[test]
fn all_five_give_one_change_the_same_rows_under_the_same_headings() {
    let desk = Desk::new();
    let mut expected = None;
    for (number, (command, rows)) in five_fronts().into_iter().enumerate() {
        let found = desk.json(&format!("{command} --time-of-nodes 120,60 --speeds 1000 --games 60 --out run{number}"));
        let rows = found.pointer(rows).unwrap();
        assert_eq!(json!(fields(rows, &["nodes", "games"])), json!([[60, 60], [120, 60]]), "{command}");
        assert!(found["trends"][0]["slope"].is_f64(), "{found}");
        let figures = fields(rows, &["pentanomial", "elo", "elo_error", "finding"]);
        assert_eq!(*expected.get_or_insert(figures.clone()), figures, "{command}");

        let text = String::from_utf8(desk.run(&format!("resume run{number}")).stdout).unwrap();
        let headings = text.lines().find(|line| line.starts_with("Change")).unwrap().split_whitespace();
        let headings: Vec<&str> = headings.filter(|&heading| heading != "Is").collect();
        assert_eq!(headings, ["Change", "Nodes", "Elo", "Games", "Speed", "Verdict"], "{text}");
    }
}

#[test]
fn all_five_play_to_one_precision_and_word_a_loss_alike() {
    let desk = Desk::new();
    let mut games = None;
    for (command, rows) in five_fronts() {
        let found = desk.json(&format!("{command} --time-of-nodes 60 --speeds 1000"));
        let row = &found.pointer(rows).unwrap()[0];
        assert!(row["verdict"] == "costs" && row["finding"] == "weaker", "{row}");
        assert_eq!(*games.get_or_insert(row["games"].clone()), row["games"], "{command}");
    }
}

#[test]
fn sizes_that_cannot_be_played_are_refused() {
    let desk = Desk::new();
    desk.refuses("match chal chal --time-of-nodes 10,20", "one number here");
    desk.refuses("match chal chal --time-of-nodes 10 --nodes 10", "cannot be used with");
    desk.refuses("scale chal chessml --time-of-nodes 10,20 --clock real", "no list of sizes");
    desk.refuses("scale chal,nodes=5 chessml", "cannot have its own");
    desk.refuses("ablate chal pruning.razoring=true pruning.razoring=true", "switched twice");
}

#[cfg(unix)]
#[test]
fn ablate_switches_the_check_options_of_an_outside_engine() {
    let desk = Desk::new();
    let declare = |name, default| format!("echo 'option name {name} type check default {default}' >&3;");
    let declarations = [("Null Move", true), ("Razoring", false), ("Killers", false)];
    let declarations = declarations.map(|(name, default)| declare(name, default)).concat();
    super::outside::wrap_engine(&desk, &format!("'uci '*) {declarations} echo uci;;"));
    let techniques = |player: &str, choice: &str| {
        let ablated = desk.json(&format!("ablate {player} {choice} --nodes 20 --games 2 --max-moves 2"));
        json!(fields(&ablated["techniques"], &["technique", "on"]))
    };
    assert_eq!(
        techniques("cmd=./engine,option.Killers=true", ""),
        json!([["option.Null Move=true", true], ["option.Razoring=true", false], ["option.Killers=true", true]])
    );
    let heard = desk.read("heard");
    assert!(heard.contains("name Null Move value false") && heard.contains("name Razoring value true"), "{heard}");
    assert_eq!(techniques("cmd=./engine", "--only razoring"), json!([["option.Razoring=true", false]]));
    assert_eq!(techniques("cmd=./engine", "--present"), json!([["option.Null Move=true", true]]));
    assert_eq!(
        techniques("cmd=./engine", "'option.Null Move=false' option.Hash=2"),
        json!([["option.Null Move", true], ["option.Hash=2", false]])
    );
    desk.refuses("ablate cmd=./engine --only Hash", "of the type check");
    desk.refuses(&format!("ablate cmd={}", env!("CARGO_BIN_EXE_standpat")), "declares no check option");
}
