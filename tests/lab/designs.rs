//! Every kind of run resumes, shards and reports alike; the virtual clock; sizes; and stopping early.

use serde_json::{Value, json};

use super::Desk;

const BASE: &str = "chal,option.Hash=1";

fn texts(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn a_run_that_was_cut_short_resumes_to_the_figures_of_an_unbroken_one() {
    let changes = "quiescence.depth_limit=0 quiescence.see=swap quiescence.check_plies=1";
    for (command, field) in [
        (format!("screen {changes} --base {BASE} --games 20 --out run"), "changes"),
        (format!("screen {changes} --base {BASE} --design together --precision 150 --out run"), "changes"),
        ("tune chal --only pruning --games 40 --folder run".into(), "parameters"),
    ] {
        let desk = Desk::new();
        let whole = desk.json(&format!("{command} --nodes 60 --jobs 1"));
        let games = desk.games("run");
        desk.cut_log("run", 0.55);
        assert_eq!(desk.json("resume run --jobs 3")[field], whole[field], "{command}");
        assert_eq!(desk.games("run"), games);
        assert_eq!(desk.json("report run")[field], whole[field]);
    }
}

#[test]
fn changes_that_share_games_shard_and_merge_but_steps_do_not() {
    let desk = Desk::new();
    let line = format!(
        "ablate {BASE} --only quiescence.see,quiescence.check_plies,null_move.enabled --nodes 60 --games 20 --design together"
    );
    let whole = desk.json(&line);
    assert!(whole["total_games"].as_u64() < Some(3 * 20) && whole["techniques"][0]["games"] == 20, "{whole}");
    for shard in 1..=2 {
        desk.json(&format!("{line} --shard {shard}/2 --out shard{shard}"));
    }
    assert_eq!(desk.json("merge shard1 shard2")["techniques"], whole["techniques"]);
    desk.cut_log("shard2", 0.5);
    assert!(
        String::from_utf8_lossy(&desk.run("merge shard1 shard2").stdout).contains("resume shard2, and merge again")
    );
    desk.refuses("tune chal --shard 1/2", "cannot be sharded");
}

#[test]
fn no_command_plays_past_the_end_of_its_book_without_a_clock() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 e5 *\n1. d4 d5 *\n1. c4 c5 *");
    for command in [
        "screen quiescence.see=swap --base chal",
        "match chal chessml",
        "match chal chessml --tc 1 --clock virtual --speeds 3000",
        "tournament chal chessml",
    ] {
        let played = desk.json(&format!("{command} --book book.pgn --games 300 --nodes 50"));
        assert!(played["total_games"] == 6 && texts(&played["cautions"]).contains("ends with its book"), "{played}");
    }
}

#[test]
fn a_book_is_played_in_file_order_from_an_offset_and_cut_at_a_ply() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 e5 *\n1. d4 d5 *\n1. c4 c5 *");
    desk.json(
        "match chal chal --nodes 9 --games 4 --book book.pgn --book-order file --book-start 3 --book-plies 1 --out run",
    );
    let pgn = desk.read("run/games.pgn");
    let openings: Vec<_> = pgn.lines().filter_map(|line| line.strip_prefix("[FEN \"rnbqkbnr/pppppppp/8/8/")).collect();
    assert!(openings.len() == 4 && openings[0].starts_with("2P5") && openings[2].starts_with("4P3"), "{openings:?}");
    assert!(pgn.contains("[Date \"2") && pgn.contains("s, n=9}"), "{pgn}");
}

#[test]
fn copies_of_one_opponent_do_not_narrow_a_rating() {
    let desk = Desk::new();
    let error = |copies: usize| {
        let rated =
            desk.json(&format!("tournament chessml {} --gauntlet --nodes 60 --games 60", "chal ".repeat(copies)));
        let guest = rated["ratings"].as_array().unwrap().iter().find(|rating| rating["name"] == "chal").unwrap();
        guest["elo_error"].as_f64().unwrap()
    };
    assert!((error(4) / error(1) - 1.0).abs() < 0.01);
}

#[test]
fn a_virtual_clock_gives_the_same_games_at_any_jobs_and_charges_for_speed() {
    let desk = Desk::new();
    let line = format!("match {BASE},name=fast {BASE},name=slow --tc 1+0.01 --clock virtual --games 30");
    let played = desk.json(&format!("{line} --speeds 40000,2000 --jobs 1 --out one"));
    assert!(played["elo"].as_f64().is_none_or(|elo| elo > 100.0) && played["wins"].as_u64() > Some(20), "{played}");
    assert_eq!(played["forfeits"], json!({"first": {}, "second": {}}));
    desk.json(&format!("{line} --speeds 40000,2000 --jobs 3 --out three"));
    assert_eq!(desk.games("one"), desk.games("three"));
    desk.refuses(&format!("{line} --speeds 1,2,3"), "fast; slow");
    desk.refuses("match chal chal,option.Threads=2 --tc 1 --clock virtual", "several threads");
}

