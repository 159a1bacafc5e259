// The kernel that a CUDA programmer would write first: a thread a replica, with v in registers.
#include <curand_kernel.h>

extern "C" __global__ void advance(float* vectors, int replicas, int steps, float early, float late, unsigned long long seed) {
  const int replica = blockIdx.x * blockDim.x + threadIdx.x;
  if (replica >= replicas) return;
  STATE state;
  // A seed for each replica spares XORWOW its slow skip ahead.
  curand_init((seed << 32 | replica) * 0x9E3779B97F4A7C15ull, 0, 0, &state);
  float v[DIM], z[DIM + 1];
#pragma unroll
  for (int k = 0; k < DIM; k++) v[k] = vectors[replica * DIM + k];
  for (int t = 0; t < steps; t++) {
    float s = 0, square = 0;
    unsigned coins = 0;
#pragma unroll
    for (int k = 0; k < DIM; k++) {
      if (k % 32 == 0) coins = curand(&state);
      if (k % 2 == 0) {
        const float2 pair = curand_normal2(&state);
        z[k] = pair.x, z[k + 1] = pair.y;
      }
      const bool heads = coins >> k % 32 & 1;
      z[k] = BERNOULLI ? (heads ? 1.41421356f * z[k] : 0) : 0.70710678f * z[k] + (heads ? 0.70710678f : -0.70710678f);
      s += v[k] * z[k];
    }
    const float gain = (t < steps / 2 ? early : late) * s * s * s;
#pragma unroll
    for (int k = 0; k < DIM; k++) v[k] += gain * z[k], square += v[k] * v[k];
    const float scale = rsqrtf(square);
#pragma unroll
    for (int k = 0; k < DIM; k++) v[k] *= scale;
  }
#pragma unroll
  for (int k = 0; k < DIM; k++) vectors[replica * DIM + k] = v[k];
}
