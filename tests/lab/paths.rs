//! A file's paths start from its own folder, and what the lab writes never replaces what is another's.

use std::fs;
use std::path::MAIN_SEPARATOR;

use serde_json::Value;

use super::Desk;

const NETWORK: &[u8] = include_bytes!("../samples/network-1.net");

/// `mine.toml` is one player in `sub`, and another in the current folder.
fn desk() -> Desk {
    let desk = Desk::new();
    for (path, see) in [("mine.toml", "none"), ("sub/mine.toml", "swap")] {
        desk.write(path, format!("description = 'a'\nextends = 'chal'\nquiescence.see = '{see}'"));
    }
    desk
}

fn players(desk: &Desk, command: &str, config: &str) -> Vec<Value> {
    desk.write("sub/c.toml", format!("nodes = 20\ngames = 2\nout = 'run'\n{config}"));
    desk.json(&format!("{command} --config sub/c.toml"));
    let log = desk.read("sub/run/log.jsonl");
    fs::remove_dir_all(desk.path("sub/run")).unwrap();
    let first_line: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    first_line["plan"]["players"].as_array().unwrap().clone()
}

#[test]
fn a_configs_variant_file_is_the_one_beside_it() {
    let desk = desk();
    for (command, config) in [
        ("match", "players = ['mine.toml', 'chal']"),
        ("match", "players = ['mine.toml,option.Hash=1', 'chal']"),
        ("match", "[[player]]\nvariant = 'mine.toml'\n[[player]]\nvariant = 'chal'"),
        ("sweep quiescence.depth_limit=2,4", "base = 'mine.toml'"),
    ] {
        assert_eq!(players(&desk, command, config)[0]["knobs"]["quiescence"]["see"], "swap", "{config}");
    }
    fs::remove_file(desk.path("sub/mine.toml")).unwrap();
    for (command, config) in [("match", "players = ['mine.toml', 'chal']"), ("compare chal", "baseline = 'mine.toml'")]
    {
        desk.write("sub/c.toml", config);
        desk.refuses(&format!("{command} --config sub/c.toml"), &format!("sub{MAIN_SEPARATOR}mine.toml"));
    }
}

#[test]
fn a_configs_networks_and_games_are_those_beside_it() {
    let desk = desk();
    desk.write("sub/small.net", NETWORK);
    let found = players(&desk, "match", "players = ['default,evaluation.network=small.net', 'default']");
    assert_ne!(found[0]["network_sha256"], found[1]["network_sha256"]);

    desk.write("sub/a.games", include_bytes!("../samples/games-1.games"));
    desk.write("sub/b.tar", include_bytes!("../samples/openbench.pgn.tar"));
    desk.write("sub/c.toml", "out = 'loop'\nrounds = 0\nfrom = 'small.net'\ndata = ['a.games', 'b.tar']");
    desk.json("learn --config sub/c.toml");
    assert_eq!(fs::read_dir(desk.path("sub/loop/games")).unwrap().count(), 2);
    assert!(fs::read(desk.path("sub/loop/champion.net")).unwrap() == NETWORK);
}

#[cfg(unix)]
#[test]
fn a_configs_program_and_its_files_are_those_beside_it() {
    let desk = desk();
    let script = format!("#!/bin/sh\nexec '{}'\n", env!("CARGO_BIN_EXE_standpat"));
    super::outside::write_program(&desk, "sub/engine", &script);
    super::outside::write_program(&desk, "engine", "#!/bin/sh\nexit 1\n");
    desk.write("sub/tables/none", "");
    let found =
        players(&desk, "match", "players = ['cmd=./engine,arg=mine.toml', 'cmd=engine,option.SyzygyPath=tables']");
    assert!(found[0]["spec"].as_str().unwrap().ends_with("/sub/mine.toml"), "{}", found[0]);
    assert!(found[1]["spec"].as_str().unwrap().ends_with("/sub/tables"), "{}", found[1]);
}

#[test]
fn engines_with_spaces_in_their_paths_play_and_their_run_resumes() {
    let desk = Desk::new();
    let engine = desk.path("Motör 1").join(format!("my engine{}", std::env::consts::EXE_SUFFIX));
    fs::create_dir(desk.path("Motör 1")).unwrap();
    // A copy could not be started while another test's child still held it open for writing.
    let built = env!("CARGO_BIN_EXE_standpat");
    fs::hard_link(built, &engine).or_else(|_| fs::copy(built, &engine).map(drop)).unwrap();
    let players = format!("'cmd={}' 'cmd=my engine,dir=Motör 1,nodes=20'", engine.display());
    let whole = desk.json(&format!("match {players} --nodes 50 --games 4 --max-moves 20 --out 'my run'"));
    let games = desk.games("my run");
    desk.cut_log("my run", 0.6);
    assert_eq!(desk.json("resume 'my run'")["pentanomial"], whole["pentanomial"]);
    assert_eq!((desk.games("my run"), games.matches("[Result").count()), (games.clone(), 4));
}

fn study(page: &str, label: &str) -> String {
    format!(
        "page = '{page}'\nbases = ['mine.toml']\nnodes = 20\nerror = 900\n[[question]]\nname = 'q'\ntitle = 'Q'\n\
         contrasts = [{{ label = '{label}', with = 'quiescence.depth_limit=2', main = true }}]"
    )
}

#[test]
fn a_studys_base_is_the_one_beside_it() {
    let desk = desk();
    desk.write("sub/s.toml", study("s.md", "a"));
    desk.json("study sub/s.toml --busy");
    assert!(desk.read("sub/s.results.jsonl").contains("\"see\":\"swap\""));
}

#[test]
fn each_page_has_its_own_plots_and_a_users_file_stays() {
    let desk = desk();
    desk.write("plots/one/q.svg", "mine");
    // The last two differ only in what a link cannot hold.
    let pages = [("one.md", "first"), ("t w o.md", "second"), ("t-w-o.md", "third")];
    for (page, label) in pages.into_iter().chain(pages) {
        desk.write(&format!("{label}.toml"), study(page, label));
        desk.json(&format!("study {label}.toml --busy"));
    }
    for (page, label) in pages {
        let text = desk.read(page);
        let links: Vec<&str> = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0).collect();
        assert!(links.len() == 2 && links.iter().all(|link| desk.read(link).contains(label)), "{text}");
    }
    assert_eq!(desk.read("plots/one/q.svg"), "mine");
    assert_eq!(fs::read_dir(desk.path("plots/one")).unwrap().count(), 3);
}

#[test]
fn a_huge_file_of_settings_is_refused() {
    let desk = desk();
    fs::File::create(desk.path("huge.toml")).unwrap().set_len(4 << 20).unwrap();
    for line in ["match --config huge.toml", "study huge.toml", "tune --parameters huge.toml", "match huge.toml chal"] {
        desk.refuses(line, "at most 1048576 bytes");
    }
}
