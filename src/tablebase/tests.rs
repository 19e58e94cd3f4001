use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::index::{Indexer, Squares};
use super::root::{may_be_a_ply_late, rank_all, rank_by_distance};
use super::*;
use crate::chess::{Bitboard, Color, Game, Piece, PieceKind, Rules, Setup, Square};
use crate::random::Random;

const ROOK_ENDING: [Piece; 3] = [Piece::WhiteKing, Piece::BlackKing, Piece::WhiteRook];

fn position(fen: &str) -> Position {
    Position::from_fen(fen, Rules::Standard).unwrap()
}

fn random_position(pieces: &[Piece], random: &mut Random) -> Position {
    loop {
        let mut setup = Setup { side: Color::from_white(random.below(2) == 0), ..Setup::EMPTY };
        for &piece in pieces {
            setup.board[random.below(64)] = Some(piece);
        }
        match setup.validate(Rules::Standard) {
            Ok(position) if position.occupied().count() as usize == pieces.len() => return position,
            _ => {}
        }
    }
}

/// With Black to move, a rook wins unless it is taken or Black is stalemated.
fn is_lost_against_rook(position: &Position) -> bool {
    let moves = position.legal_moves();
    position.is_checkmate() || (!moves.is_empty() && moves.iter().all(|&mv| position.victim(mv).is_none()))
}

/// KRvK.rtbw. White to move always wins. For Black to move there are two symbols, a loss and a draw, of one bit each.
fn rook_table() -> Vec<u8> {
    const BLOCK_BITS: u8 = 9;
    const VALUES_PER_BLOCK: usize = 8 << BLOCK_BITS;
    let indexer = Indexer::new(ROOK_ENDING.to_vec(), &[0], 0).unwrap();
    let block_count = (indexer.position_count as usize).div_ceil(VALUES_PER_BLOCK);
    let mut blocks = vec![0; block_count << BLOCK_BITS];
    for number in 0..64 * 64 * 64_usize {
        let squares: Squares = [number, number >> 6, number >> 12].into_iter().map(|n| Square::new(n as u8)).collect();
        let mut setup = Setup { side: Color::Black, ..Setup::EMPTY };
        for (piece, &square) in ROOK_ENDING.into_iter().zip(&squares) {
            setup.board[square] = Some(piece);
        }
        let position = setup.validate(Rules::Standard).ok().filter(|position| position.occupied().count() == 3);
        if position.is_some_and(|position| !is_lost_against_rook(&position)) {
            let index = indexer.index(squares).unwrap() as usize;
            blocks[index / 8] |= 0x80 >> (index % 8);
        }
    }

    let mut file = Kind::Wdl.magic().to_vec();
    file.extend([0x31, 0, 0x66, 0xee, 0x44, 0]); // Flags, the leaders' digit, the pieces, padding.
    file.extend([0x80, 4]); // White to move.
    file.extend([0, BLOCK_BITS, BLOCK_BITS + 3, 0, block_count as u8, 0, 0, 0]); // Black to move: sizes,
    file.extend([1, 1, 0, 0]); // codes,
    file.extend([2, 0, 0, 0xf0, 0xff, 2, 0xf0, 0xff]); // and symbols.
    for block in 0..block_count as u32 {
        file.extend(block.to_le_bytes());
        file.extend((VALUES_PER_BLOCK as u16 / 2).to_le_bytes());
    }
    file.extend((VALUES_PER_BLOCK as u16 - 1).to_le_bytes().repeat(block_count));
    file.resize(file.len().next_multiple_of(64), 0);
    file.extend(blocks);
    file.extend(checksum::of(&file));
    file
}

/// A folder that holds KRvK.rtbw alone.
pub fn rook_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), rook_table()).unwrap();
    folder
}

#[test]
fn a_table_gives_the_outcome_for_either_colour() {
    let folder = rook_folder();
    let tables = Tablebases::open(folder.path()).unwrap();
    let random = &mut Random::new(1);
    for rook in [Piece::WhiteRook, Piece::BlackRook].repeat(2000) {
        let position = random_position(&[Piece::WhiteKing, Piece::BlackKing, rook], random);
        let expected = match position.side() == rook.color() {
            true => Outcome::Win,
            false if is_lost_against_rook(&position) => Outcome::Loss,
            false => Outcome::Draw,
        };
        assert_eq!(tables.outcome(&position), Some(expected), "{position}");
    }
    assert_eq!(tables.outcome(&position("4k3/8/8/8/8/8/8/R3K3 w Q -")), None);
    assert_eq!(tables.outcome(&position("4k3/8/8/8/8/8/8/Q3K3 w - -")), None);
}

