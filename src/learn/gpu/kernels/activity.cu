// What one side attacks, and what bears on its king.

struct Activity {
    Bitboard by_kind[6];
    Bitboard all;
    Bitboard twice;
    // From where a knight, a bishop and a rook would check this side's king.
    Bitboard leaps;
    Bitboard diagonals;
    Bitboard lines;
    // The pieces of either side that stand alone between that king and an enemy slider.
    Bitboard shields;

    void add(int kind, Bitboard reach) {
        twice |= all & reach;
        all |= reach;
        by_kind[kind] |= reach;
    }

    Bitboard by_minors() const { return by_kind[KNIGHT] | by_kind[BISHOP]; }

    // Where an enemy piece of this kind could be taken by a cheaper one.
    Bitboard by_cheaper_than(int kind) const {
        Bitboard pawns = kind > PAWN ? by_kind[PAWN] : 0;
        return pawns | (kind >= ROOK ? by_minors() : 0) | (kind >= QUEEN ? by_kind[ROOK] : 0);
    }

    // From where an enemy piece of this kind would give check.
    Bitboard checking_squares(int kind) const {
        Bitboard slanted = kind == BISHOP || kind == QUEEN ? diagonals : 0;
        Bitboard straight = kind == ROOK || kind == QUEEN ? lines : 0;
        return kind == KNIGHT ? leaps : slanted | straight;
    }
};

inline Bitboard piece_attacks(int kind, int square, Bitboard occupied) {
    Bitboard slanted = kind == BISHOP || kind == QUEEN ? bishop_attacks(square, occupied) : 0;
    Bitboard straight = kind == ROOK || kind == QUEEN ? rook_attacks(square, occupied) : 0;
    return kind == KNIGHT ? knight_attacks(only(square)) : slanted | straight;
}

inline Bitboard shields_of(const Board& board, Side us, int king) {
    Bitboard slanted = (diagonal_of(king) | antidiagonal_of(king)) & board.diagonal_sliders();
    Bitboard straight = (file_of(king) | rank_of(king)) & board.heavy_pieces();
    Bitboard shields = 0;
    for (Bitboard snipers = (slanted | straight) & board.army(other(us)); snipers; snipers = but_one(snipers)) {
        int sniper = first(snipers);
        Bitboard blockers =
            (line_through(king, sniper) & span(king, sniper) & board.occupied()) ^ only(king) ^ only(sniper);
        shields |= but_one(blockers) ? 0 : blockers;
    }
    return shields;
}

template <Side us>
inline Activity activity_of(const Board& board) {
    Activity activity = {};
    Bitboard pawn_steps = forward(board.pieces(us, PAWN), us);
    activity.add(PAWN, west(pawn_steps));
    activity.add(PAWN, east(pawn_steps));
    activity.add(KING, king_attacks(board.pieces(us, KING)));
#pragma unroll
    for (int kind = KNIGHT; kind <= QUEEN; kind++) {
        for (Bitboard pieces = board.pieces(us, kind); pieces; pieces = but_one(pieces)) {
            activity.add(kind, piece_attacks(kind, first(pieces), board.occupied()));
        }
    }
    int king = board.king(us);
    activity.leaps = knight_attacks(board.pieces(us, KING));
    activity.diagonals = bishop_attacks(king, board.occupied());
    activity.lines = rook_attacks(king, board.occupied());
    activity.shields = shields_of(board, us, king);
    return activity;
}
