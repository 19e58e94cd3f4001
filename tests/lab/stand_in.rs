//! The lab with the command line of fastchess and cutechess-cli.

use super::Desk;

fn line(rest: &str) -> String {
    let engine = env!("CARGO_BIN_EXE_standpat");
    format!(
        "fastchess -engine 'cmd={engine}' name=More nodes=2000 -engine 'cmd={engine}' name=Fewer nodes=20 \
         -each proto=uci option.Hash=1 -resign movecount=3 score=400 -draw movenumber=34 movecount=8 score=20 {rest}"
    )
}

#[test]
fn it_prints_the_lines_that_scripts_read_and_writes_the_games() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. e4 *\n1. d4 *\n1. c4 *");
    let flags =
        "-openings file=book.pgn format=pgn -rounds 2 -games 2 -repeat -concurrency 2 -recover -pgnout file=out.pgn";
    let output = desk.run(&line(flags));
    let text = String::from_utf8_lossy(&output.stdout);
    for expected in [
        // Which of the games end in mate depends on the network.
        "Finished game 4 (Fewer vs More): 0-1 {Black ",
        " wins by adjudication}",
        "Results of More vs Fewer (2000 nodes - 20 nodes, NULL, 1MB, book.pgn):",
        "Games: 4, Wins: 4, Losses: 0, Draws: 0, Points: 4.0 (100.00 %)",
        "Ptnml(0-2): [0, 0, 0, 0, 2]",
        "Finished match",
    ] {
        assert!(output.status.success() && text.contains(expected), "{expected} in {output:?}");
    }
    assert_eq!(desk.read("out.pgn").matches("[Result ").count(), 4);
    assert_eq!(desk.json("report runs/match-1")["games"], 4);
}

#[test]
fn an_sprt_ends_with_its_hypothesis() {
    let output = Desk::new().run(&line("-sprt elo0=0 elo1=150 alpha=0.1 beta=0.1 -rounds 99 -output format=cutechess"));
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        text.contains("Score of More vs Fewer: ") && text.contains("lbound -2.20, ubound 2.20 - H1 was accepted"),
        "{text}"
    );
}

#[test]
fn what_the_lab_lacks_is_refused_by_name() {
    let desk = Desk::new();
    for (flags, name) in [
        ("-epdout file=a", "lacks -epdout"),
        ("-each ponder", "lacks -engine ponder"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "model=bayesian"),
        ("-games 1", "-games must be even"),
        ("-rounds many", "-rounds cannot be"),
    ] {
        desk.refuses(&line(flags), name);
    }
}
