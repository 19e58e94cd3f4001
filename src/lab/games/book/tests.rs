use std::io::Write;

use super::*;

const FENS: [&str; 2] = [
    "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQ1RK1 b kq - 5 4",
    "rnbqkbnr/ppp1pppp/8/3p4/2PP4/8/PP2PPPP/RNBQKBNR b KQkq - 0 2",
];
const PGN: &str = "[White \"Réti [\\\"R\\\"]\"]\n\n1.e4 {best by (test} e5 2. Nf3! $1 (2. f4 exf4 (2... d5)) 2... Nc6 ; note\n\
    3. Bc4 Bc5 4. 0-0 1-0\n\n[Event \"?\"]\n\n1. d4 d5 2. c4!? *\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    let book = Book::read(file.path()).map_err(|error| format!("{error:#}"))?;
    Ok((0..book.len()).map(|index| book.get(index).to_string()).collect())
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_form_of_a_file_reads_as_the_clean_one() {
    let untidy = format!("# openings\n\n{}; id \"a\";\n  {}\n\n", FENS[0], FENS[1].replace(' ', "\t"));
    for text in [&FENS.join("\n"), &untidy, PGN] {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.into(),
            text.replace('\n', "\r\n").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(|latin_1| latin_1 as u8).collect(),
            gzip.finish().unwrap(),
            zipped(&[("README", "hello"), ("book.epd", text)]),
        ] {
            assert_eq!(read(&bytes).unwrap(), FENS, "{}", String::from_utf8_lossy(&bytes));
        }
    }
}

#[test]
fn repeated_and_finished_positions_are_left_out() {
    let book =
        Book::parse([FENS[0], FENS[0], "7k/5K1p/7P/8/8/8/8/8 b - -", "7k/8/8/8/8/8/8/KB6 b - -"].join("\n")).unwrap();
    assert_eq!((book.len(), book.repeats, book.finished), (1, 1, 2));
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    for (bytes, cause) in [
        (format!("{}\n\n8/8 w - -", FENS[0]).into_bytes(), ":3: the board has 2 ranks"),
        (PGN.replace("Bc5", "Bc4").into(), ":4: \"Bc4\" is not a legal move"),
        (format!("1. e4 {}", "(".repeat(1_000_000)).into(), "1000"),
        (format!("8/{}", "8".repeat(100_000)).into(), ":1: a line may have at most"),
        (zipped(&[("a.epd", FENS[0]), ("b.epd", FENS[1])]), "it holds 2 books"),
        (vec![0x1f, 0x8b, 8], "unpacking"),
        (b"\x7fELF\x02\x01\x01\0".into(), "it is not text"),
        (Vec::new(), "no position"),
    ] {
        let error = read(bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_position_or_a_line_is_left_out_for_each_ending_in_the_laws() {
    let shuffles = |count: usize| format!("[Event \"?\"] {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(count));
    let near_fifty = "[FEN \"7k/8/6K1/8/8/8/P7/1R6 w - - 99 80\"]";
    for (text, is_over) in [
        ("1. f3 e5 2. g4 Qh4#".into(), true),
        ("7k/8/8/8/8/2b5/8/K1B1B3 w - -".into(), true),
        ("7k/8/8/8/8/1b6/8/K1B5 w - -".into(), false),
        ("7k/8/8/8/8/8/8/KNN5 w - -".into(), false),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - -".into(), true),
        ("4k3/8/8/p1p5/P1P5/8/8/4K3 w - -".into(), false),
        ("7k/8/8/8/8/8/1q6/K7 w - -".into(), true),
        ("7k/8/6K1/8/8/8/8/1R6 w - - 150 99".into(), true),
        (format!("{near_fifty} a3"), false),
        (format!("{near_fifty} Rb2"), true),
        (format!("{near_fifty} Rb2 Kg8 a3"), true),
        (shuffles(1), false),
        (shuffles(2), true),
        (shuffles(4) + "e4", true),
    ] {
        let book = Book::parse(text.clone()).unwrap();
        assert_eq!((book.finished, book.len()), (usize::from(is_over), usize::from(!is_over)), "{text}");
    }
}

#[test]
fn a_line_is_cut_at_a_ply() {
    let book = Book::parse_cut("1. e4 e5 2. Nf3\n1. e4 e5 2. f4\n1. d4".into(), 2).unwrap();
    assert_eq!((book.len(), book.repeats, book.get(0).fullmove()), (2, 1, 2));
}

#[test]
fn games_of_other_variants_are_counted_and_left_out() {
    let others = "[Variant \"Atomic\"]\n1. Nf3 *\n[Variant \"Crazyhouse\"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n";
    let book = Book::parse(format!("{others}{PGN}")).unwrap();
    assert_eq!((book.other_variants, book.sha256), (2, Book::parse(PGN.into()).unwrap().sha256));
}
