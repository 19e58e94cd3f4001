// The motifs of src/eval/network/motifs/, which explains each. Self-play checks that the two agree.

// A number whose digits are small facts, each in a base of its own.
struct Value {
    u32 number;

    Value digit(int digit, int most) const { return {number * (most + 1) + min(digit, most)}; }
    Value any(Bitboard squares) const { return digit(squares != 0, 1); }
    Value count(Bitboard squares, int most) const { return digit(::count(squares), most); }
};

// One side's values, a byte each.
struct Motifs {
    u32 words[(MOTIFS + 3) / 4];

    u32 value(int motif) const { return words[motif / 4] >> 8 * (motif % 4) & 0xff; }
};

template <Side us>
struct Tactics {
    static constexpr Side them = other(us);
    const Board& board;
    const Activity& ours;
    const Activity& theirs;

    Motifs motifs() const {
        Value values[MOTIFS] = {threats(),     strain(),         pressure(),       checks(),
                                king_ring(),   pins_and_forks(), minor_mobility(), heavy_mobility(),
                                passed_pawn(), pawn_lead(),      imbalance()};
        Motifs packed = {};
#pragma unroll
        for (int motif = 0; motif < MOTIFS; motif++) {
            packed.words[motif / 4] |= values[motif].number << 8 * (motif % 4);
        }
        return packed;
    }

    Value threats() const {
        Bitboard minors = minors_of(us) & theirs.by_cheaper_than(KNIGHT);
        Bitboard rooks = own(ROOK) & theirs.by_cheaper_than(ROOK);
        Bitboard queens = own(QUEEN) & theirs.by_cheaper_than(QUEEN);
        Bitboard loose = hanging() & pieces_of(us);
        return Value{}
            .any(minors)
            .any(rooks)
            .any(queens)
            .any(loose & minors_of(us))
            .any(loose & own(ROOK))
            .any(loose & own(QUEEN))
            .any(but_one(minors | rooks | queens | loose));
    }

    Value strain() const {
        Bitboard defended_once = ours.all & ~ours.twice;
        Bitboard outnumbered = theirs.twice & defended_once & ~ours.by_kind[PAWN];
        return Value{}
            .count(own(PAWN) & hanging(), 3)
            .count(own(PAWN) & outnumbered, 3)
            .any(pieces_of(us) & outnumbered)
            .any(pieces_of(us) & theirs.all & defended_once & defended_by_king_or_queen())
            .any(pieces_of(us) & ~(ours.all | theirs.all));
    }

    Value pressure() const {
        return Value{}
            .count(own(PAWN) & theirs.all & ~ours.by_kind[PAWN], 3)
            .count(pieces_of(us) & theirs.all, 3)
            .count(minors_of(us) & theirs.by_minors(), 2)
            .count(own(PAWN) & theirs.by_kind[PAWN], 2);
    }

    Value checks() const {
        return Value{}
            .any(their_safe_moves(KNIGHT) & ours.leaps)
            .any(their_safe_moves(BISHOP) & ours.diagonals)
            .any(their_safe_moves(ROOK) & ours.lines)
            .count(their_safe_moves(QUEEN) & (ours.diagonals | ours.lines), 2)
            .any(their_safe_moves(QUEEN) & ours.by_kind[KING])
            .count(flights(), 3);
    }

    Value king_ring() const {
        Bitboard ring = ours.by_kind[KING];
        return Value{}
            .count(ring & theirs.all & ~ours.twice, 3)
            .count(ring & theirs.twice, 3)
            .count(flights(), 2)
            .any(ring & theirs.by_kind[QUEEN])
            .any(ring & (theirs.by_minors() | theirs.by_kind[ROOK]));
    }

