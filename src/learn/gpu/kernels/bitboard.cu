// Sets of squares, and attacks. All are worked out, since a card is quicker at arithmetic than at tables.

using Bitboard = u64;

constexpr Bitboard FILE_A = 0x0101010101010101;
constexpr Bitboard FILE_H = FILE_A << 7;
constexpr Bitboard RANK_1 = 0xff;
constexpr Bitboard RANK_3 = RANK_1 << 16;
constexpr Bitboard RANK_8 = RANK_1 << 56;
constexpr Bitboard DARK = 0xaa55aa55aa55aa55;
// A square's number, with this, is that of the same square from the other end of the board.
constexpr int TURNED = 56;

// The side to move always plays up the board, so that no branch depends on its colour.
enum Side { MOVER, OPPONENT };

constexpr Side other(Side side) {
    return Side(1 - side);
}

inline Bitboard only(int square) {
    return Bitboard(1) << square;
}

inline bool has(Bitboard squares, int square) {
    return squares >> square & 1;
}

inline int count(Bitboard squares) {
    return __popcll(squares);
}

inline int first(Bitboard squares) {
    return __ffsll(squares) - 1;
}

inline Bitboard but_one(Bitboard squares) {
    return squares & (squares - 1);
}

inline Bitboard turned(Bitboard squares) {
    constexpr u32 REVERSED = 0x0123;
    return Bitboard(__byte_perm(squares, 0, REVERSED)) << 32 | __byte_perm(squares >> 32, 0, REVERSED);
}

inline Bitboard west(Bitboard squares) {
    return squares >> 1 & ~FILE_H;
}

inline Bitboard east(Bitboard squares) {
    return squares << 1 & ~FILE_A;
}

inline Bitboard beside(Bitboard squares) {
    return west(squares) | east(squares);
}

inline Bitboard forward(Bitboard squares, Side side, int ranks = 1) {
    return side == MOVER ? squares << 8 * ranks : squares >> 8 * ranks;
}

inline Bitboard ahead(Bitboard squares, Side side) {
    squares = forward(squares, side);
    squares |= forward(squares, side, 1);
    squares |= forward(squares, side, 2);
    return squares | forward(squares, side, 4);
}

inline Bitboard pawn_attacks(Bitboard pawns, Side side) {
    return beside(forward(pawns, side));
}

inline Bitboard knight_attacks(Bitboard knights) {
    Bitboard near = beside(knights);
    Bitboard far = west(west(knights)) | east(east(knights));
    return near << 16 | near >> 16 | far << 8 | far >> 8;
}

inline Bitboard king_attacks(Bitboard king) {
    Bitboard row = king | beside(king);
    return (row | row << 8 | row >> 8) ^ king;
}

inline Bitboard file_of(int square) {
    return FILE_A << square % 8u;
}

inline Bitboard rank_of(int square) {
    return RANK_1 << (square & 56);
}

inline Bitboard raised(Bitboard line, int ranks) {
    return line << 8 * max(ranks, 0) >> 8 * max(-ranks, 0);
}

inline Bitboard diagonal_of(int square) {
    return raised(0x8040201008040201, (square >> 3) - (square & 7));
}

inline Bitboard antidiagonal_of(int square) {
    return raised(0x0102040810204080, (square >> 3) + (square & 7) - 7);
}

// For two squares that are on one.
inline Bitboard line_through(int square, int second) {
    int files = (second & 7) - (square & 7);
    int ranks = (second >> 3) - (square >> 3);
    Bitboard straight = files == 0 ? file_of(square) : rank_of(square);
    Bitboard slanted = files == ranks ? diagonal_of(square) : antidiagonal_of(square);
    return files == 0 || ranks == 0 ? straight : slanted;
}

// Both squares, and those whose numbers lie between.
inline Bitboard span(int square, int second) {
    return (Bitboard(2) << max(square, second)) - only(min(square, second));
}

// Hyperbola quintessence: a subtraction borrows as far as the first blocker.
inline Bitboard slide(int square, Bitboard line, Bitboard occupied) {
    Bitboard blockers = occupied & line & ~only(square);
    Bitboard up = blockers - only(square);
    Bitboard down = __brevll(__brevll(blockers) - only(63 - square));
    return (up ^ down) & line;
}

inline Bitboard bishop_attacks(int square, Bitboard occupied) {
    return slide(square, diagonal_of(square), occupied) | slide(square, antidiagonal_of(square), occupied);
}

inline Bitboard rook_attacks(int square, Bitboard occupied) {
    return slide(square, file_of(square), occupied) | slide(square, rank_of(square), occupied);
}
