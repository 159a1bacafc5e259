// The twin of package stream's generators.
#pragma once
#include "constants.cuh"

#define DEVICE static __device__ __forceinline__
#define METHOD __device__ __forceinline__

typedef unsigned int u32;
typedef unsigned long long u64;

DEVICE u32 rotateLeft(u32 x, int bits) { return __funnelshift_l(x, x, bits); }

// Generator is xoshiro128++, keyed by Philox4x32-10.
struct Generator {
    u32 s0, s1, s2, s3;

    METHOD void open(u64 seed, u64 replica, u32 block, u32 substream) {
        s0 = block, s1 = substream, s2 = u32(replica), s3 = u32(replica >> 32);
        u32 k0 = u32(seed), k1 = u32(seed >> 32);
#pragma unroll 1
        for (u32 round = 0; round < PhiloxRounds; round++) {
            u64 p0 = u64(s0) * PhiloxMultiplier0, p1 = u64(s2) * PhiloxMultiplier1;
            s0 = u32(p1 >> 32) ^ s1 ^ k0, s1 = u32(p1), s2 = u32(p0 >> 32) ^ s3 ^ k1, s3 = u32(p0);
            k0 += PhiloxWeyl0, k1 += PhiloxWeyl1;
        }
    }

    METHOD u32 next() {
        u32 word = rotateLeft(s0 + s3, XoshiroOutputRotation) + s0, shifted = s1 << XoshiroShift;
        s2 ^= s0, s3 ^= s1, s1 ^= s2, s0 ^= s3, s2 ^= shifted;
        s3 = rotateLeft(s3, XoshiroStateRotation);
        return word;
    }

    METHOD void skip(int words) {
#pragma unroll 1
        for (int i = 0; i < words; i++) next();
    }
};
