//! With no limit given, a slow player pays for its time. Nothing here rests on a measured speed being near its truth.

use serde_json::{Value, json};

use super::Desk;
use super::outside::wrap_engine;

const SHORT: &str = "--max-moves 6";
/// It makes a node take several times as long.
const SLOW: &str = "chal,option.Hash=1,evaluation.evaluator=network";

/// For each pair of a run, the nodes of each side's first move.
fn first_nodes(desk: &Desk, run: &str) -> Vec<[u64; 2]> {
    let nodes = |line: &str| {
        let pair: Value = serde_json::from_str(line).unwrap();
        let white_moves_first = pair["opening"].as_str().unwrap().contains(" w ");
        let words: Vec<&str> = pair["games"][0]["nodes"].as_str().unwrap().split(' ').collect();
        if white_moves_first { [0, 1] } else { [1, 0] }.map(|ply| words[ply].parse().unwrap())
    };
    desk.read(&format!("{run}/log.jsonl")).lines().skip(1).map(nodes).collect()
}

#[test]
fn every_command_that_judges_play_buys_nodes_with_time() {
    let desk = Desk::new();
    for command in [
        "match chal chessml",
        "tournament chal chessml",
        "ablate chal --only quiescence.see",
        "sweep quiescence.see=swap --base chal",
        "screen quiescence.see=swap --base chal",
        "tune chal --only pruning",
    ] {
        let played = desk.json(&format!("{command} --games 2 --max-moves 1"));
        assert_eq!(
            (&played["pairings"][0]["limit"], &played["clock"]),
            (&json!({"time_of_nodes": 5000}), &json!("virtual"))
        );
    }
    let fixed = desk.run("match chal chessml --nodes 50 --games 8");
    assert!(String::from_utf8_lossy(&fixed.stdout).contains("\nSpeed "), "{fixed:?}");
}

#[test]
fn given_speeds_decide_the_nodes_of_any_engine_from_the_opening_that_they_name() {
    let desk = Desk::new();
    wrap_engine(&desk, "");
    desk.json(&format!("match chal cmd=./engine --speeds 1000,500/100@2 --games 4 {SHORT} --out run"));
    assert_eq!(first_nodes(&desk, "run"), [[5000, 2500], [5000, 500]]);

    desk.json(&format!(
        "match chal cmd=./engine --tc 2+0.1 --clock virtual --speeds 1000,500 --games 2 {SHORT} --out clock"
    ));
    assert_eq!(first_nodes(&desk, "clock"), [[205, 102]]);
}

#[test]
fn a_measured_run_resumes_merges_and_is_repeated_by_its_printed_speeds() {
    let desk = Desk::new();
    let line = format!("match {SLOW} chal,option.Hash=1 --games 24 {SHORT}");
    // So wrong a start is sure to be changed.
    let played = desk.json(&format!("{line} --speeds 1000000,10000 --remeasure --out measured"));
    let speeds = played["charged_speeds"].as_str().unwrap();
    assert!(speeds.starts_with("1000000,10000/"), "{speeds}");
    desk.json(&format!("{line} --speeds {speeds} --jobs 3 --out again"));
    assert_eq!(desk.games("again"), desk.games("measured"));
    desk.json("report measured");
    assert!(desk.read("measured/report.md").contains(speeds) && !desk.read("measured/report.md").contains("remeasure"));

    desk.cut_log("measured", 0.6);
    assert_eq!(desk.json("resume measured")["games"], 24);
    for shard in 1..=2 {
        desk.json(&format!("{line} --shard {shard}/2 --out shard{shard}"));
    }
    let merged = desk.json("merge shard1 shard2");
    assert!(merged["games"] == 24 && merged["speeds"][1]["speed_ratio_error"].is_f64(), "{merged}");
}

#[test]
fn an_engine_whose_time_is_not_in_its_nodes_gets_the_real_clock() {
    let desk = Desk::new();
    for (cases, player, reason) in [
        ("'go nodes'*) echo go depth 1;;", "cmd=./engine", "does not keep to its node limit"),
        ("'go nodes'*) exit 1;;", "cmd=./engine", "in a trial it crashed"),
        ("", "cmd=./engine,option.Threads=2", "has several threads"),
    ] {
        wrap_engine(&desk, cases);
        let output = desk.run(&format!("match chal {player} --games 2 --max-moves 1 --time-margin 60000 --json"));
        let played: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(reason), "{output:?}");
        assert!(played["clock"] == "real" && played["cautions"].to_string().contains("on the real clock"), "{played}");
    }
}

#[test]
fn an_sprt_of_players_that_play_alike_stops_and_answers_by_speed() {
    let line = "match chal,option.Hash=1 chal,option.Hash=1 --sprt 0,5 --nodes 20 --max-moves 2";
    let (played, _) = Desk::new().json_and_code(line);
    assert!(played["games"] == 200 && played["conclusion"].as_str().unwrap().contains("speed decides"), "{played}");
}

#[test]
fn a_player_with_a_limit_of_its_own_leaves_the_others_at_equal_time() {
    let played = Desk::new().json("tournament chal,nodes=9 chal chessml --games 2 --max-moves 1");
    assert_eq!(played["pairings"][0]["second_limit"], json!({"nodes": 5000}));
    assert_eq!(played["pairings"][2]["limit"], json!({"time_of_nodes": 5000}));
}

#[test]
fn the_speeds_of_an_sprt_of_like_players_repeat_its_games_and_its_ratio() {
    let desk = Desk::new();
    let line = "match chal,option.Hash=1 chal,option.Hash=1 --sprt 0,5 --games 60 --max-moves 1";
    let (measured, _) = desk.json_and_code(&format!("{line} --out measured"));
    assert!(
        measured["conclusion"].as_str().unwrap().contains("speed decides") && measured["elo"].is_null(),
        "{measured}"
    );
    let (again, _) =
        desk.json_and_code(&format!("{line} --speeds {} --out again", measured["charged_speeds"].as_str().unwrap()));
    let [then, now] = [&measured, &again].map(|run| run["speeds"][1]["speed_ratio"].as_f64().unwrap());
    assert!((then - now).abs() < 1e-4 && desk.games("again") == desk.games("measured"), "{then} {now}");
}
