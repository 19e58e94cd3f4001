//! The commands in the README and the docs, run at a small size. Those that compile something are only read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Desk;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ENGINE: &str = env!("CARGO_BIN_EXE_standpat");
const TUTORIAL_KNOB: &str = "recaptures_from";

/// What the reader has and the test does not, with something of the same kind.
const STAND_INS: [(&str, &str); 6] = [
    (TUTORIAL_KNOB, "move_limit"),
    ("FutilityMargin", "Move Overhead"),
    ("rev=. rev=HEAD", "cmd=./new cmd=./old"),
    ("tc=8+0.08", "nodes=30"),
    ("SyzygyPath=syzygy", "Hash=8"),
    ("studies/bishop-and-knight.epd", "uho.epd"),
];

/// The flags that make a command long. `small_size` takes their place.
const SIZES: [&str; 6] = ["--games", "--budget", "--nodes", "--tc", "--epochs", "-rounds"];

fn small_size(command: &str, line: &str) -> &'static str {
    match command {
        _ if line.contains("--status") || line.contains("--pause") || line.contains("--unpause") => "",
        _ if line.contains("--clock virtual") => "--games 4 --tc 0.01+0.001 --speeds 30000,30000",
        "compare" => "--games 2 --nodes 30 --tree-depth 1",
        "scale" => "--games 2 --nodes 20,40",
        "match" | "sweep" | "ablate" | "screen" | "tune" | "tournament" => "--games 4 --nodes 30",
        "datagen" => "--games 12 --nodes 10 --seed 1",
        "learn" => "--rounds 1 --positions 1000 --nodes 10 --games 2 --match-nodes 100 --seed 1",
        "train" => "--epochs 1",
        "suite" | "speed" => "--nodes 100",
        "audit" => "--positions 2",
        "study" => "--nodes 30 --budget 1s --busy",
        "fastchess" => "-rounds 2",
        _ => "",
    }
}

struct Block {
    language: String,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let fenced = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(language, text)| Block { language: language.trim().into(), text: text.into() }).collect()
}

/// The files that the docs take for granted.
fn readers_desk() -> Desk {
    let desk = Desk::new();
    let openings = ["4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -", "4k2r/4pppp/8/8/8/8/4PPPP/4K2R w - -"];
    desk.write("uho.epd", openings.join("\n"));
    desk.write("studies/margins.txt", include_str!("../../studies/margins.txt"));
    desk.write("networks/default.net", include_bytes!("../../networks/default.net"));
    let game = |white, black| format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"1-0\"]\n\n1. e4 1-0\n\n");
    desk.write("games.pgn", game("chal", "default") + &game("default", "chal"));
    desk
}

/// Every outside engine is this project's own.
fn with_own_engine(word: &str) -> String {
    match word.split_once("cmd=") {
        Some((before, rest)) => {
            let settings = rest.find(',').map_or("", |comma| &rest[comma..]);
            format!("{before}cmd={ENGINE}{settings}")
        }
        None => word.into(),
    }
}

fn lab_command(desk: &Desk, words: &[&str]) -> Command {
    let mut command = desk.command("");
    for (index, word) in words.iter().enumerate() {
        let is_size = SIZES.contains(word) || (index > 0 && SIZES.contains(&words[index - 1]));
        if !is_size {
            command.arg(with_own_engine(word));
        }
    }
    command.args(small_size(words[0], &words.join(" ")).split_whitespace());
    command
}

fn check_features(words: &[&str]) {
    let manifest = fs::read_to_string(Path::new(ROOT).join("Cargo.toml")).unwrap();
    for pair in words.windows(2).filter(|pair| pair[0] == "--features") {
        for feature in pair[1].split(',') {
            assert!(manifest.contains(&format!("\n{feature} = [")), "there is no feature {feature}");
        }
    }
}

fn check_make_variables(words: &[&str]) {
    let makefile = fs::read_to_string(Path::new(ROOT).join("Makefile")).unwrap();
    for (variable, _) in words.iter().filter_map(|word| word.split_once('=')) {
        assert!(makefile.contains(&format!("\n{variable} =")), "the Makefile has no {variable}");
    }
}

/// Returns whether there was something to run.
fn run_line(desk: &Desk, line: &str) -> bool {
    let words = shlex::split(line).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let mut command = match &words[..] {
        ["cargo", "lab", rest @ ..] | ["standpat-lab", rest @ ..] => lab_command(desk, rest),
        ["standpat" | "target/release/standpat", rest @ ..] => {
            let mut engine = Command::new(ENGINE);
            engine.args(rest);
            engine
        }
        ["cargo", "build" | "test" | "install" | "run", rest @ ..] => {
            check_features(rest);
            return false;
        }
        ["make", rest @ ..] => {
            check_make_variables(rest);
            return false;
        }
        [] => return false,
        _ => panic!("this test does not know how to run {line:?}"),
    };
    let output = command.output().unwrap();
    // So few games leave an SPRT undecided, and the engine reports a bad command without failing.
    let is_undecided = output.status.code() == Some(3);
    let is_refused = String::from_utf8_lossy(&output.stdout).contains("info string");
    assert!((output.status.success() || is_undecided) && !is_refused, "{line}: {output:?}");
    true
}

#[test]
fn every_command_in_the_docs_runs() {
    let mut commands = 0;
    for path in pages() {
        let mut page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n").replace("\\\n", "");
        for (theirs, ours) in STAND_INS {
            page = page.replace(theirs, ours);
        }
        let desk = readers_desk();
        for Block { language, text } in blocks(&page) {
            assert!(!language.is_empty(), "{} has a block that names no language", path.display());
            if language == "sh" {
                commands += text.lines().filter(|line| run_line(&desk, line)).count();
            } else if let Some(name) = text.lines().next().unwrap().strip_prefix("# ") {
                // A block that begins with a file's name is that file.
                let own_engine = format!("cmd = '{ENGINE}'");
                desk.write(name, text.replace("cmd = \"stockfish\"", &own_engine).replace("rev = \".\"", &own_engine));
            }
        }
    }
    assert!(commands > 30, "{commands}");
}

#[test]
fn the_tutorials_changes_have_their_places_in_the_source() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md")).unwrap();
    let diffs: Vec<_> = blocks(&page).into_iter().filter(|block| block.language == "diff").collect();
    assert_eq!(diffs.len(), 2);
    for diff in diffs {
        let file = diff.text.lines().next().unwrap().strip_prefix("--- ").unwrap();
        let source = fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
        let context = diff.text.lines().find_map(|line| line.strip_prefix(' ')).unwrap();
        assert_eq!(source.matches(context).count(), 1, "{file}: {context}");
        assert!(diff.text.contains(TUTORIAL_KNOB), "{file}");
    }
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(&target).unwrap_or_else(|_| panic!("{}: {link}", path.display()));
            let has_section = text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            assert!(section.is_empty() || has_section, "{}: {link}", path.display());
        }
    }
}
