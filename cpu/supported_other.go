//go:build !amd64 && !arm64

package cpu

func supportedKernels() []*kernels { return nil }
