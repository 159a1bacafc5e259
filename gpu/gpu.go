// Package gpu steps replicas on an NVIDIA GPU, through gorgonia.org/cu, when it is built with the
// tag cuda. It is not API: use runner or fit.
package gpu

import (
	"errors"
	"fmt"
)

// ErrNotBuilt is what Devices returns in a build without CUDA, on a machine that has no driver either.
var ErrNotBuilt = errors.New("this build has no CUDA")

// A Device is one GPU, numbered as CUDA_VISIBLE_DEVICES leaves them.
type Device struct {
	Index           int
	Name            string
	Multiprocessors int
	MemoryBytes     int64
}

func (d Device) String() string { return fmt.Sprintf("GPU %d (%s)", d.Index, d.Name) }