    Value pins_and_forks() const {
        Bitboard forks = 0;
        Bitboard leaps = ours.leaps;
        for (Bitboard targets = own(QUEEN) | own(ROOK); targets; targets = but_one(targets)) {
            Bitboard reach = knight_attacks(targets & -targets);
            forks |= leaps & reach;
            leaps |= reach;
        }
        Bitboard queens_lines = 0;
        for (Bitboard queens = own(QUEEN); queens; queens = but_one(queens)) {
            queens_lines |= file_of(first(queens)) ^ rank_of(first(queens));
        }
        Bitboard slides = (their_safe_moves(ROOK) & queens_lines) | (their_safe_moves(BISHOP) & ~queens_lines);
        Bitboard pushes = forward(board.pieces(them, PAWN), them) & ~board.occupied();
        Bitboard safe_pushes = pushes & ~ours.by_kind[PAWN] & (~ours.all | theirs.all);
        Bitboard pinned = ours.shields & pieces_of(us);
        return Value{}
            .any(ours.shields & own(PAWN))
            .any(pinned)
            .any(pinned & (theirs.by_kind[PAWN] | theirs.twice))
            .any(ours.shields & pieces_of(them))
            .any(pawn_attacks(safe_pushes, them) & pieces_of(us))
            .any(their_safe_moves(KNIGHT) & forks)
            .any(their_safe_moves(KNIGHT) & knight_attacks(own(QUEEN)))
            .any(slides & ours.by_kind[QUEEN] & theirs.twice);
    }

    Value minor_mobility() const { return Value{}.count(safe_moves(KNIGHT), 11).count(safe_moves(BISHOP), 15); }

    Value heavy_mobility() const {
        return Value{}.digit((count(safe_moves(ROOK)) + 1) >> 1, 11).digit((count(safe_moves(QUEEN)) + 1) >> 1, 11);
    }

    Value passed_pawn() const {
        Bitboard guarded = ahead(board.pieces(them, PAWN), them);
        Bitboard passed = own(PAWN) & ~(guarded | beside(guarded) | ahead(own(PAWN), them));
        int steps = passed ? first(us == MOVER ? turned(passed) : passed) >> 3 : 7;
        Bitboard runners = passed & forward(us == MOVER ? RANK_8 : RANK_1, them, steps);
        Bitboard next = forward(runners, us);
        return Value{u32(steps - 1)}
            .any(runners & ours.all)
            .any(next & board.occupied())
            .any(next & theirs.all)
            .any(next & ours.all)
            .any(ahead(runners, us) & (board.army(them) | hanging()));
    }

    Value pawn_lead() const {
        int lead = count(own(PAWN)) - count(board.pieces(them, PAWN));
        int bishops = count(own(BISHOP));
        bool has_one_each = bishops == 1 && count(board.pieces(them, BISHOP)) == 1;
        bool has_opposite_bishops = has_one_each && count(board.all(BISHOP) & DARK) == 1;
        return Value{}
            .digit(max(lead, -3) + 3, 6)
            .count(own(PAWN), 2)
            .digit((bishops >= 2) + 2 * has_opposite_bishops, 2)
            .digit(max(count(board.minors() | board.heavy_pieces()) - 1, 0) >> 1, 2);
    }

    Value imbalance() const {
        int lead = points(us) - points(them);
        return Value{}.count(minors_of(us), 4).count(own(ROOK), 2).count(own(QUEEN), 1).digit(max(lead, -3) + 3, 6);
    }

    int points(Side side) const {
        auto number = [&](int kind) { return count(board.pieces(side, kind)); };
        return number(PAWN) + 3 * count(minors_of(side)) + 5 * number(ROOK) + 9 * number(QUEEN);
    }

    Bitboard own(int kind) const { return board.pieces(us, kind); }
    Bitboard minors_of(Side side) const { return board.army(side) & board.minors(); }
    Bitboard pieces_of(Side side) const { return board.army(side) & (board.minors() | board.heavy_pieces()); }
    Bitboard defended_by_king_or_queen() const { return ours.by_kind[KING] | ours.by_kind[QUEEN]; }
    Bitboard hanging() const { return theirs.all & ~ours.all; }
    Bitboard flights() const { return ours.by_kind[KING] & ~board.army(us) & ~theirs.all; }

    Bitboard safe_moves(int kind) const {
        Bitboard unsafe = theirs.by_cheaper_than(kind) | (theirs.all & ~ours.twice);
        return ours.by_kind[kind] & ~board.army(us) & ~unsafe;
    }

    Bitboard their_safe_moves(int kind) const {
        Bitboard weak = defended_by_king_or_queen() & ~ours.twice & theirs.twice;
        return theirs.by_kind[kind] & ~board.army(them) & (~ours.all | weak);
    }
};
