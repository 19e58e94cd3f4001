// The network, to the bit as the engine has it. The whole warp scores one lane's position at a time.
//
// Half of the lanes have the mover's view, and half the opponent's. A word holds two units.

constexpr int LANES_PER_VIEW = LANES / 2;
constexpr int QUADS = WIDTH / 8 / LANES_PER_VIEW;

// The units are ordered so that the first word of each lane's share is one that the motifs feed.
struct Row {
    uint4 quads[QUADS][LANES_PER_VIEW];
};

struct Network {
    Row inputs[INPUTS];
    Row biases;
    Row outputs[BUCKETS][2];
    u32 motifs[2][MOTIF_VALUES][LANES];
    i16 output_biases[BUCKETS];
};

// A row for the view of each colour.
using Accumulator = Row[2];

// What a move did, in inputs as the side now to move sees them before any mirroring.
struct Change {
    enum Size { NOTHING, QUIET, CAPTURE, EVERYTHING };
    u32 added : 10;
    u32 removed : 10;
    u32 captured : 10;
    u32 size : 2;
};

inline int input_of(int kind, Side side, int square) {
    return (2 * kind + side) * 64 + square;
}

inline bool is_mirrored(int king) {
    return king & 4;
}

inline Change change_by(const Board& before, Move move) {
    if (!move.is_real()) {
        return {0, 0, 0, Change::NOTHING};
    }
    bool changes_wings = move.code() == KING && is_mirrored(move.from()) != is_mirrored(move.to());
    if (changes_wings || before.is_castling(move) || before.is_en_passant(move)) {
        return {0, 0, 0, Change::EVERYTHING};
    }
    int victim = before.kind_on(move.to());
    u32 added = input_of(move.landed(), OPPONENT, move.to() ^ TURNED);
    u32 removed = input_of(move.mover(), OPPONENT, move.from() ^ TURNED);
    u32 captured = input_of(max(victim, PAWN), MOVER, move.to() ^ TURNED);
    return {added, removed, captured, u32(victim == NO_KIND ? Change::QUIET : Change::CAPTURE)};
}

// One lane's wish to have its position scored.
struct Request {
    Motifs motifs[2];
    Change change;
    // Which accumulator to start from, and which to write.
    u32 source : 8;
    u32 target : 8;
    u32 colour : 1;
    // A bit for each side.
    u32 mirrored : 2;
    u32 bucket : 13;
};

// One lane's part of a view's hidden layer.
struct Share {
    uint4 quads[QUADS];

    // Past the nearest cache, which is too small for rows and is better spent on the search.
    static Share of(const Row& row) {
        Share share;
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            share.quads[quad] = __ldcg(&row.quads[quad][lane() % LANES_PER_VIEW]);
        }
        return share;
    }

    void write(Row& row) const {
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            __stcg(&row.quads[quad][lane() % LANES_PER_VIEW], quads[quad]);
        }
    }

    template <class Operation>
    void combine(const Share& other, Operation operation) {
#pragma unroll
        for (int quad = 0; quad < QUADS; quad++) {
            uint4 left = quads[quad];
            uint4 right = other.quads[quad];
            quads[quad] = {operation(left.x, right.x), operation(left.y, right.y), operation(left.z, right.z),
                           operation(left.w, right.w)};
        }
    }

    void add(const Share& other) {
        combine(other, [](u32 left, u32 right) { return __vadd2(left, right); });
    }

    void subtract(const Share& other) {
        combine(other, [](u32 left, u32 right) { return __vsub2(left, right); });
    }
};

inline int view_of(const Request& request, int side) {
    return side * (64 | TURNED) ^ (request.mirrored >> side & 1) * 7;
}

inline Share summed_afresh(const Network& network, const Board& board, int view) {
    Share sum = Share::of(network.biases);
    for (Bitboard pieces = board.occupied(); pieces; pieces = but_one(pieces)) {
        int square = first(pieces);
        int input = input_of(board.kind_on(square), has(board.movers, square) ? MOVER : OPPONENT, square);
        sum.add(Share::of(network.inputs[input ^ view]));
    }
    return sum;
}

inline Share updated(const Network& network, const Row& before, Change change, int view) {
    Share sum = Share::of(before);
    // Without a move these two cancel. A branch would make them wait for the row above.
    sum.add(Share::of(network.inputs[change.added ^ view]));
    sum.subtract(Share::of(network.inputs[change.removed ^ view]));
    if (change.size == Change::CAPTURE) {
        sum.subtract(Share::of(network.inputs[change.captured ^ view]));
    }
    return sum;
}

inline u32 sum_of_motifs(const Network& network, const Request& request) {
    constexpr int FIRST_ROWS[] = FIRST_MOTIF_ROWS;
    u32 sum = 0;
#pragma unroll
    for (int row = 0; row < 2 * MOTIFS; row++) {
        int side = row / MOTIFS;
        int motif = row % MOTIFS;
        sum = __vadd2(sum, __ldg(&network.motifs[side][FIRST_ROWS[motif] + request.motifs[side].value(motif)][lane()]));
    }
    return sum;
}

inline int activated(u32 units, u32 weights) {
    u32 clipped = __vimin_s16x2_relu(units, HIDDEN_ONE << 16 | HIDDEN_ONE);
    int low = clipped & 0xffff;
    int high = clipped >> 16;
    return low * low * i16(weights) + high * high * (int(weights) >> 16);
}

inline int output_of(Share hidden, u32 motifs, const Row& outputs) {
    hidden.quads[0].x = __vadd2(hidden.quads[0].x, motifs);
    int sum = 0;
#pragma unroll
    for (int quad = 0; quad < QUADS; quad++) {
        uint4 units = hidden.quads[quad];
        uint4 weights = __ldg(&outputs.quads[quad][lane() % LANES_PER_VIEW]);
        sum += activated(units.x, weights.x) + activated(units.y, weights.y);
        sum += activated(units.z, weights.z) + activated(units.w, weights.w);
    }
    return sum;
}

// Every lane calls this. Each that `is_asking` gets the score of its `board`, in centipawns.
// Most nodes end with their score, so a hidden layer is written only for one below the lane's `keep_below`.
inline int evaluate(const Network& network, Accumulator (*accumulators_of_warp)[PLIES], bool is_asking,
                    const Request& own_request, const Board& own_board, int keep_below) {
    int side = lane() / LANES_PER_VIEW;
    int own_score = 0;
    for (u32 asking = lanes_where(is_asking); asking; asking &= asking - 1) {
        int owner = __ffs(asking) - 1;
        Request request = of_lane(own_request, owner);
        Accumulator* accumulators = accumulators_of_warp[owner];
        int view = view_of(request, side);
        int colour = request.colour ^ side;
        u32 motifs = sum_of_motifs(network, request);
        Share hidden = request.change.size == Change::EVERYTHING
                           ? summed_afresh(network, of_lane(own_board, owner), view)
                           : updated(network, accumulators[request.source][colour], request.change, view);
        int sum = sum_of_lanes(output_of(hidden, motifs, network.outputs[request.bucket][side]));
        int score = (sum / HIDDEN_ONE + network.output_biases[request.bucket]) * SCALE / (HIDDEN_ONE * OUTPUT_ONE);
        own_score = lane() == owner ? score : own_score;
        if (score < of_lane(keep_below, owner)) {
            hidden.write(accumulators[request.target][colour]);
        }
    }
    return own_score;
}
