// Training, as in src/learn/train/gradient.rs. A warp learns from one stretch.
//
// The positions of a stretch have most of their pieces in common, so each row is read and written once for all four.

constexpr int QUADS_PER_ROW = WIDTH / 4;
constexpr int MOTIF_QUADS = MOTIF_UNITS / 4;
constexpr int MOST_ROWS = STRETCH_POSITIONS * 32;

// As src/learn/train/example.rs lays it out.
struct alignas(16) Example {
    u8 pieces[16];
    u64 occupied;
    u8 views[2];
    bool is_white_to_move;
    u8 motifs[MOTIFS][2];
    bool is_black_to_move;
    float target;

    // 0 if `colour` is to move, and otherwise 1.
    int side_of(int colour) const { return colour ^ is_black_to_move; }
    int bucket() const { return (__popcll(occupied) - 1) / (32 / BUCKETS); }

    // The input of what `colour` sees on a square, or -1.
    int input_seen(int colour, int seen_square) const {
        int view = views[side_of(colour)];
        int square = (seen_square ^ view) & 63;
        int place = __popcll(occupied & ((u64(1) << square) - 1));
        return occupied >> square & 1 ? ((pieces[place / 2] >> 4 * (place % 2) & 15) * 64 + square) ^ view : -1;
    }
};

// Weights, or their gradient, in the order of a network's file.
struct Model {
    float4 inputs[INPUTS][QUADS_PER_ROW];
    float4 biases[QUADS_PER_ROW];
    float4 outputs[BUCKETS][2][QUADS_PER_ROW];
    float output_biases[BUCKETS];
    float4 motifs[2 * MOTIF_VALUES][2][MOTIF_QUADS];
};

// An input's row, above a bit for each position that has it.
struct Stretch {
    Example examples[STRETCH_POSITIONS];
    u16 rows[2][MOST_ROWS];
    int row_counts[2];
    u16 motif_rows[STRETCH_POSITIONS][2 * MOTIFS];
};

template <class Operation>
inline float4 each(float4 left, float4 right, Operation operation) {
    return {operation(left.x, right.x), operation(left.y, right.y), operation(left.z, right.z),
            operation(left.w, right.w)};
}

inline float4 operator+(float4 left, float4 right) {
    return each(left, right, [](float one, float another) { return one + another; });
}

inline void add_unless_zero(float4* total, float4 value) {
    if (value.x != 0 || value.y != 0 || value.z != 0 || value.w != 0) {
        add_atomically(total, value);
    }
}

inline void list_rows(Stretch& stretch) {
    for (int task = lane(); task < 2 * 64; task += LANES) {
        int colour = task / 64;
        int inputs[STRETCH_POSITIONS];
#pragma unroll
        for (int position = 0; position < STRETCH_POSITIONS; position++) {
            inputs[position] = stretch.examples[position].input_seen(colour, task % 64);
        }
#pragma unroll
        for (int position = 0; position < STRETCH_POSITIONS; position++) {
            int sharers = 0;
#pragma unroll
            for (int other = 0; other < STRETCH_POSITIONS; other++) {
                sharers |= (inputs[other] == inputs[position]) << other;
            }
            if (inputs[position] >= 0 && __ffs(sharers) - 1 == position) {
                stretch.rows[colour][atomicAdd(&stretch.row_counts[colour], 1)] =
                    inputs[position] << STRETCH_POSITIONS | sharers;
            }
        }
    }
}

inline void list_motif_rows(Stretch& stretch) {
    constexpr int FIRST_ROWS[] = FIRST_MOTIF_ROWS;
    for (int task = lane(); task < 2 * STRETCH_POSITIONS; task += LANES) {
        const Example& example = stretch.examples[task / 2];
        int colour = task % 2;
#pragma unroll
        for (int motif = 0; motif < MOTIFS; motif++) {
            int row = example.side_of(colour) * MOTIF_VALUES + FIRST_ROWS[motif] + example.motifs[motif][colour];
            stretch.motif_rows[task / 2][2 * motif + colour] = row;
        }
    }
}

