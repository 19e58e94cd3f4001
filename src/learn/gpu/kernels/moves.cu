// A node's legal moves. Each is listed with its priority in one number, so that the largest is the next to search.

constexpr int MOST_MOVES = 100;

constexpr int TABLE_MOVE = 32767;
constexpr int GOOD_CAPTURE = 28000;
constexpr int QUIET = 15000;
constexpr int BAD_CAPTURE = 2000;
constexpr int CHECK_BONUS = 1200;
constexpr int ESCAPE_BONUS = 2500;
constexpr int DANGER_MALUS = 3500;

struct Listed {
    static constexpr u32 CHECKS = 1 << 15;
    // The piece could be taken back for more than it took.
    static constexpr u32 DOUBTFUL = 1 << 16;
    static constexpr int PRIORITY_SHIFT = 17;
    u32 bits;

    Move move() const { return {bits & (CHECKS - 1)}; }
    int priority() const { return bits >> PRIORITY_SHIFT; }
    bool is_quiet() const { return priority() > 2 * BAD_CAPTURE && priority() < GOOD_CAPTURE - BAD_CAPTURE; }
    Listed promoted_by(int gain) const { return {bits + (u32(gain) << PRIORITY_SHIFT)}; }
};

struct alignas(16) MoveList {
    u32 listed[MOST_MOVES];

    // The best one that comes after `last`, or 0.
    Listed next(int length, Listed last) const {
        u32 best = 0;
        auto consider = [&](u32 bits, int index) {
            best = index < length && bits < last.bits ? max(best, bits) : best;
        };
#pragma unroll 4
        for (int index = 0; index < length; index += 4) {
            uint4 four = *reinterpret_cast<const uint4*>(&listed[index]);
            consider(four.x, index);
            consider(four.y, index + 1);
            consider(four.z, index + 2);
            consider(four.w, index + 3);
        }
        return {best};
    }
};

// Which moves a node will search at all.
struct Wanted {
    enum Quiets { NONE, SAFE_CHECKS, SAFE, ALL };
    Quiets quiets;
    int least_victim;
    Move table_move;
};

struct Generator {
    const Board& board;
    const Activity& ours;
    const Activity& theirs;
    Wanted wanted;
    MoveList& list;
    int length = 0;
    // Wanted or not.
    bool has_legal_move = false;
    // The largest gain of a capture that was not wanted.
    int most_left_out = 0;

    void generate() {
        int king = board.king(MOVER);
        Bitboard allowed = ~board.movers;
        Bitboard flights = ours.by_kind[KING] & allowed & ~theirs.all;
        Bitboard sliders = (ours.diagonals & board.diagonal_sliders()) | (ours.lines & board.heavy_pieces());
        Bitboard leapers = (ours.leaps & board.all(KNIGHT)) | (pawn_attacks(only(king), MOVER) & board.all(PAWN));
        Bitboard checkers = (sliders | leapers) & board.army(OPPONENT);
        for (Bitboard left = checkers; left; left = but_one(left)) {
            int checker = first(left);
            Bitboard line = has(sliders, checker) ? line_through(king, checker) : 0;
            allowed &= (line & span(king, checker)) | only(checker);
            flights &= ~line | only(checker);
        }
        add_pawn_moves(king, allowed);
        add_piece_moves(king, allowed, flights);
        if (board.en_passant) {
            add_en_passant(king);
        }
        if (!checkers && wanted.quiets >= Wanted::SAFE) {
            add_castling(king);
        }
    }

    void add(Move move, int priority, u32 flags) {
        priority = move.bits == wanted.table_move.bits ? TABLE_MOVE : priority;
        if (length < MOST_MOVES) {
            list.listed[length++] = u32(priority) << Listed::PRIORITY_SHIFT | flags | move.bits;
        }
    }

    void add_noisy(Move move, int gain, bool checks) {
        bool is_doubtful = has(theirs.all, move.to()) && gain < value_of(move.landed());
        if (gain >= wanted.least_victim || checks) {
            add(move, GOOD_CAPTURE + gain - 8 * move.mover(), is_doubtful * Listed::DOUBTFUL | checks * Listed::CHECKS);
        } else {
            most_left_out = max(most_left_out, gain);
        }
    }

    Bitboard wanted_quiets(Bitboard danger, Bitboard checks) const {
        Bitboard safe = wanted.quiets >= Wanted::SAFE          ? ~danger
                        : wanted.quiets == Wanted::SAFE_CHECKS ? checks & ~danger
                                                               : 0;
        return wanted.quiets == Wanted::ALL ? ~Bitboard(0) : safe;
    }

    void add_quiet(Move move, int priority, Bitboard danger, Bitboard checks) {
        bool is_check = has(checks & ~danger, move.to());
        add(move, priority + is_check * CHECK_BONUS - has(danger, move.to()) * DANGER_MALUS, is_check * Listed::CHECKS);
    }

