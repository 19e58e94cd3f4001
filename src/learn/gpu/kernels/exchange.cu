// Static exchange evaluation.

// Whether a capture or promotion gains at least `threshold`, if both sides go on taking with their cheapest piece.
inline bool exchange_gains(const Board& board, Move move, int threshold) {
    int target = move.to();
    int promotion = value_of(move.landed()) - value_of(move.mover());
    // What the side that took last can afford to lose.
    int slack = value_of(board.kind_on(target)) + promotion - threshold;
    int at_stake = value_of(move.landed());
    Bitboard occupied = board.occupied() ^ only(move.from());
    Bitboard attackers = board.attackers(target, occupied) & occupied;
    Bitboard takers = board.army(OPPONENT);
    bool holds = slack >= 0;
    while (slack >= 0 && slack < at_stake && (attackers & takers)) {
        Bitboard ready = attackers & takers;
        Bitboard cheapest = ready;
#pragma unroll
        for (int kind = QUEEN; kind >= PAWN; kind--) {
            cheapest = ready & board.all(kind) ? ready & board.all(kind) : cheapest;
        }
        int from = first(cheapest);
        int kind = board.kind_on(from);
        if (kind == KING) {
            return attackers & ~takers ? holds : !holds;
        }
        slack = at_stake - slack - 1;
        at_stake = value_of(kind);
        holds = !holds;
        takers = ~takers;
        occupied ^= only(from);
        bool is_straight = has(file_of(target) | rank_of(target), from);
        Bitboard sliders = is_straight ? board.heavy_pieces() : board.diagonal_sliders();
        attackers = (attackers | (slide(target, line_through(target, from), occupied) & sliders)) & occupied;
    }
    return holds;
}