#[test]
fn without_dtz_the_root_is_ranked_by_outcome_and_the_table_stays() {
    let folder = rook_folder();
    let tables = Tablebases::open(folder.path()).unwrap();
    let game = Game::new(position("8/8/8/8/8/2k5/8/R3K3 w - -"));
    let ranked = tables.rank_moves(&game).unwrap();
    let outcome_of = |text| ranked.ranks.iter().find(|(mv, _)| mv.to_uci(Rules::Standard) == text).unwrap().1.outcome;
    assert!(!ranked.has_distances && outcome_of("a1a8") == Outcome::Win);
    assert_eq!(tables.outcome(game.position()), Some(Outcome::Win));

    let ranked = tables.rank_moves(&Game::new(position("8/8/8/8/8/2k5/1R6/4K3 b - -"))).unwrap();
    for (mv, rank) in ranked.ranks {
        let takes_rook = mv.to_uci(Rules::Standard) == "c3b2";
        assert_eq!(rank.outcome, if takes_rook { Outcome::Draw } else { Outcome::Loss });
    }
}

#[test]
fn a_file_that_is_changed_or_cut_is_named_and_left_out() {
    let sound = rook_table();
    let folder = tempfile::tempdir().unwrap();
    let fault_of = |bytes: &[u8]| {
        fs::write(folder.path().join("KRvK.rtbw"), bytes).unwrap();
        Tablebases::open(folder.path()).err().unwrap_or_default()
    };
    for offset in (0..200).chain((200..sound.len()).rev().step_by(13)) {
        let mut changed = sound.clone();
        changed[offset] ^= 1 << (offset % 8);
        assert!(fault_of(&changed).contains("KRvK.rtbw"), "byte {offset}");
        assert!(fault_of(&sound[..offset]).contains("KRvK.rtbw is cut short"), "length {offset}");
    }

    let sound_folder = rook_folder();
    let tables = Tablebases::open(std::env::join_paths([folder.path(), sound_folder.path()]).unwrap()).unwrap();
    assert_eq!((tables.most_pieces, tables.faults.len()), (3, 1));
}

/// A large file's checksum is not verified, so probes meet its damage.
#[test]
fn damage_that_opening_misses_fails_a_probe_and_is_named_once() {
    let sound = rook_table();
    let folder = tempfile::tempdir().unwrap();
    let random = &mut Random::new(2);
    let positions: Vec<_> = (0..100).map(|_| random_position(&ROOK_ENDING, random)).collect();
    let mut named = 0;
    for (number, offset) in (0..128).cycle().take(1000).enumerate() {
        let mut changed = sound.clone();
        changed[offset] = random.next() as u8;
        let path = folder.path().join(number.to_string());
        fs::write(&path, changed).unwrap();
        let Ok(table) = Table::open(&path, Material::of_pieces(&ROOK_ENDING), Kind::Wdl, false) else { continue };
        let failures = positions.iter().filter(|position| table.outcome(position).is_none()).count();
        assert_eq!(table.take_fault().is_some(), failures > 0);
        assert_eq!(table.take_fault(), None);
        named += usize::from(failures > 0);
    }
    assert!(named > 100, "{named}");
}

/// The values are those of CityHash's own code.
#[test]
fn checksums_are_cityhash() {
    for (length, expected) in
        [(64, 0x266c_bd6e_bb02_7997_2064_8342_e2f1_710c), (4096, 0xc846_619f_d546_fc14_c7e4_c3cf_4ec0_e062)]
    {
        let bytes: Vec<u8> = (0..length).map(|number| (number % 251) as u8).collect();
        assert_eq!(u128::from_be_bytes(checksum::of(&bytes)), expected);
    }
}

#[test]
fn positions_are_counted_by_groups_of_like_pieces() {
    let count = |letters: &str, digits: &[usize], pawn_file| {
        let pieces = letters.chars().map(|letter| Piece::from_letter(letter).unwrap()).collect();
        Indexer::new(pieces, digits, pawn_file).map(|indexer| indexer.position_count).ok()
    };
    assert_eq!(count("KkRr", &[0], 0), Some(31_332 * 61));
    assert_eq!(count("KkNN", &[1], 0), Some(462 * (62 * 61 / 2)));
    assert_eq!(count("PpKk", &[0, 1], 3), Some(6 * 47 * 62 * 61));
    assert_eq!(count("PPKk", &[0], 3), Some((11 + 9 + 7 + 5 + 3 + 1) * 62 * 61));
    for (letters, digits) in [("NNKk", &[0][..]), ("KPPk", &[0]), ("PKpk", &[0, 1]), ("PpKk", &[1, 1]), ("KkR", &[1])] {
        assert_eq!(count(letters, digits, 0), None, "{letters}");
    }
}