inline void read_stretch(Stretch& stretch, const Example* first) {
    for (int quad = lane(); quad < sizeof(stretch.examples) / 16; quad += LANES) {
        reinterpret_cast<uint4*>(stretch.examples)[quad] = reinterpret_cast<const uint4*>(first)[quad];
    }
    stretch.row_counts[0] = stretch.row_counts[1] = 0;
    __syncwarp();
    list_rows(stretch);
    list_motif_rows(stretch);
    __syncwarp();
}

// Four units of one colour's view, in each position.
struct Units {
    float4 in[STRETCH_POSITIONS];
};

// Returns the clipped values, and adds their share to each of the `logits`.
inline Units forward(const Model& model, const Stretch& stretch, int colour, int quad, float* logits) {
    Units sums = {{model.biases[quad], model.biases[quad], model.biases[quad], model.biases[quad]}};
#pragma unroll 4
    for (int index = 0; index < stretch.row_counts[colour]; index++) {
        int row = stretch.rows[colour][index];
        float4 weights = __ldg(&model.inputs[row >> STRETCH_POSITIONS][quad]);
#pragma unroll
        for (int position = 0; position < STRETCH_POSITIONS; position++) {
            sums.in[position] = row >> position & 1 ? sums.in[position] + weights : sums.in[position];
        }
    }
#pragma unroll
    for (int position = 0; position < STRETCH_POSITIONS; position++) {
        const Example& example = stretch.examples[position];
        int side = example.side_of(colour);
        float4& units = sums.in[position];
        if (quad < MOTIF_QUADS) {
#pragma unroll
            for (int row : stretch.motif_rows[position]) {
                units = units + __ldg(&model.motifs[row][side][quad]);
            }
        }
        units = {__saturatef(units.x), __saturatef(units.y), __saturatef(units.z), __saturatef(units.w)};
        float4 products = each(units, __ldg(&model.outputs[example.bucket()][side][quad]),
                               [](float unit, float weight) { return unit * unit * weight; });
        logits[position] += products.x + products.y + products.z + products.w;
    }
    return sums;
}

inline void backward(const Model& model, const Stretch& stretch, int colour, int quad, const Units& hidden,
                     const float* slopes, Model& gradient) {
    Units by_sums;
    float4 by_bias = {};
#pragma unroll
    for (int position = 0; position < STRETCH_POSITIONS; position++) {
        const Example& example = stretch.examples[position];
        int side = example.side_of(colour);
        float slope = slopes[position];
        float4 units = hidden.in[position];
        add_unless_zero(&gradient.outputs[example.bucket()][side][quad],
                        each(units, units, [&](float unit, float) { return slope * unit * unit; }));
        by_sums.in[position] = each(units, __ldg(&model.outputs[example.bucket()][side][quad]),
                                    [&](float unit, float weight) { return unit < 1 ? 2 * slope * unit * weight : 0; });
        by_bias = by_bias + by_sums.in[position];
        if (quad < MOTIF_QUADS) {
            for (int row : stretch.motif_rows[position]) {
                add_unless_zero(&gradient.motifs[row][side][quad], by_sums.in[position]);
            }
        }
    }
    add_unless_zero(&gradient.biases[quad], by_bias);
    for (int index = 0; index < stretch.row_counts[colour]; index++) {
        int row = stretch.rows[colour][index];
        float4 by_row = {};
#pragma unroll
        for (int position = 0; position < STRETCH_POSITIONS; position++) {
            by_row = row >> position & 1 ? by_row + by_sums.in[position] : by_row;
        }
        add_unless_zero(&gradient.inputs[row >> STRETCH_POSITIONS][quad], by_row);
    }
}

struct Objective {
    float error_power;
    float stretch_weight;

    float slope(float error) const { return error * __powf(fabsf(error) + 1e-9f, error_power - 2); }
};

