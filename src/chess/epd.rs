//! Reading EPD: a position, optional move counters, and operations.

use super::{FenError, Position, Rules};

#[derive(Clone, Debug)]
pub struct Epd {
    pub position: Position,
    /// Each operation's opcode, then its operands.
    operations: Vec<Vec<String>>,
}

impl Epd {
    /// Reads an EPD or FEN line. Chess960 castling rights are kept.
    pub fn parse(line: &str) -> Result<Self, FenError> {
        let mut fields = Vec::with_capacity(6);
        let mut rest = line.trim_start();
        while fields.len() < 6 {
            let (field, after) =
                rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(rest.len()));
            if field.is_empty() || (fields.len() >= 4 && field.starts_with(|c: char| c.is_alphabetic() || c == '#')) {
                break;
            }
            fields.push(field);
            rest = after.trim_start();
        }
        let operations = read_operations(rest);
        for (index, opcode, absent) in [(4, "hmvc", "0"), (5, "fmvn", "1")] {
            if fields.len() == index {
                fields.push(operands(&operations, opcode).first().map_or(absent, String::as_str));
            }
        }
        Ok(Self { position: Position::from_fields(&fields, Rules::Chess960)?, operations })
    }

    /// The operands of an operation; none if it is absent.
    pub fn operands(&self, opcode: &str) -> &[String] {
        operands(&self.operations, opcode)
    }
}

fn operands<'a>(operations: &'a [Vec<String>], opcode: &str) -> &'a [String] {
    operations.iter().find(|words| words[0] == opcode).map_or(&[], |words| &words[1..])
}

fn read_operations(text: &str) -> Vec<Vec<String>> {
    let mut operations: Vec<Vec<String>> = vec![Vec::new()];
    for (index, part) in text.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        for (semicolons, piece) in part.split(|c| c == ';' && !is_quoted).enumerate() {
            if semicolons > 0 {
                operations.push(Vec::new());
            }
            let last = operations.len() - 1;
            operations[last].extend(
                piece
                    .split(|c: char| c.is_whitespace() && !is_quoted)
                    .filter(|word| !word.is_empty())
                    .map(String::from),
            );
        }
    }
    operations.retain(|words| !words.is_empty());
    operations
}
