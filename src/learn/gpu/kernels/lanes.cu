// Types, and what the lanes of a warp do together.

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;

constexpr int LANES = 32;
constexpr u32 ALL_LANES = ~0u;

inline u32 lanes_where(bool holds) {
    return __ballot_sync(ALL_LANES, holds);
}

inline u32 word_of_lane(u32 word, int owner) {
    return __shfl_sync(ALL_LANES, word, owner);
}

inline int sum_of_lanes(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
#endif
}

inline float sum_of_lanes(float value) {
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

inline void add_atomically(float4* total, float4 value) {
#if __CUDA_ARCH__ >= 900
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(total)), "f"(value.x),
                 "f"(value.y), "f"(value.z), "f"(value.w));
#else
    atomicAdd(&total->x, value.x);
    atomicAdd(&total->y, value.y);
    atomicAdd(&total->z, value.z);
    atomicAdd(&total->w, value.w);
#endif
}
