//! The random numbers whose exclusive-or identifies a position.

use crate::random::Random;

pub static PIECES: [[u64; 64]; 12] = {
    let mut table = [[0; 64]; 12];
    let mut piece = 0;
    while piece < 12 {
        table[piece] = keys(piece as u64);
        piece += 1;
    }
    table
};
/// By the square of the rook that may castle.
pub static CASTLING: [u64; 64] = keys(12);
pub static EN_PASSANT: [u64; 64] = keys(13);
pub const BLACK_TO_MOVE: u64 = keys(14)[0];
pub static FIFTY_MOVE_COUNT: [u64; 64] = keys(15);

const fn keys(stream: u64) -> [u64; 64] {
    let mut random = Random::stream(0, stream);
    let mut keys = [0; 64];
    let mut square = 0;
    while square < 64 {
        keys[square] = random.next();
        square += 1;
    }
    keys
}
