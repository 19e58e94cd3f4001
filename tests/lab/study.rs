//! A study is played once, continued exactly, and played again only where its players have changed.

use serde_json::Value;

use super::Desk;

const STUDY: &str = r#"
page = "page.md"
bases = ["base.toml"]
settings = "option.Hash=1"
nodes = 60
error = 200

[[question]]
name = "depth"
title = "Depth <b>"
difference = true
contrasts = [
    { label = "none", with = "quiescence.depth_limit=0", without = "quiescence.depth_limit=4", main = true },
    { label = "own", with = "quiescence.depth_limit=0", book = "two.epd" },
]
"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", STUDY);
    desk.write("base.toml", "description = 'a'\nextends = 'chal'");
    desk.write("books/two.epd", "4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -\n4k2r/4pppp/8/8/8/8/4PPPP/4K2R w - -\n");
    desk
}

fn each(answer: &Value, field: &str) -> Vec<Value> {
    answer["experiments"].as_array().unwrap().iter().map(|experiment| experiment[field].clone()).collect()
}

#[test]
fn only_lacking_and_stale_results_are_played() {
    let desk = desk();
    desk.write("page.md", "The answers.\n");
    assert_eq!(each(&desk.json("study s.toml"), "state"), ["done", "unplayed"]);
    let whole = desk.json("study s.toml --books books");
    assert_eq!((&whole["complete"], &each(&whole, "games")[1]), (&true.into(), &4.into()));
    assert!(each(&whole, "speed")[0]["speed_ratio"].as_f64().unwrap() > 0.0);
    let page = desk.read("page.md");
    assert!(page.starts_with("The answers.") && page.contains(r"### Depth \<b\>") && page.contains("first less the"));
    assert!(desk.read("plots/page/main_contrasts.svg").contains("none: base.toml"));
    assert!(!desk.read("s.results.jsonl").contains(desk.path("").to_str().unwrap()));

    // Only the second contrast takes this knob from the base.
    desk.write("base.toml", "description = 'a'\nextends = 'chal'\n[quiescence]\ndepth_limit = 2");
    let status = desk.json("study s.toml --status");
    assert_eq!(each(&status, "state"), ["done", "stale"]);
    assert!(each(&status, "reason")[1].as_str().unwrap().contains("quiescence.depth_limit"));
    let again = desk.json("study s.toml --books books");
    assert_eq!((&again["complete"], &again["experiments"][0]), (&true.into(), &whole["experiments"][0]));
}

#[test]
fn a_narrower_error_continues_to_the_counts_of_one_run() {
    let (continued, direct) = (desk(), desk());
    let coarse = continued.json("study s.toml --busy");
    assert_eq!(each(&coarse, "state")[0], "unfinished");
    let [continued, direct] = [(continued, 1), (direct, 3)].map(|(desk, jobs)| {
        desk.write("s.toml", STUDY.replace("error = 200", "error = 25"));
        desk.json(&format!("study s.toml --busy --jobs {jobs}"))
    });
    assert_eq!(continued["experiments"], direct["experiments"]);
    assert!(each(&direct, "games")[0].as_u64() > each(&coarse, "games")[0].as_u64());
    assert!(each(&direct, "elo_error")[0].as_f64().unwrap() <= 25.0);
}

#[test]
fn a_figure_that_lacks_games_has_twice_the_interval() {
    let desk = desk();
    let study = STUDY.replace("depth_limit=0", "depth_limit=2");
    desk.write("s.toml", study.replace("error = 200", "error = 100"));
    let error = |answer: Value| each(&answer, "elo_error")[0].as_f64().unwrap();
    let at_its_end = error(desk.json("study s.toml"));
    assert!(!desk.read("page.md").contains("twice as wide"));

    desk.write("s.toml", study.replace("error = 200", "error = 10"));
    let too_soon = error(desk.json("study s.toml --only nothing"));
    assert!((too_soon / at_its_end - 2.0).abs() < 0.05, "{too_soon} {at_its_end}");
    let page = desk.read("page.md");
    assert!(page.contains("twice as wide"), "{page}");
    let row = page.lines().find(|line| line.starts_with("| none |")).unwrap();
    assert!(row.contains(&format!("± {too_soon:.1} (unfinished)")), "{row}");
}

