// CUDA's intrinsics for the host. A warp is 32 fibres that take turns from one exchange to the next.
#pragma once
#include <ucontext.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

[[noreturn]] inline void violation(const char *what) {
    std::fprintf(stderr, "stand-in driver: %s\n", what);
    std::abort();
}

struct Index {
    unsigned x;
};
static thread_local Index blockIdx, blockDim, threadIdx;

class Warp {
  public:
    void run(unsigned firstThread, std::function<void()> kernel) {
        body = kernel, current = this;
        for (int i = 0; i < Lanes; i++) {
            getcontext(&fibres[i]);
            fibres[i].uc_stack = {&stacks[i * StackBytes], 0, StackBytes};
            fibres[i].uc_link = &scheduler;
            makecontext(&fibres[i], [] { current->body(), current->finished++; }, 0);
        }
        for (finished = 0; finished == 0;) {
            for (lane = 0; lane < Lanes; lane++) {
                threadIdx.x = firstThread + lane;
                swapcontext(&scheduler, &fibres[lane]);
            }
            for (int site : sites)
                if (finished == 0 && site != sites[0]) violation("the threads of a warp wait at different exchanges");
            std::memcpy(received, offered, sizeof offered);
        }
        if (finished != Lanes) violation("a thread left while its warp waits for it");
    }

    // exchange offers a value, and returns what all the lanes offered.
    const unsigned *exchange(unsigned mask, unsigned value, int site) {
        if (mask != 0xFFFFFFFF) violation("only whole-warp exchanges are modelled");
        offered[lane] = value, sites[lane] = site;
        swapcontext(&fibres[lane], &scheduler);
        return received;
    }

    static inline thread_local Warp *current;
    static constexpr int Lanes = 32;
    int lane;

  private:
    static constexpr size_t StackBytes = 64 << 10;
    std::vector<char> stacks = std::vector<char>(Lanes * StackBytes);
    std::function<void()> body;
    ucontext_t scheduler, fibres[Lanes];
    unsigned offered[Lanes], received[Lanes];
    int sites[Lanes], finished;
};

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(...)

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline float __int2float_rn(int x) { return float(x); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fmaf_rn(float a, float b, float c) { return std::fmaf(a, b, c); }
inline float __fsqrt_rn(float x) { return std::sqrt(x); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, int bits) { return high << bits | low >> (32 - bits); }

inline float __shfl_xor_sync(unsigned mask, float value, int distance) {
    const unsigned *values = Warp::current->exchange(mask, __float_as_uint(value), distance);
    return __uint_as_float(values[Warp::current->lane ^ distance]);
}

inline bool __any_sync(unsigned mask, bool vote) {
    const unsigned *votes = Warp::current->exchange(mask, vote, 0);
    for (int i = 0; i < Warp::Lanes; i++)
        if (votes[i]) return true;
    return false;
}