#[test]
fn mirror_images_share_an_index_and_nothing_else_does() {
    let indexer = Indexer::new(vec![Piece::WhitePawn, Piece::WhitePawn, Piece::WhiteKing, Piece::BlackKing], &[1], 3);
    let indexer = indexer.unwrap();
    let central = (Bitboard::file(3) | Bitboard::file(4)) & !Bitboard::BACK_RANKS;
    let mut hits = vec![0; indexer.position_count as usize];
    for first in central {
        for second in central & !first.bitboard() {
            let free = !(first.bitboard() | second.bitboard());
            for king in free {
                for other_king in free & !king.bitboard() {
                    hits[indexer.index([first, second, king, other_king].into_iter().collect()).unwrap() as usize] += 1;
                }
            }
        }
    }
    // Two orders of the pawns, and two mirror images unless the pawns are each other's.
    assert_eq!(hits.iter().filter(|&&count| count == 2).count(), 6 * 62 * 61);
    assert_eq!(hits.iter().filter(|&&count| count == 4).count(), 30 * 62 * 61);
}

fn game_after(halfmove_clock: u32, moves: &str) -> Game {
    let mut game = Game::new(position(&format!("8/8/8/4k3/8/8/8/R3K3 w - - {halfmove_clock} 60")));
    for mv in moves.split_whitespace() {
        game.play_uci(mv).unwrap();
    }
    game
}

#[test]
fn wins_are_equal_until_the_count_runs_high_or_a_position_repeats() {
    let is_shorter_better = |game: Game| rank_by_distance(&game, 25) > rank_by_distance(&game, 27);
    assert!(!is_shorter_better(game_after(0, "")));
    assert!(is_shorter_better(game_after(50, "")));
    assert!(is_shorter_better(game_after(0, "a1a2 e5e6 a2a1 e6e5")));
}

#[test]
fn the_fifty_move_rule_draws_what_takes_too_long() {
    let outcomes = [25, 26, -25, -26].map(|dtz| rank_by_distance(&game_after(75, ""), dtz).outcome);
    assert_eq!(outcomes, [Outcome::Win, Outcome::CursedWin, Outcome::Loss, Outcome::BlessedLoss]);
}

#[test]
fn a_distance_that_just_fits_is_in_doubt_unless_it_cannot_have_been_rounded() {
    let is_in_doubt = |(count, dtz)| {
        let game = game_after(count, "");
        may_be_a_ply_late(game.position(), rank_by_distance(&game, dtz))
    };
    assert_eq!([(84, 16), (84, -16), (98, 2)].map(is_in_doubt), [true; 3]);
    assert_eq!([(83, 16), (99, 1), (0, 100)].map(is_in_doubt), [false; 3]);
}

#[test]
fn a_move_that_repeats_a_third_time_is_a_draw() {
    let game = game_after(0, "a1a2 e5e6 a2a1 e6e5 a1a2 e5e6 a2a1 e6e5");
    for (mv, rank) in rank_all(&game, |_| Some(rank_by_distance(&game, 27))).unwrap() {
        assert_eq!(rank.outcome == Outcome::Draw, mv.to_uci(Rules::Standard) == "a1a2");
    }
}

/// Each position's outcome and distance must be those of its best move.
#[test]
#[ignore = "needs real WDL and DTZ tables, in the folders that SYZYGY_PATH names"]
fn real_tables_agree_with_themselves_one_ply_on() {
    let tables = Tablebases::open(Path::new(&std::env::var_os("SYZYGY_PATH").unwrap())).unwrap();
    assert_eq!(tables.faults, [""; 0]);
    let random = &mut Random::new(3);
    let others: Vec<Piece> = Piece::ALL.into_iter().filter(|piece| piece.kind() != PieceKind::King).collect();
    for _ in 0..50_000 {
        let mut pieces = vec![Piece::WhiteKing, Piece::BlackKing];
        pieces.resize_with(3 + random.below(tables.most_pieces - 2), || *random.pick(&others).unwrap());
        let position = random_position(&pieces, random);
        let moves = position.legal_moves();
        let outcomes = moves.iter().map(|&mv| -tables.outcome(&position.play(mv)).unwrap());
        let Some(best) = outcomes.max() else { continue };
        assert_eq!((tables.outcome(&position).unwrap().cmp(&Outcome::Draw)), best.cmp(&Outcome::Draw), "{position}");

        let dtz = tables.probe_dtz(&position).unwrap();
        let distances = moves.iter().map(|&mv| tables.dtz_of_move(&position, mv).unwrap());
        let best = distances.filter(|distance| distance.signum() == dtz.signum()).min().unwrap();
        assert!((best - dtz).abs() <= 1, "{position}: {dtz} but {best}");
    }
}
