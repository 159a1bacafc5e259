// The fused kernel: it draws its own samples and takes every replica through steps [from, to).
#include "sampler.cuh"
#include "step.cuh"

// cu.Launch passes 8 bytes an argument, so floats arrive as their bits in a u64.
#define ARGUMENTS                                                                                 \
    float *state, const float *rows, u64 rowCount, u64 count, u64 dim, u64 firstReplica, u64 seed, \
        u64 from, u64 to, u64 etaBits, u64 scaleBits, u64 shiftBits, u64 threshold
#define FORWARDED \
    state, rows, rowCount, count, dim, firstReplica, seed, from, to, etaBits, scaleBits, shiftBits, threshold

template <Kind kind, class S>
DEVICE void advance(ARGUMENTS) {
    u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread / 32 * 32 / Substreams >= count) return;
    // Spare threads of the last warp must take part in its shuffles, so they repeat a replica.
    bool spare = thread / Substreams >= count;
    u64 index = spare ? count - 1 : thread / Substreams;
    int substream = thread % Substreams;
    S slots{int(u32(dim - substream + Substreams - 1) / Substreams)};

    float *stored = state + 2 * (index * dim + substream);
    Column<S> column;
    slots.each([&](int i) {
        column.base[i] = slots.owns(i) ? stored[2 * Substreams * i] : 0;
        column.delta[i] = slots.owns(i) ? stored[2 * Substreams * i + 1] : 0;
    });

    float eta = __uint_as_float(u32(etaBits));
    Sampler<kind> sampler{
        {__uint_as_float(u32(scaleBits)), __uint_as_float(u32(shiftBits)), int(threshold), rows, u32(rowCount), int(dim)},
        substream, {}, {}};
    // Steps are counted from the current block's start, in 32 bits, which the host's launches fit.
    u32 block = u32(from / BlockSteps);
    for (int first = from % BlockSteps, left = first + int(to - from); left > 0; first = 0, left -= BlockSteps) {
        int last = left < int(BlockSteps) ? left : BlockSteps;
        sampler.open(seed, firstReplica + index, block++, first / 2, slots.owned);
#pragma unroll 1
        for (int t = first & ~1; t < last; t += 2) {
            float even[S::size], odd[S::size];
            sampler.draw(slots, even, odd);
            if (t >= first) column.step(slots, even, eta);
            if (t + 1 == last) break;
            column.step(slots, odd, eta);
            if ((t + 2) % FoldPeriod == 0) column.fold(slots);
        }
    }

    if (spare) return;
    slots.each([&](int i) {
        if (slots.owns(i)) stored[2 * Substreams * i] = column.base[i], stored[2 * Substreams * i + 1] = column.delta[i];
    });
}

#define KERNEL(kind, certain, size)                                                              \
    extern "C" __global__ void __launch_bounds__(BlockThreads, 1) advance##kind##size(ARGUMENTS) { \
        advance<kind, Slots<certain, size>>(FORWARDED);                                          \
    }

// nvcc makes one module a sampler, with -DKIND=Name.
#ifdef KIND
EACH_SHAPE(KERNEL, KIND)
#else
EACH_KERNEL(KERNEL)
#endif
