// The twin of cpu/step.go.
#pragma once
#include "slots.cuh"

constexpr u32 WholeWarp = 0xFFFFFFFF;

// total gives all four threads of a replica (p0 + p1) + (p2 + p3).
DEVICE float total(float partial) {
    float pair = __fadd_rn(partial, __shfl_xor_sync(WholeWarp, partial, 1));
    return __fadd_rn(pair, __shfl_xor_sync(WholeWarp, pair, 2));
}

// Column is one thread's share of a replica's state.
template <class S>
struct Column {
    float base[S::size], delta[S::size];

    METHOD void step(S slots, const float *z, float eta) {
        float s, n;
        sums(slots, z, s, n);
        bool outside = __float_as_uint(n) - NormLowBits >= NormHighBits - NormLowBits;
        // The whole warp goes in, for the shuffles. Replicas in range get the same sums again.
        if (__builtin_expect(__any_sync(WholeWarp, outside), false)) {
            if (outside) rescale(slots, n);
            sums(slots, z, s, n);
        }
        float gain = __fmul_rn(__fmul_rn(__fmul_rn(s, s), s), __fdiv_rn(eta, n));
        slots.each([&](int i) { delta[i] = __fmaf_rn(gain, z[i], delta[i]); });
    }

    METHOD void sums(S slots, const float *z, float &s, float &n) const {
        s = n = 0;
        slots.each([&](int i) {
            float w = __fadd_rn(base[i], delta[i]);
            s = __fmaf_rn(w, z[i], s), n = __fmaf_rn(w, w, n);
        });
        s = total(s), n = total(n);
    }

    METHOD void rescale(S slots, float n) {
        int halfExponent = int(__float_as_uint(n) - OneBits) >> 24;
        float scale = __uint_as_float(OneBits - (u32(halfExponent) << 23));
        fold(slots);
        slots.each([&](int i) { base[i] = __fmul_rn(base[i], scale), delta[i] = __fmul_rn(delta[i], scale); });
    }

    METHOD void fold(S slots) {
        slots.each([&](int i) {
            float w = __fadd_rn(base[i], delta[i]);
            delta[i] = __fsub_rn(delta[i], __fsub_rn(w, base[i])), base[i] = w;
        });
    }
};
