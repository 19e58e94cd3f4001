//! PGN from elsewhere, in every command that reads it.

use std::process::Command;

use super::Desk;

fn game(variant: &str, white: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"B\"]\n[Result \"1-0\"]\n[Variant \"{variant}\"]\n\n{moves} 1-0\n\n")
}

fn desk() -> Desk {
    let desk = Desk::new();
    let chess = game("Standard", "A", "1. e4 {+0.2/9} e5 {-0.1/9}");
    let others = game("Atomic", "C", "1. Nf3 {+1.0/9}") + &game("Crazyhouse", "A", "1. e4 d5 2. exd5 Qxd5 3. P@e4");
    desk.write("mixed.pgn", others + &chess);
    desk.write("chess.pgn", chess);
    desk
}

#[test]
fn other_variants_are_left_out_and_counted() {
    let desk = desk();
    for (command, warning) in [
        ("ratings FILE.pgn", "as variants other than chess: 2"),
        ("book FILE.pgn", "2 games of variants other than chess"),
        ("export FILE.pgn --out FILE.bullet", "2 of variants other than chess"),
    ] {
        let [mixed, chess] =
            ["mixed", "chess"].map(|name| desk.run(&format!("{} --json", command.replace("FILE", name))));
        assert!(mixed.status.success() && mixed.stdout == chess.stdout, "{mixed:?}");
        assert!(String::from_utf8_lossy(&mixed.stderr).contains(warning), "{mixed:?}");
    }
}

#[test]
fn genfens_takes_a_pgn_book_as_it_takes_its_positions() {
    let desk = desk();
    desk.write("my book.epd", [&b"# One position\n"[..], &desk.run("book chess.pgn").stdout].concat());
    let [from_pgn, from_epd] = ["mixed.pgn", "my book.epd depth 3"].map(|book| {
        let mut engine = Command::new(env!("CARGO_BIN_EXE_standpat"));
        let output =
            engine.args([&format!("genfens 3 seed 1 book {book}"), "quit"]).current_dir(desk.path("")).output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        text.lines().filter(|line| line.starts_with("info string genfens ")).map(String::from).collect::<Vec<_>>()
    });
    assert_eq!((from_pgn.len(), &from_pgn), (3, &from_epd));
}

#[test]
fn a_file_that_is_given_twice_is_rated_once() {
    let desk = desk();
    desk.write("copy.pgn", desk.read("mixed.pgn").replace('\n', "\r\n"));
    assert_eq!(desk.json("ratings mixed.pgn copy.pgn"), desk.json("ratings mixed.pgn"));
}

#[test]
fn names_that_lose_a_letter_are_never_rated_as_one() {
    let desk = Desk::new();
    let latin_1 = |text: String| text.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    desk.write("names.pgn", latin_1(game("", "Müller", "") + &game("", "Möller", "")));
    desk.refuses("ratings names.pgn", "line 1: the name");
    desk.write("comments.pgn", latin_1(game("", "A", "1. e4 {Réti}").replace("1-0", "½-½")));
    assert_eq!(desk.json("ratings comments.pgn")["pairings"][0]["draws"], 1);
}
