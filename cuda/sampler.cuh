// The twin of cpu/sample.go and cpu/draws.go. Float operations are written as intrinsics, which
// neither the compiler nor the driver may fuse.
#pragma once
#include "slots.cuh"

struct Parameters {
    float scale, shift;
    int threshold;
    const float *rows;
    u32 rowCount;
    int dim;
};

DEVICE float flipSign(float x, u32 word) { return __uint_as_float(__float_as_uint(x) ^ (word & SignBit)); }

// andOr is one instruction. Left to itself the compiler makes two, as both masks are constants.
DEVICE u32 andOr(u32 word, u32 kept, u32 set) {
#ifdef __CUDA_ARCH__
    asm("lop3.b32 %0, %0, %1, %2, 0xEA;" : "+r"(word) : "r"(kept), "r"(set));
    return word;
#else
    return (word & kept) | set;
#endif
}

DEVICE float exponential(u32 word) {
    u32 bits = __float_as_uint(__int2float_rn(andOr(word, ~SignBit, 1)));
    u32 exponent = (bits - LogOffset) & ~MantissaMask;
    float f = __fmaf_rn(__uint_as_float(bits - exponent), WordScale, -1.0f);
    return __fmaf_rn(f, logPolynomial(f), __fmul_rn(__int2float_rn(exponent), ExponentScale));
}

DEVICE void quarterCircle(u32 word, float &sine, float &cosine) {
    float x = __fsub_rn(__uint_as_float(andOr(word, MantissaMask, OneBits)), AngleCentre);
    float square = __fmul_rn(x, x);
    float odd = __fmul_rn(sinePolynomial(square), x), even = cosinePolynomial(square);
    sine = __fadd_rn(even, odd), cosine = __fsub_rn(even, odd);
}

template <Kind kind>
struct Sampler {
    Parameters p;
    int substream;
    Generator words, gates;

    // open enters a block after the given number of pairs of steps.
    METHOD void open(u64 seed, u64 replica, u32 block, int pairs, int owned) {
        words.open(seed, replica, block, kind == Table ? 0 : substream);
        words.skip(2 * pairs * (kind == Table ? 1 : owned));
        if constexpr (kind == SparseBernoulli) {
            gates.open(seed, replica, block, GateSubstream + substream);
            gates.skip(2 * pairs * owned);
        }
    }

    // draw gives this thread's share of two consecutive observations.
    template <class S>
    METHOD void draw(S slots, float *even, float *odd) {
        if constexpr (kind == Table) {
            gather(slots, even);
            gather(slots, odd);
        } else if constexpr (kind == HalfBernoulli || kind == SparseBernoulli || kind == Mixture) {
            normalPairs(slots, even, odd);
        } else {
            slots.each([&](int i) {
                even[i] = odd[i] = 0;
                if (slots.owns(i)) even[i] = single(words.next()), odd[i] = single(words.next());
            });
        }
    }

    template <class S>
    METHOD void gather(S slots, float *z) {
        const float *row = p.rows + (u64(words.next()) * p.rowCount >> 32) * p.dim + substream;
        slots.each([&](int i) { z[i] = slots.owns(i) ? row[Substreams * i] : 0; });
    }

    METHOD float single(u32 word) const {
        if constexpr (kind == Rademacher) return flipSign(1.0f, word);
        else if constexpr (kind == Uniform) return __fmul_rn(__int2float_rn(word | 1), p.scale);
        else return flipSign(__fmul_rn(exponential(word), p.scale), word);
    }

    // An exact square root ends in a branch, which instructions cannot be moved across. Taking
    // all the roots together leaves long stretches of independent work before and after.
    template <class S>
    METHOD void normalPairs(S slots, float *even, float *odd) {
        u32 coins[S::size];
        slots.each([&](int i) {
            u32 radiusWord = coins[i] = 0;
            if (slots.owns(i)) radiusWord = words.next(), coins[i] = words.next();
            even[i] = exponential(radiusWord);
        });
        slots.each([&](int i) { even[i] = __fsqrt_rn(even[i]); });
        slots.each([&](int i) {
            float radius = even[i], sine, cosine;
            quarterCircle(coins[i], sine, cosine);
            even[i] = normalDraw(radius, sine, coins[i], slots.owns(i));
            odd[i] = normalDraw(radius, cosine, coins[i] << 2, slots.owns(i));
        });
    }

    METHOD float normalDraw(float radius, float direction, u32 coins, bool owned) {
        if constexpr (kind == HalfBernoulli) { // an empty slot's coins are 0, which close the gate
            return __fmul_rn(__fmul_rn(radius, direction), __uint_as_float(coins & (SignBit | TwoBit)));
        } else if constexpr (kind == Mixture) {
            float z = __fmaf_rn(__fmul_rn(radius, p.scale), direction, flipSign(p.shift, coins << 1));
            return owned ? flipSign(z, coins) : 0;
        } else {
            float z = __fmul_rn(__fmul_rn(radius, p.scale), direction);
            return owned && int(gates.next()) < p.threshold ? flipSign(z, coins) : 0;
        }
    }
};
