//go:build cuda

package gpu_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/icagpu/icagpu/gpu"
	"github.com/icagpu/icagpu/internal/engine"
	"github.com/icagpu/icagpu/internal/verify"
	"github.com/icagpu/icagpu/runner"
)

// These tests run on whichever driver is found: a real one, or the stand-in.
func needGPU(t *testing.T) {
	if _, err := gpu.Devices(); err != nil {
		t.Skip(err)
	}
}

func TestKnownAnswers(t *testing.T) {
	needGPU(t)
	cases, err := verify.Cases()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if err := c.Check(t.Context(), engine.Choice{Backend: engine.CUDA}); err != nil {
			t.Error(err)
		}
	}
}

func TestCUDAEqualsTheCPU(t *testing.T) {
	needGPU(t)
	rapid.Check(t, func(rt *rapid.T) {
		e := runner.Experiment{
			Source: rapid.SampledFrom([]string{"gaussian-bernoulli", "gaussian-bernoulli:0.3", "gaussian-mixture", "rademacher", "uniform", "laplace"}).Draw(rt, "source"),
			Dim:    rapid.IntRange(2, 90).Draw(rt, "dim"), Steps: rapid.Int64Range(1, 1100).Draw(rt, "steps"),
			Replicas: rapid.Int64Range(1, 35).Draw(rt, "replicas"), Seed: rapid.Uint64().Draw(rt, "seed"),
			Eta: rapid.SampledFrom([]float64{0, 1e-12, 0.25, 1e6}).Draw(rt, "eta"),
		}
		sameAsCPU(t, e, runner.Options{Records: rapid.IntRange(1, 20).Draw(rt, "records")})
	})
}

func sameAsCPU(t *testing.T, e runner.Experiment, o runner.Options) {
	t.Helper()
	want, err := runner.Run(t.Context(), e, runner.Options{Backend: engine.CPU, Records: o.Records})
	if err != nil {
		t.Fatal(err)
	}
	got, err := runner.Run(t.Context(), e, o)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(got.Backend, engine.CUDA) || got.Digest != want.Digest || got.WarmAtHalf != want.WarmAtHalf || !reflect.DeepEqual(got.Trajectory, want.Trajectory) {
		t.Fatalf("%+v: %s gives %s, the CPU %s", e, got.Backend, got.Digest, want.Digest)
	}
}
