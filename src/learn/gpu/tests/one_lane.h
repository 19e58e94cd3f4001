// Stands in for kernels/lanes.cu and CUDA's own functions, so that the kernels run on the processor, a thread at a
// time.

#include <algorithm>
#include <cmath>
#include <cstring>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using std::abs;

struct alignas(16) uint4 {
    u32 x, y, z, w;
};
struct alignas(16) float4 {
    float x, y, z, w;
};
static struct {
    u32 x;
} blockIdx, blockDim, threadIdx;

#define ONE_LANE
#define __global__
#define __launch_bounds__(...)
#define __shared__ static
#define __syncwarp()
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

constexpr int LANES = 1;

inline int min(int one, int another) {
    return std::min(one, another);
}
inline int max(int one, int another) {
    return std::max(one, another);
}
inline u32 max(u32 one, u32 another) {
    return std::max(one, another);
}

inline u32 lanes_where(bool holds) {
    return holds;
}
inline u32 word_of_lane(u32 word, int) {
    return word;
}
template <class T>
T sum_of_lanes(T value) {
    return value;
}

template <class T>
T atomicAdd(T* total, T value) {
    T before = *total;
    *total += value;
    return before;
}

inline void add_atomically(float4* total, float4 value) {
    *total = {total->x + value.x, total->y + value.y, total->z + value.z, total->w + value.w};
}

inline u64 __brevll(u64 bits) {
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    return __builtin_bswap64((bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4);
}

inline u32 halves(int low, int high) {
    return u16(low) | u32(high) << 16;
}
inline u32 __vadd2(u32 left, u32 right) {
    return halves(left + right, (left >> 16) + (right >> 16));
}
inline u32 __vsub2(u32 left, u32 right) {
    return halves(left - right, (left >> 16) - (right >> 16));
}

inline u32 __vimin_s16x2_relu(u32 values, u32 most) {
    return halves(std::clamp<i16>(values, 0, most), std::clamp<i16>(values >> 16, 0, most >> 16));
}

template <class... Argument, size_t... place>
void launch(void (*kernel)(Argument...), u32 blocks, u32 threads, void** arguments, std::index_sequence<place...>) {
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
            kernel(*static_cast<Argument*>(arguments[place])...);
        }
    }
}

template <class... Argument>
void launch(void (*kernel)(Argument...), u32 blocks, u32 threads, void** arguments) {
    launch(kernel, blocks, threads, arguments, std::index_sequence_for<Argument...>());
}