// Turns each position's logit into the objective's slope by it.
inline void set_slopes(const Stretch& stretch, Objective objective, float* logits) {
    float white_errors[STRETCH_POSITIONS];
    float errors_by_logit[STRETCH_POSITIONS];
    float mean = 0;
#pragma unroll
    for (int position = 0; position < STRETCH_POSITIONS; position++) {
        const Example& example = stretch.examples[position];
        float expected = 1 / (1 + __expf(-logits[position]));
        float white_sign = example.is_white_to_move ? 1 : -1;
        white_errors[position] = white_sign * (expected - example.target);
        errors_by_logit[position] = white_sign * expected * (1 - expected);
        mean += white_errors[position] / STRETCH_POSITIONS;
    }
    float shared_slope = objective.stretch_weight * objective.slope(mean);
#pragma unroll
    for (int position = 0; position < STRETCH_POSITIONS; position++) {
        float own_slope = (1 - objective.stretch_weight) * objective.slope(white_errors[position]);
        logits[position] = errors_by_logit[position] * (shared_slope + own_slope);
    }
}

// Each warp has its stretch's first example in `firsts`.
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS)
    add_gradient(const Model* model, const Example* examples, const u64* firsts, Objective objective, Model* gradient) {
    constexpr int TURNS = QUADS_PER_ROW / LANES;
    __shared__ Stretch stretches[BLOCK_THREADS / LANES];
    Stretch& stretch = stretches[threadIdx.x / LANES];
    read_stretch(stretch, &examples[firsts[thread_number() / LANES]]);

    Units hidden[2 * TURNS];
    float logits[STRETCH_POSITIONS] = {};
#pragma unroll 1
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        hidden[turn] = forward(*model, stretch, turn % 2, turn / 2 * LANES + lane(), logits);
    }
#pragma unroll
    for (int position = 0; position < STRETCH_POSITIONS; position++) {
        logits[position] = sum_of_lanes(logits[position]) + model->output_biases[stretch.examples[position].bucket()];
    }
    set_slopes(stretch, objective, logits);
    const float* slopes = logits;
#pragma unroll 1
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        backward(*model, stretch, turn % 2, turn / 2 * LANES + lane(), hidden[turn], slopes, *gradient);
    }
    if (lane() == 0) {
#pragma unroll
        for (int position = 0; position < STRETCH_POSITIONS; position++) {
            atomicAdd(&gradient->output_biases[stretch.examples[position].bucket()], slopes[position]);
        }
    }
}

struct Step {
    float rate;
    float motif_rate;
    float weight_decay;
    // For the running means, which start at zero.
    float correction;
    u32 rounds_outputs;
};

// AdamW, as in src/learn/train/adam.rs. It clears the gradient.
extern "C" __global__ void take_step(float* weights, float* gradient, float* means, float* squares, Step step) {
    constexpr int FIRST_OUTPUT = (INPUTS + 1) * WIDTH;
    constexpr int FIRST_OUTPUT_BIAS = FIRST_OUTPUT + 2 * BUCKETS * WIDTH;
    int index = thread_number();
    if (index >= sizeof(Model) / sizeof(float)) {
        return;
    }
    float slope = gradient[index];
    gradient[index] = 0;
    float mean = means[index] = MEAN_DECAY * means[index] + (1 - MEAN_DECAY) * slope;
    float square = squares[index] = SQUARE_DECAY * squares[index] + (1 - SQUARE_DECAY) * slope * slope;
    float direction = step.correction * mean / (sqrtf(square) + EPSILON);
    float rate = index >= FIRST_OUTPUT_BIAS + BUCKETS ? step.motif_rate : step.rate;
    float weight = weights[index] - rate * (direction + step.weight_decay * weights[index]);
    weight = fminf(fmaxf(weight, -MOST_WEIGHT), MOST_WEIGHT);
    bool is_rounded = step.rounds_outputs && index >= FIRST_OUTPUT && index < FIRST_OUTPUT_BIAS;
    weights[index] = is_rounded ? rintf(weight * OUTPUT_ONE) / OUTPUT_ONE : weight;
}
