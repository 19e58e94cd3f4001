// CUDA's own types and functions, so that the kernels run on the processor.
//
// Warps run one after another. A warp's lanes are coroutines, which take turns wherever they meet.

#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

using std::abs;
using u32 = uint32_t;

struct alignas(16) uint4 {
    u32 x, y, z, w;
};
struct alignas(16) float4 {
    float x, y, z, w;
};
static struct {
    u32 x;
} blockIdx, blockDim, threadIdx;

namespace warp {

constexpr int SIZE = 32;
constexpr size_t STACK_BYTES = 1 << 17;

static char stacks[SIZE][STACK_BYTES];
// The last is the launch's own. `swapcontext` would make a system call at each turn.
static void* places[SIZE + 1][5];
static bool has_started[SIZE];
static int running;
static std::function<void()> work;
// In turns, so that a lane that has run ahead spoils nothing.
static u32 offers[2][SIZE];
static int meetings[SIZE];

static void run_lane();

[[gnu::noinline]] static void resume(int lane) {
    threadIdx.x = threadIdx.x / SIZE * SIZE + lane % SIZE;
    running = lane;
    if (lane == SIZE || has_started[lane]) {
        __builtin_longjmp(places[lane], 1);
    }
    has_started[lane] = true;
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks[lane], 0, STACK_BYTES};
    makecontext(&context, run_lane, 0);
    setcontext(&context);
}

[[gnu::noinline]] static void hand_over(int lane) {
    if (!__builtin_setjmp(places[running])) {
        resume(lane);
    }
}

// All lanes meet equally often, so they end in order.
static void run_lane() {
    while (true) {
        work();
        if (meetings[running] != meetings[0]) {
            abort();
        }
        hand_over(running + 1);
    }
}

// Returns every lane's offer.
static const u32* meet(u32 offer) {
    u32* all = offers[meetings[running]++ % 2];
    all[running] = offer;
    hand_over((running + 1) % SIZE);
    return all;
}

static void run(u32 first_thread) {
    std::fill_n(meetings, SIZE, 0);
    threadIdx.x = first_thread;
    running = SIZE;
    hand_over(0);
}

}  // namespace warp

#define __global__
#define __launch_bounds__(...)
#define __shared__ static
#define __syncwarp() warp::meet(0)
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll
#define __logf logf
#define __expf expf
#define __powf powf
#define __ldg *
#define __ldcg *
#define __stcg(place, value) (*(place) = (value))
#define __saturatef(value) std::clamp(value, 0.f, 1.f)
// The kernels use it only to reverse a word's bytes.
#define __byte_perm(word, ...) __builtin_bswap32(word)

inline int min(int one, int another) {
    return std::min(one, another);
}
inline int max(int one, int another) {
    return std::max(one, another);
}
inline u32 max(u32 one, u32 another) {
    return std::max(one, another);
}

inline u32 __ballot_sync(u32, bool holds) {
    const u32* offers = warp::meet(holds);
    u32 lanes = 0;
    for (int lane = 0; lane < warp::SIZE; lane++) {
        lanes |= offers[lane] << lane;
    }
    return lanes;
}

template <class T>
T __shfl_sync(u32, T value, int owner) {
    u32 word;
    memcpy(&word, &value, sizeof(word));
    memcpy(&value, warp::meet(word) + owner, sizeof(word));
    return value;
}

template <class T>
T __shfl_xor_sync(u32 lanes, T value, int distance) {
    return __shfl_sync(lanes, value, warp::running ^ distance);
}

template <class T>
T atomicAdd(T* total, T value) {
    T before = *total;
    *total += value;
    return before;
}

inline uint64_t __brevll(uint64_t bits) {
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    return __builtin_bswap64((bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4);
}

inline u32 halves(int low, int high) {
    return uint16_t(low) | u32(high) << 16;
}
inline u32 __vadd2(u32 left, u32 right) {
    return halves(left + right, (left >> 16) + (right >> 16));
}
inline u32 __vsub2(u32 left, u32 right) {
    return halves(left - right, (left >> 16) - (right >> 16));
}

inline u32 __vimin_s16x2_relu(u32 values, u32 most) {
    return halves(std::clamp<int16_t>(values, 0, most), std::clamp<int16_t>(values >> 16, 0, most >> 16));
}

template <class... Argument, size_t... place>
void launch(void (*kernel)(Argument...), u32 blocks, u32 threads, void** arguments, std::index_sequence<place...>) {
    warp::work = [&] { kernel(*static_cast<Argument*>(arguments[place])...); };
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (u32 first_thread = 0; first_thread < threads; first_thread += warp::SIZE) {
            warp::run(first_thread);
        }
    }
}

template <class... Argument>
void launch(void (*kernel)(Argument...), u32 blocks, u32 threads, void** arguments) {
    launch(kernel, blocks, threads, arguments, std::index_sequence_for<Argument...>());
}
