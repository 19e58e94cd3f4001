//! What each target in `fuzz/` does with its bytes. Whatever a parser accepts is then put to use.

use std::io::{self, Cursor};
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::thread;

use crate::chess::{Epd, Game, Position, Rules};
use crate::engine::Engine;
use crate::engine::bench;
use crate::eval::network::format;
use crate::eval::{Evaluator, Network};
use crate::knobs::file;
use crate::lab::games::book::Book;
use crate::lab::report::Contents;
use crate::lab::runs::LogReader;
use crate::learn::train::games::Reader;
use crate::learn::train::labels::Labels;
use crate::learn::train::samples;
use crate::search::Limits;
use crate::text;
use crate::uci;
use crate::variants::{EngineSpec, Variant};

const SEARCH_NODES: u64 = 300;

fn assert_plays_legally(engine: &mut Engine, position: &Position) {
    let report = engine.think(&Game::new(position.clone()), &Limits::nodes(SEARCH_NODES));
    assert!(report.best_move().map_or(position.count_moves() == 0, |mv| position.is_legal(mv)), "{position}");
}

pub fn fen(bytes: &[u8]) {
    static ENGINES: LazyLock<Mutex<[Engine; 4]>> = LazyLock::new(|| {
        Mutex::new(["default", "chessml", "chal", "romstad"].map(|name| Variant::named(name).unwrap().engine()))
    });
    for rules in [Rules::Standard, Rules::Chess960] {
        let Ok(position) = Position::from_fen(&String::from_utf8_lossy(bytes), rules) else { continue };
        assert_eq!(Position::from_fen(&position.to_string(), rules).as_ref(), Ok(&position));
        assert_plays_legally(&mut ENGINES.lock().unwrap()[bytes.len() % 4], &position);
    }
}

pub fn epd(bytes: &[u8]) {
    if let Ok(epd) = Epd::parse(&text::decode(bytes.into())) {
        let mut best_moves = epd.operands("bm").iter().flat_map(|san| epd.position.parse_san(san));
        assert!(best_moves.all(|mv| epd.position.is_legal(mv)));
    }
}

/// A FEN on the first line, and moves after it.
pub fn san(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (fen, moves) = text.split_once('\n').unwrap_or(("", &text));
    let mut position = Position::from_fen(fen, Rules::Chess960).unwrap_or(Position::start());
    for word in moves.split(' ') {
        let Ok(mv) = position.parse_san(word) else { continue };
        assert!(position.is_legal(mv) && position.parse_san(&position.to_san(mv)) == Ok(mv), "{word} in {position}");
        position = position.play(mv);
    }
}

pub fn pgn(bytes: &[u8]) {
    if let Ok(book) = Book::parse(text::decode(bytes.into())) {
        assert!((0..book.len()).all(|index| book.get(index).count_moves() > 0));
    }
}

pub fn uci(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    // These rightly take as long, or as much memory, as they are told to.
    let has_large_number = bytes.windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    if mentions(&["bench", "genfens", "perft", "quit"]) || (has_large_number && mentions(&["hash", "threads"])) {
        return;
    }
    let (answers, output) = io::pipe().unwrap();
    let listener = thread::spawn(|| io::read_to_string(answers));
    uci::converse(Variant::DEFAULT, Cursor::new([bytes, b"\nquit"].concat()), output).unwrap();
    let count = |text: &str, command| {
        text.lines()
            .filter(|line| line.trim_start_matches('\u{feff}').split_whitespace().next() == Some(command))
            .count()
    };
    assert_eq!(count(&listener.join().unwrap().unwrap(), "bestmove"), count(&String::from_utf8_lossy(bytes), "go"));
}

pub fn variant(bytes: &[u8]) {
    if let Ok(variant_file) = file::parse(Path::new("absent/fuzzed.toml"), bytes.into(), &crate::Family::shipped()) {
        assert_plays_legally(
            &mut EngineSpec::new(variant_file.knobs).twin().unwrap(),
            &bench::positions()[bytes.len() % 16],
        );
    }
}

pub fn run_log(bytes: &[u8]) {
    if let Ok(contents) = LogReader::new(bytes, "log".into())
        .and_then(|log| Contents::new(log, &crate::Family::shipped(), &Default::default()))
    {
        assert!(
            !contents.summary.to_text().is_empty()
                && contents.files().unwrap().iter().all(|(_, text)| !text.is_empty())
        );
    }
}

/// The bytes as a file, and then as weights, since no fuzzer finds a checksum.
pub fn network(bytes: &[u8]) {
    const WIDTH: usize = 32;
    let words = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
    let weights: Vec<i16> = words.cycle().take(format::lengths(WIDTH).iter().sum()).collect();
    for mut network in [bytes, &format::encode(WIDTH, &weights)].into_iter().flat_map(Network::<WIDTH>::load) {
        let position = Position::start();
        network.start(&position);
        let score = network.evaluate(&position);
        network.start(&position);
        assert_eq!(network.evaluate_with(crate::eval::network::kernels::Portable, &position), score);
    }
}

pub fn games(bytes: &[u8]) {
    let Ok(mut reader) = Reader::new(bytes) else { return };
    while let Ok(Some(game)) = reader.next_game() {
        let mut pack = |sample: &samples::Sample| {
            assert_eq!(sample.bullet_board().occ.count_ones() as i32, sample.position.occupied().count());
            Ok(())
        };
        samples::each_in_game(&game, Labels::everywhere(0.5, 0.0), false, &mut pack).unwrap();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn every_target_survives_its_seed_and_damaged_copies() {
        type Target = fn(&[u8]);
        let targets: [(Target, &[u8]); 9] = [
            (fen, b"r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"),
            (epd, b"4k3/8/8/8/8/8/8/R3K3 w Q - bm O-O-O Ra8+; id \"a;b\";"),
            (san, b"e4 d5 exd5 Nf6 Bb5+ Nbd7 Nf3 c6 O-O"),
            (pgn, b"[Event \"a\"]\n\n1. e4 {b} e5 (1... c5 $1) 2. Nf3 *"),
            (uci, b"setoption name MultiPV value 2\nposition startpos moves e2e4\ngo depth 2\ngo ponder"),
            (variant, include_bytes!("../../variants/default.toml")),
            (run_log, include_bytes!("../../tests/samples/run-1.jsonl")),
            (network, &[9, 0, 100, 0, 200, 255]),
            (games, include_bytes!("../../tests/samples/games-1.games")),
        ];
        let mut random = Random::new(1);
        for (target, seed) in targets {
            target(seed);
            for _ in 0..30 {
                let mut damaged = seed.to_vec();
                damaged[random.below(seed.len())] = *random.pick(seed).unwrap();
                target(&damaged);
            }
        }
    }
}