#[test]
fn the_larger_sizes_leave_out_what_most_nodes_names() {
    let desk = desk();
    let sizes = "nodes = [20, 40, 80]\nmost_nodes = { minor = 40, bases = { chessml = 10 } }";
    let study = STUDY.replace("nodes = 60", sizes).replace("[\"base.toml\"]", "[\"base.toml\", \"chessml\"]");
    desk.write("s.toml", &study);
    let answer = desk.json("study s.toml --books books --busy");
    // Three doublings and five contrasts in the first base, and one and two in the second.
    assert_eq!(each(&answer, "state").len(), 11);

    let page = desk.read("page.md");
    let sizes_shown = |row: &str| {
        let is_shown = |nodes: &u64| page.contains(&format!("| {row} | {nodes} |"));
        [20, 40, 80].into_iter().filter(is_shown).collect::<Vec<_>>()
    };
    assert_eq!(sizes_shown("none | base.toml"), [20, 40, 80]);
    assert_eq!(sizes_shown("own | base.toml"), [20, 40]);
    assert_eq!(sizes_shown("none | chessml"), [20]);
    assert!(!page.contains("not played |  |") && !page.contains("on the clock"), "{page}");

    // A contrast's own limit takes the place of `minor`, and not of its base's.
    desk.write("s.toml", study.replace("book =", "most_nodes = 80, book ="));
    assert_eq!(each(&desk.json("study s.toml --status"), "state").len(), 12);
}

#[test]
fn a_study_at_several_sizes_weighs_each_row_and_draws_the_finished_ones_against_the_size() {
    let desk = desk();
    let study = STUDY.replace("nodes = 60", "nodes = [100, 200]").replace("error = 200", "error = 100");
    // With no plies at all it would lose every game, and so have no Elo.
    desk.write("s.toml", study.replace("depth_limit=0", "depth_limit=2"));
    let dots = || desk.read("plots/page/by_size_1.svg").matches("<circle").count();
    // A result without its speed is unfinished.
    desk.json("study s.toml --busy");
    assert_eq!(dots(), 0);
    desk.json("study s.toml");
    assert_eq!(dots(), 2);

    let page = desk.read("page.md");
    let cells = |start: &str| page.lines().find(|line| line.starts_with(start)).unwrap().split('|').collect::<Vec<_>>();
    let figure = |cell: &str| cell.split_whitespace().next().unwrap().parse::<f64>().unwrap();
    let (headings, row) = (cells("| Contrast | In | Nodes"), cells("| none | base.toml | 200 |"));
    let column = |heading: &str| figure(row[headings.iter().position(|cell| cell.trim() == heading).unwrap()]);
    let (elo, doubling) = (column("Elo, equal nodes"), figure(cells("| base.toml | 200 |")[3]));
    assert!((column("Worth in nodes") - (elo / doubling).exp2()).abs() < 0.01, "{page}");
    let cost = ((elo - column("Elo after the cost")) / doubling).exp2();
    assert!((column("Cost in time") - cost).abs() < 0.01, "{page}");
}

#[test]
fn a_bad_study_is_refused_with_its_cause() {
    let desk = desk();
    for (good, bad, cause) in [
        ("nodes = 60", "nodes = 0", "nonzero"),
        ("nodes = 60", "nodes = 60\nmost_nodes.bases.chal = 60", "chal, which is not among the bases"),
        ("error = 200", "error = nan", "at least 0.1"),
        ("difference", "diference", "unknown field"),
        ("\"depth\"", "\"../depth\"", "only letters"),
        ("limit=4", "limit=400", "quiescence.depth_limit"),
    ] {
        desk.write("s.toml", STUDY.replace(good, bad));
        desk.refuses("study s.toml", cause);
    }
    desk.write("s.toml", STUDY);
    desk.write("s.results.jsonl", "{\"format\":\"standpat-study\",\"version\":1}\n{\n");
    desk.refuses("study s.toml", "line 2 is damaged");
}

#[test]
fn the_page_keeps_the_interactions_that_the_command_printed() {
    let desk = desk();
    // Further plies of checks cost nothing in a quiescence that ends after one ply.
    let study = r#"
        page = "page.md"
        bases = ["chal,quiescence.check_plies=1"]
        settings = "option.Hash=1"
        nodes = 60
        error = 45
        together = true
        [[question]]
        name = "q"
        title = "Q"
        contrasts = [
            { label = "a", with = "quiescence.depth_limit=1", without = "quiescence.depth_limit=none" },
            { label = "b", with = "quiescence.check_plies=4", without = "quiescence.check_plies=1" },
        ]
    "#;
    desk.write("s.toml", study);
    let answer = desk.json("study s.toml");
    let elo = answer["interactions"][0]["elo"].as_f64().unwrap_or_else(|| panic!("{answer}"));
    desk.json("study s.toml");
    let page = desk.read("page.md");
    let (_, section) = page.split_once("### Interactions").unwrap();
    assert!(section.matches("In chal,").count() == 1 && section.contains(&format!("{:.1}", elo.abs())), "{page}");

    let others: Vec<_> = desk.read("s.results.jsonl").lines().take(2).map(String::from).collect();
    assert!(others[1].contains("interactions"));
    desk.write("s.results.jsonl", others.join("\n"));
    desk.json("study s.toml --only nothing");
    assert!(!desk.read("page.md").contains("Interactions"));
}
