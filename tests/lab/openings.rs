//! A stored run is resumed on the openings of its seed, so those never change.

use super::Desk;

#[test]
fn a_seed_gives_the_openings_of_the_first_release() {
    let desk = Desk::new();
    desk.json("match chal chessml --games 400 --nodes 1 --max-moves 2 --jobs 1 --seed 7 --out run");
    let pgn = desk.read("run/games.pgn");
    let mut fens: Vec<_> = pgn.lines().filter(|line| line.starts_with("[FEN ")).collect();
    fens.dedup();
    assert_eq!(fens.len(), 200);
    assert!(fens[0].contains("rnbqk1nr/ppppp2p/7b/5pp1/1P2P2P/2P4R/P2P1PP1/RNBQKBN1 b Qkq - 0 5"));
    assert!(fens[199].contains("rnbqkbnr/2p1ppp1/p6p/1p1p4/5P1P/P7/RPPPP1P1/1NBQKBNR w Kkq - 0 5"));
}
