package cpu

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/icagpu/icagpu/internal/ica"
	"github.com/icagpu/icagpu/internal/stream"
)

func sourceNamed(t testing.TB, name string) ica.Source {
	t.Helper()
	source, err := ica.ParseSource(name)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func everySource() []string {
	return []string{"gaussian-bernoulli", "gaussian-bernoulli:0.1", "gaussian-mixture", "gaussian-mixture:0.9", "rademacher", "uniform", "laplace"}
}

func constantProcess(source ica.Source, dim int, eta float64) *ica.Process {
	return ica.NewProcess(source, dim, 0, ica.StepSizes{Early: eta, Late: eta}, 1)
}

func started(p *ica.Process, first int64, count int, warmError float64) ica.Columns {
	c := ica.NewColumns(p.Dim, first, count)
	for j := range count {
		ica.Start(c.Column(j), make([]float64, p.Dim), p.Seed, first+int64(j), warmError)
	}
	return c
}

func advance(name string, p *ica.Process, threads int, c ica.Columns, from int64, stops ...int64) {
	backend, err := New(name, p, threads)
	if err == nil {
		err = backend.Advance(c, ica.Leg{From: from, Stops: stops})
	}
	if err != nil {
		panic(err)
	}
}

func canonical(c ica.Columns) []float32 {
	for j := range c.Count() {
		c.Column(j).Canonicalise()
	}
	return c.State
}

func TestVectorCodeEqualsTheDefinitionHoweverThePathIsCut(t *testing.T) {
	samplers := []stream.Sampler{{Kind: stream.Table}}
	for _, name := range everySource() {
		samplers = append(samplers, sourceNamed(t, name).Sampler)
	}
	rapid.Check(t, func(t *rapid.T) {
		eta := func(label string) float32 {
			return float32(math.Pow(10, float64(rapid.IntRange(-12, 6).Draw(t, label)))) * rapid.SampledFrom([]float32{-1, 1}).Draw(t, "sign")
		}
		from := rapid.Int64Range(0, ica.MaxSteps).Draw(t, "from")
		to := from + rapid.Int64Range(1, 1200).Draw(t, "steps")
		p := &ica.Process{
			Seed: rapid.Uint64().Draw(t, "seed"), Dim: rapid.IntRange(2, 70).Draw(t, "dim"),
			Sampler: rapid.SampledFrom(samplers).Draw(t, "sampler"),
			Switch:  rapid.Int64Range(from, to).Draw(t, "switch"), Early: eta("early"), Late: eta("late"),
		}
		if p.Sampler.Kind == stream.Table {
			p.Sampler.Rows = rapid.SliceOfN(rapid.Float32Range(-100, 100), 5*p.Dim, 5*p.Dim).Draw(t, "rows")
		}
		start := started(p, rapid.Int64Range(0, 1e15).Draw(t, "first"), rapid.IntRange(1, 40).Draw(t, "count"), 0)
		if rapid.Bool().Draw(t, "one is lost") {
			clear(start.Column(0))
		}
		want := start.Clone()
		advance(Portable, p, 1, want, from, to)
		cuts := rapid.SliceOfN(rapid.Int64Range(from, to), 2, 2).Draw(t, "cuts")
		slices.Sort(cuts)
		for _, name := range Available() {
			got, threads := start.Clone(), rapid.IntRange(1, 5).Draw(t, "threads")
			advance(name, p, threads, got, from, cuts[0], cuts[1])
			canonical(got)
			advance(name, p, threads, got, cuts[1], to)
			if !slices.Equal(canonical(got), canonical(want)) {
				t.Fatalf("%s differs from the definition", name)
			}
		}
	})
}

func BenchmarkAdvance(b *testing.B) {
	for _, name := range Available() {
		for _, source := range everySource() {
			for _, dim := range []int{7, 20, 64, 256, 1024} {
				b.Run(fmt.Sprintf("%s/%s/d=%d", name, source, dim), func(b *testing.B) {
					const count, steps = 64, 4096
					p := constantProcess(sourceNamed(b, source), dim, 3e-6)
					c := started(p, 0, count, 0)
					for b.Loop() {
						advance(name, p, 1, c, 0, steps)
					}
					b.ReportMetric(float64(b.N*count*steps*dim)/b.Elapsed().Seconds(), "draws/s")
				})
			}
		}
	}
}