    void add_pawn_moves(int king, Bitboard allowed) {
        Bitboard pawns = board.pieces(MOVER, PAWN);
        auto free_along = [&](Bitboard line) { return pawns & (~ours.shields | line); };
        Bitboard steps = free_along(file_of(king)) << 8 & ~board.occupied();
        Bitboard pushes = (steps | ((steps & RANK_3) << 8 & ~board.occupied())) & allowed;
        Bitboard westward = west(free_along(antidiagonal_of(king)) << 8) & board.army(OPPONENT) & allowed;
        Bitboard eastward = east(free_along(diagonal_of(king)) << 8) & board.army(OPPONENT) & allowed;
        Bitboard checks = pawn_attacks(board.pieces(OPPONENT, KING), OPPONENT);
        has_legal_move |= (pushes | westward | eastward) != 0;
        for (Bitboard promoting = pushes & RANK_8; westward | eastward | promoting;) {
            int stride = westward ? 7 : eastward ? 9 : 8;
            int to = first(westward ? westward : eastward ? eastward : promoting);
            westward = stride == 7 ? but_one(westward) : westward;
            eastward = stride == 9 ? but_one(eastward) : eastward;
            promoting = stride == 8 ? but_one(promoting) : promoting;
            bool promotes = has(RANK_8, to);
            int gain = value_of(board.kind_on(to)) + promotes * (value_of(QUEEN) - value_of(PAWN));
            add_noisy(Move::of(to - stride, to, promotes ? Move::TO_QUEEN : PAWN), gain, has(checks, to));
            if (promotes && wanted.quiets == Wanted::ALL && has(theirs.leaps, to)) {
                add(Move::of(to - stride, to, Move::TO_KNIGHT), BAD_CAPTURE, Listed::CHECKS);
            }
        }
        Bitboard danger = theirs.all & ~ours.all;
        for (Bitboard left = pushes & ~RANK_8 & wanted_quiets(danger, checks); left; left = but_one(left)) {
            int to = first(left);
            add_quiet(Move::of(to - (has(steps, to) ? 8 : 16), to, PAWN), QUIET, danger, checks);
        }
    }

    // One loop for all kinds, so that the lanes stay in step.
    void add_piece_moves(int king, Bitboard allowed, Bitboard flights) {
        for (Bitboard pieces = board.movers & ~board.all(PAWN); pieces; pieces = but_one(pieces)) {
            int from = first(pieces);
            int kind = board.kind_on(from);
            Bitboard unpinned = has(ours.shields, from) ? line_through(king, from) : ~Bitboard(0);
            Bitboard reach = kind == KING ? flights : piece_attacks(kind, from, board.occupied()) & allowed & unpinned;
            Bitboard checks = theirs.checking_squares(kind);
            has_legal_move |= reach != 0;
            for (Bitboard left = reach & board.occupied(); left; left = but_one(left)) {
                int to = first(left);
                add_noisy(Move::of(from, to, kind), value_of(board.kind_on(to)), has(checks, to));
            }
            Bitboard danger = theirs.by_cheaper_than(kind) | (theirs.all & ~ours.twice);
            bool is_threatened = has(theirs.by_cheaper_than(kind) | (theirs.all & ~ours.all), from);
            for (Bitboard left = reach & ~board.occupied() & wanted_quiets(danger, checks); left;
                 left = but_one(left)) {
                add_quiet(Move::of(from, first(left), kind), QUIET + is_threatened * ESCAPE_BONUS, danger, checks);
            }
        }
    }

    void add_en_passant(int king) {
        Bitboard passed = only(board.en_passant);
        for (Bitboard pawns = beside(passed >> 8) & board.pieces(MOVER, PAWN); pawns; pawns = but_one(pawns)) {
            Bitboard occupied = board.occupied() ^ (pawns & -pawns) ^ passed ^ passed >> 8;
            if (!(board.attackers(king, occupied) & board.army(OPPONENT) & occupied)) {
                has_legal_move = true;
                add_noisy(Move::of(first(pawns), board.en_passant, PAWN), value_of(PAWN), false);
            }
        }
    }

    void add_castling(int king) {
        for (Bitboard rooks = board.castling & RANK_1; rooks; rooks = but_one(rooks)) {
            int rook = first(rooks);
            Bitboard walk = span(king, rook < king ? 2 : 6);
            Bitboard others = board.occupied() ^ only(king) ^ only(rook);
            bool is_clear = !((walk | span(rook, rook < king ? 3 : 5)) & others);
            // In Chess960 the rook may be all that shields the king.
            if (is_clear && !(walk & theirs.all) && !has(ours.shields, rook)) {
                has_legal_move = true;
                add(Move::of(king, rook, KING), QUIET + ESCAPE_BONUS, 0);
            }
        }
    }
};
