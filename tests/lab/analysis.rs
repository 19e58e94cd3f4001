//! The commands that play no games: `explain`, `audit`, `suite` and `ratings`.

use serde_json::json;

use super::Desk;

fn text(desk: &Desk, line: &str) -> String {
    let output = desk.run(line);
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn in_the_example_of_explain_quiescence_changes_the_score() {
    let desk = Desk::new();
    let help = text(&desk, "explain --help");
    let example = help.split_once("Example: standpat-lab ").unwrap().1.trim().replace('"', "'");
    let player = &desk.json(&example)["players"][0];
    let gain = player["score"].as_i64().unwrap() - player["tree"]["stand_pat"].as_i64().unwrap();
    assert!(gain > 150 && player["best_line"][0].as_str().unwrap().ends_with("xd5"), "{player}");
}

#[test]
fn explain_shows_scores_from_one_side_and_mates_as_mates() {
    let desk = Desk::new();
    let line = "explain '4r1k1/4rppp/8/8/8/8/5PPP/3RR1K1 b - -' chal";
    let shown = text(&desk, line);
    assert!(shown.starts_with("chal: mate in 2 for Black") && shown.contains("Best line: Rxe1+ Rxe1 Rxe1#"), "{shown}");
    assert_eq!(shown.matches("─*").count(), 3);
    assert!(!shown.contains("mated") && !shown.contains("3199") && shown.contains("centipawns for Black"), "{shown}");

    let reply = &desk.json(line)["players"][0]["tree"]["moves"][0]["node"];
    assert_eq!(reply["score"], -31_997);
}

#[test]
fn explain_prints_no_more_moves_than_it_may() {
    let desk = Desk::new();
    let line = "explain 'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w - -' chal";
    for (flag, moves) in [("", 30), ("--lines 5", 5), ("--lines 0", 0)] {
        let shown = text(&desk, &format!("{line} {flag}"));
        assert!(shown.matches('─').count() == moves && shown.contains("not shown"), "{shown}");
    }
    assert!(text(&desk, &format!("{line} --nodes 2")).contains("no score"));
    for window in ["5..5", "1", "a..b", "0..99999"] {
        desk.refuses(&format!("{line} --window {window}"), "--window");
    }
}

#[test]
fn the_page_of_explain_has_each_players_tree_and_keeps_names_as_text() {
    let desk = Desk::new();
    text(&desk, "explain '4k3/8/2p5/3p4/8/8/8/3QK3 w - -' chessml 'chal,name=<script>x' --html tree.html");
    let page = desk.read("tree.html");
    assert_eq!((page.matches("<section>").count(), page.matches("<script>").count()), (2, 1));
    assert!(page.contains("skipped: it loses material") && page.contains("data-fen=\"4k3/8/8/3p4/8/8/8/4K3 w"));
}

#[test]
fn explain_replays_every_example_of_an_audit() {
    let desk = Desk::new();
    let audit = desk.json("audit default,quiescence.delta_margin=0 --positions 8");
    let examples: Vec<_> =
        audit["rules"].as_array().unwrap().iter().flat_map(|rule| rule["examples"].as_array().unwrap()).collect();
    assert!(examples.len() >= 6, "{audit}");
    for example in examples {
        let command = example["explain"].as_str().unwrap().strip_prefix("standpat-lab ").unwrap();
        let players = &desk.json(&command.replace('"', "'"))["players"];
        assert_eq!(players[0]["score"], example["score_with"], "{command}");
        assert_eq!(players[1]["score"], example["score_without"], "{command}");
    }
}

#[test]
fn suite_reads_mates_as_the_published_suites_write_them() {
    let desk = Desk::new();
    let mate = "7k/8/6K1/8/8/8/8/1R6 w - -";
    let mated = "7k/8/5KR1/8/8/8/8/6R1 b - -";
    let lines = [
        format!("{mate} bm #1;"),
        format!("{mate} bm #+1; c0 \"a; b\";"),
        format!("{mate} bm Rb8# #1;"),
        format!("{mate} bm M1;"),
        format!("{mate} dm #1;"),
        format!("{mated} bm #-3;"),
        format!("{mated} bm -#3;"),
        format!("{mate} bm #-1;"),
    ];
    desk.write("mates.epd", lines.join("\n"));
    let result = desk.json("suite mates.epd chal --depth 8");
    let mates: Vec<_> = result["positions"].as_array().unwrap().iter().map(|position| &position["dm"]).collect();
    assert_eq!((json!(mates), &result["players"][0]["solved"]), (json!([1, 1, 1, 1, 1, -3, -3, -1]), &json!(7)));
    desk.write("longer.epd", format!("7k/8/5K2/8/8/8/8/1R6 w - - dm 1;\n{mate} bm #-1;"));
    let player = &desk.json("suite longer.epd chal --depth 8")["players"][0];
    assert!(player["solved"] == 0 && player["mates_found"] == 1, "{player}");
    for (operations, cause) in [("bm #0;", "bm"), ("bm #x;", "bm"), ("bm #2; dm 1;", "two lengths")] {
        desk.write("bad.epd", format!("{mate} {operations}"));
        desk.refuses("suite bad.epd", cause);
    }
}

#[test]
fn ratings_of_a_matchs_games_agree_with_the_match() {
    let desk = Desk::new();
    let played = desk.json("match chal,name=A chal,quiescence.depth_limit=1,name=B --games 60 --nodes 200 --out run");
    let rated = desk.json("ratings run/games.pgn run/games.pgn --anchor B");
    let player = rated["players"].as_array().unwrap().iter().find(|player| player["name"] == "A").unwrap();
    assert_eq!((&rated["pairs"], &player["games"], &player["wins"]), (&json!(30), &json!(60), &played["wins"]));
    for field in ["elo", "elo_error"] {
        let [ours, theirs] = [player, &played].map(|result| result[field].as_f64().unwrap());
        assert!((ours - theirs).abs() < 0.1 * played["elo_error"].as_f64().unwrap(), "{field}: {ours}, {theirs}");
    }
    desk.refuses("ratings run/games.pgn --min-games 61", "no finished game");
}

#[test]
fn anchors_come_from_flags_a_config_or_a_file_as_ordo_reads_it() {
    let desk = Desk::new();
    let game =
        |white, black, result| format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{result}\n\n");
    let games = [game("New", "Old, 1", "1-0"), game("Old, 1", "New", "1/2-1/2"), game("New", "Top", "0-1")];
    desk.write("games.pgn", (games.concat() + &game("Top", "New", "1/2-1/2")).repeat(20));
    let rate = |flags: &str| desk.json(&format!("ratings games.pgn --white-advantage fit {flags}"));
    let typed = rate("--anchor 'Old, 1=2000' --anchor Top=2400");
    assert_eq!(typed["anchors"], json!(["Old, 1", "Top"]));
    assert_eq!(typed["players"][1]["elo"].as_f64().unwrap().round(), 2200.0);

    desk.write("lab.toml", "anchor = ['Old, 1=2000', 'Top=2400']");
    assert_eq!(rate("--config lab.toml"), typed);
    desk.write("anchors.csv", "\u{feff}\"Old, 1\", 2000\r\n\r\n  Top,2400.0 \r\n\"Absent\",3000");
    assert_eq!(rate("--anchors anchors.csv"), typed);
    assert!(desk.warnings("ratings games.pgn --anchors anchors.csv").contains("for want of games: \"Absent\""));

    for (lines, cause) in
        [("Top,1\nTop 2400", "line 2: an anchor is"), ("Absent,high", "is no rating"), ("Absent,1", "none of its")]
    {
        desk.write("bad.csv", lines);
        desk.refuses("ratings games.pgn --anchors bad.csv", cause);
    }
    desk.refuses("ratings games.pgn --white-advantage NaN", "it takes `fit`");
}
