package cpu

// Every arm64 processor that Go runs on has NEON.
func supportedKernels() []*kernels { return []*kernels{neonKernels()} }