#[test]
fn scale_gives_each_size_in_elo_and_in_nodes() {
    let desk = Desk::new();
    let scaled = desk.json(&format!(
        "scale {BASE},quiescence.check_plies=2 {BASE} --nodes 120,60 --games 100 --speeds 1000 --out run"
    ));
    for (level, nodes) in scaled["levels"].as_array().unwrap().iter().zip([60, 120]) {
        let [elo, doubling, worth] =
            ["elo", "elo_per_doubling", "worth_nodes"].map(|field| level[field].as_f64().unwrap());
        assert!(level["nodes"] == nodes && level["games"] == 100 && elo < 0.0 && doubling > 0.0, "{level}");
        assert!((worth - (elo / doubling).exp2()).abs() < 1e-9 && level["verdict"] == "costs", "{level}");
    }
    desk.json("report run");
    assert!(scaled["trend"]["slope"].is_f64() && !desk.read("run/report.json").contains("extrapolation"));
    let swept =
        desk.json(&format!("sweep quiescence.check_plies=1,2 --base {BASE} --nodes 30,60 --games 2 --speeds 1000"));
    assert_eq!([0, 1, 2, 3].map(|row| swept["points"][row]["nodes"].clone()), [30, 60, 30, 60]);
}

#[test]
fn a_clear_effect_leaves_the_games_to_an_open_one() {
    let changes = "quiescence.check_plies=2 quiescence.delta_margin=210";
    let flags = "--design apart --nodes 100 --games 400 --relative-precision 0.25";
    let screened = Desk::new().json(&format!("screen {changes} --base {BASE} {flags}"));
    let games = |change: &serde_json::Value| change["games"].as_u64().unwrap();
    let by_loss = |change: &&serde_json::Value| change["finding"] == "weaker";
    let (clear, open): (Vec<_>, Vec<_>) = screened["changes"].as_array().unwrap().iter().partition(by_loss);
    let (clear, open) = (games(clear[0]), games(open[0]));
    assert!(clear < 300 && open == 400, "{clear} {open}");
}

#[test]
fn a_clock_that_is_rounded_is_named() {
    let desk = Desk::new();
    let warnings =
        |clock| desk.warnings(&format!("match chal chal --tc {clock} --clock virtual --speeds 9000 --games 2"));
    assert!(warnings("0.01+0.0002").contains("0.0002 seconds are taken as 0 ms"));
    assert!(!warnings("0.07+0.003").contains("taken as"));
}

#[test]
fn a_flag_without_effect_is_named() {
    let desk = Desk::new();
    for flag in ["--model logistic", "--alpha 0.1", "--patience 5", "--time-margin 5", "--clock virtual", "--speeds 9"]
    {
        let warnings = desk.warnings(&format!("match chal chal --nodes 5 --games 2 {flag}"));
        assert!(
            warnings.contains(&format!("warning: {} has no effect", flag.split(' ').next().unwrap())),
            "{warnings}"
        );
    }
}

#[test]
fn a_config_file_holds_players_and_flags() {
    let desk = Desk::new();
    desk.write("tests/book.pgn", "1. e4 *\n1. d4 *\n1. c4 *");
    let config = "gauntlet = true\nnodes = 30\ngames = 6\nbook = 'book.pgn'\n\
        [[player]]\nvariant = 'chal'\nname = 'a, b'\nquiescence.see = 'swap'\noptions = { Hash = 1 }\n\
        [[player]]\nvariant = 'chal'\n[[player]]\nvariant = 'chessml'\nnodes = 60\n";
    desk.write("tests/gauntlet.toml", config);
    let played = desk.json("tournament --config tests/gauntlet.toml --games 2");
    assert_eq!((&played["total_games"], &played["pairings"][1]["second_limit"]), (&json!(4), &json!({"nodes": 60})));
    assert_eq!(
        (&played["players"][0]["name"], &played["players"][0]["knobs"]["quiescence"]["see"]),
        (&json!("a, b"), &json!("swap"))
    );
    desk.write("tests/gauntlet.toml", config.replace("games", "gmes"));
    desk.refuses("tournament --config tests/gauntlet.toml", "the nearest is games");
}

#[test]
fn a_report_shows_only_the_knobs_in_which_players_differ() {
    let desk = Desk::new();
    desk.json("match chal,quiescence.see=swap chal --nodes 9 --games 2 --out run");
    desk.json("report run");
    let report = desk.read("run/report.md");
    assert!(report.contains("quiescence.see=none") && !report.contains("null"), "{report}");
}
