// Moving whole structs between lanes, and to and from memory.

inline int thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

inline int lane() {
    return threadIdx.x % LANES;
}

template <class T>
inline T of_lane(const T& value, int owner) {
    u32 words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (u32& word : words) {
        word = word_of_lane(word, owner);
    }
    T copy;
    memcpy(&copy, words, sizeof(T));
    return copy;
}

// Lanes are far apart in memory, so each access costs alike. These take 16 bytes at once, and not a field.
template <class T>
inline T load(const T& stored) {
    uint4 quads[sizeof(T) / 16];
#pragma unroll
    for (int index = 0; index < sizeof(T) / 16; index++) {
        quads[index] = reinterpret_cast<const uint4*>(&stored)[index];
    }
    T value;
    memcpy(&value, quads, sizeof(T));
    return value;
}

template <class T>
inline void store(T& stored, const T& value) {
    uint4 quads[sizeof(T) / 16];
    memcpy(quads, &value, sizeof(T));
#pragma unroll
    for (int index = 0; index < sizeof(T) / 16; index++) {
        reinterpret_cast<uint4*>(&stored)[index] = quads[index];
    }
}

inline int clamp(int value, int least, int most) {
    return min(max(value, least), most);
}
