package cpu

import processor "golang.org/x/sys/cpu"

func supportedKernels() []*kernels {
	var supported []*kernels
	if processor.X86.HasAVX512F && processor.X86.HasAVX512DQ {
		supported = append(supported, avx512Kernels())
	}
	if processor.X86.HasAVX2 && processor.X86.HasFMA {
		supported = append(supported, avx2Kernels())
	}
	return supported
}
