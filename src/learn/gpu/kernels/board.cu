// A position, as the side to move sees it, and its moves.

enum Kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_KIND = -1 };

inline int value_of(int kind) {
    return kind == QUEEN ? 900 : kind == ROOK ? 500 : kind == PAWN ? 100 : kind == NO_KIND ? 0 : 325;
}

// Six bits for each square, and three for what moves. To castle, the king takes its own rook.
struct Move {
    static constexpr u32 NONE = 0;
    static constexpr u32 PASS = 1 << 12;
    static constexpr int TO_QUEEN = 6;
    static constexpr int TO_KNIGHT = 7;
    u32 bits;

    static Move of(int from, int to, int mover) { return {u32(from | to << 6 | mover << 12)}; }
    bool is_real() const { return bits != NONE && bits != PASS; }
    int from() const { return bits & 63; }
    int to() const { return bits >> 6 & 63; }
    int code() const { return bits >> 12; }
    bool is_promotion() const { return code() >= TO_QUEEN; }
    int mover() const { return is_promotion() ? PAWN : code(); }
    int landed() const { return code() == TO_QUEEN ? QUEEN : code() == TO_KNIGHT ? KNIGHT : code(); }
};

struct alignas(16) Board {
    // The three bits of each square's kind plus one.
    Bitboard planes[3];
    Bitboard movers;
    u64 key;
    // The files of the rooks that may castle: the mover's in the low byte.
    u16 castling;
    // The square that a pawn has just passed, or 0.
    u16 en_passant;
    u16 halfmove_clock;
    // How far back a repetition can reach: not across a null move.
    u16 reversible_plies;

    Bitboard occupied() const { return planes[0] | planes[1] | planes[2]; }
    Bitboard army(Side side) const { return side == MOVER ? movers : occupied() ^ movers; }
    Bitboard pieces(Side side, int kind) const { return army(side) & all(kind); }
    int king(Side side) const { return first(pieces(side, KING)); }
    Bitboard diagonal_sliders() const { return all(BISHOP) | all(QUEEN); }
    Bitboard heavy_pieces() const { return all(ROOK) | all(QUEEN); }
    Bitboard minors() const { return all(KNIGHT) | all(BISHOP); }

    Bitboard all(int kind) const {
        auto matching = [&](int plane) { return (kind + 1) >> plane & 1 ? planes[plane] : ~planes[plane]; };
        return matching(0) & matching(1) & matching(2);
    }

    int kind_on(int square) const {
        return has(planes[0], square) + 2 * has(planes[1], square) + 4 * has(planes[2], square) - 1;
    }

    bool is_castling(Move move) const { return has(movers, move.to()); }
    bool is_en_passant(Move move) const { return move.code() == PAWN && move.to() == en_passant; }

    bool is_noisy(Move move) const {
        return has(army(OPPONENT), move.to()) || move.is_promotion() || is_en_passant(move);
    }

    // Of both sides.
    Bitboard attackers(int square, Bitboard blockers) const {
        Bitboard target = only(square);
        return (pawn_attacks(target, OPPONENT) & pieces(MOVER, PAWN)) |
               (pawn_attacks(target, MOVER) & pieces(OPPONENT, PAWN)) | (knight_attacks(target) & all(KNIGHT)) |
               (king_attacks(target) & all(KING)) | (bishop_attacks(square, blockers) & diagonal_sliders()) |
               (rook_attacks(square, blockers) & heavy_pieces());
    }

    void clear(Bitboard squares) {
        planes[0] &= ~squares;
        planes[1] &= ~squares;
        planes[2] &= ~squares;
        movers &= ~squares;
    }

    void place(int kind, Bitboard square) {
        planes[0] |= (kind + 1) & 1 ? square : 0;
        planes[1] |= (kind + 1) & 2 ? square : 0;
        planes[2] |= (kind + 1) & 4 ? square : 0;
        movers |= square;
    }

    void move_pieces(Move move) {
        Bitboard left = only(move.from());
        Bitboard reached = only(move.to());
        bool castles = is_castling(move);
        bool is_long = move.to() < move.from();
        bool resets_clock = move.mover() == PAWN || has(army(OPPONENT), move.to());
        clear(left | reached | (is_en_passant(move) ? reached >> 8 : 0));
        place(move.landed(), castles ? only(is_long ? 2 : 6) : reached);
        place(ROOK, castles ? only(is_long ? 3 : 5) : 0);
        castling &= ~((move.code() == KING ? RANK_1 : left & RANK_1) | reached >> 56 << 8);
        halfmove_clock = resets_clock ? 0 : halfmove_clock + 1;
        reversible_plies = resets_clock ? 0 : reversible_plies + 1;
        bool is_double_step = move.code() == PAWN && move.to() - move.from() == 16;
        en_passant = is_double_step && (beside(reached) & pieces(OPPONENT, PAWN)) ? (move.to() - 8) ^ TURNED : 0;
    }

    void turn() {
        movers = turned(army(OPPONENT));
        planes[0] = turned(planes[0]);
        planes[1] = turned(planes[1]);
        planes[2] = turned(planes[2]);
        castling = castling << 8 | castling >> 8;
    }

    void set_key() {
        auto mix = [](u64 hash, u64 word) { return (hash ^ hash >> 32 ^ word ^ word >> 29) * 0x9e3779b97f4a7c15; };
        key = mix(mix(mix(mix(mix(0, planes[0]), planes[1]), planes[2]), movers), castling << 8 | en_passant);
    }

    Board after(Move move) const {
        Board next = *this;
        if (move.is_real()) {
            next.move_pieces(move);
        } else if (move.bits == Move::PASS) {
            next.reversible_plies = 0;
            next.en_passant = 0;
        }
        if (move.bits != Move::NONE) {
            next.turn();
        }
        next.set_key();
        return next;
    }
};
