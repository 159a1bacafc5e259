package fit

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/icagpu/icagpu/cpu"
)

type law func(*rand.Rand) float64

func laplace(r *rand.Rand) float64  { return r.ExpFloat64() - r.ExpFloat64() }
func uniform(r *rand.Rand) float64  { return r.Float64() }
func coin(r *rand.Rand) float64     { return float64(r.IntN(2)) }
func gaussian(r *rand.Rand) float64 { return r.NormFloat64() }
func sparse(r *rand.Rand) float64   { return r.NormFloat64() * float64(r.IntN(5)/4) }

// mixture returns sources, and channels that are random sums of them with an offset.
func mixture(seed uint64, rows int, laws ...law) (sources, data *mat.Dense) {
	r := rand.New(rand.NewPCG(seed, 0))
	sources, mixing := mat.NewDense(rows, len(laws), nil), mat.NewDense(len(laws), len(laws), nil)
	sources.Apply(func(_, k int, _ float64) float64 { return laws[k](r) }, sources)
	mixing.Apply(func(int, int, float64) float64 { return r.NormFloat64() }, mixing)
	data = &mat.Dense{}
	data.Mul(sources, mixing)
	data.Apply(func(_, j int, x float64) float64 { return x + 10*float64(j) }, data)
	return sources, data
}

func withColumns(data *mat.Dense, makers ...func(i int, row []float64) float64) *mat.Dense {
	rows, channels := data.Dims()
	wider := data.Grow(0, len(makers)).(*mat.Dense)
	for i := range rows {
		for k, value := range makers {
			wider.Set(i, channels+k, value(i, data.RawRowView(i)))
		}
	}
	return wider
}

func mustRun(t *testing.T, data *mat.Dense, o Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), data, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func unmixed(r *Result, data *mat.Dense) *mat.Dense {
	found := mat.NewDense(data.RawMatrix().Rows, len(r.Components), nil)
	for i := range data.RawMatrix().Rows {
		r.Model.Unmix(found.RawRowView(i), data.RawRowView(i))
	}
	return found
}

// checkRecovery wants component k to be source order[k], with mean 0 and variance 1.
func checkRecovery(t *testing.T, r *Result, sources, data *mat.Dense, least float64, order ...int) {
	t.Helper()
	if len(r.Components) != len(order) {
		t.Fatalf("%d components, not %d: %q", len(r.Components), len(order), r.Warnings)
	}
	found := unmixed(r, data)
	for k, source := range order {
		s := mat.Col(nil, k, found)
		mean, variance := stat.PopMeanVariance(s, nil)
		if c := math.Abs(stat.Correlation(s, mat.Col(nil, source, sources), nil)); !(c >= least) || math.Abs(mean)+math.Abs(variance-1) > 1e-8 {
			t.Errorf("component %d: correlation %.5f with source %d, mean %g, variance %g", k, c, source, mean, variance)
		}
	}
}

func checkWarnings(t *testing.T, r *Result, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(r.Warnings, "\n"), want) {
			t.Errorf("no warning has %q: %q", want, r.Warnings)
		}
	}
	if len(r.Warnings) != len(wanted) {
		t.Errorf("warnings %q, want %q", r.Warnings, wanted)
	}
}

func TestSourcesOfMixedSignAndUnequalKurtosisSeparate(t *testing.T) {
	sources, data := mixture(1, 50_000, uniform, laplace, gaussian, coin, sparse)
	before := mat.DenseCopyOf(data)
	r := mustRun(t, data, Options{})
	checkRecovery(t, r, sources, data, 0.999, 4, 1, 3, 0, 2)
	checkWarnings(t, r)
	found := unmixed(r, data)
	for k, c := range r.Components {
		if want := stat.ExKurtosis(mat.Col(nil, k, found), nil); math.Abs(c.Kurtosis-want) > 0.01 || c.Gaussian != (k == 4) {
			t.Errorf("component %d: %+v, want kurtosis %g", k, c, want)
		}
		if k < 4 && (c.Found == 0 || c.Settled < 30 || *c.Spread > 0.1 || *c.Share != float64(c.Found)/32) || k == 4 && c.Share != nil {
			t.Errorf("component %d: %+v", k, c)
		}
		var likeness []float64
		for j := range 5 {
			likeness = append(likeness, stat.Correlation(mat.Col(nil, k, found), mat.Col(nil, j, data), nil))
		}
		if slices.Max(likeness) < -slices.Min(likeness) {
			t.Errorf("component %d has the wrong sign: %v", k, likeness)
		}
	}
	x := mat.Row(nil, 7, data)
	if r.Model.Remove(x, []int{0, 1, 2, 3, 4}); !mat.EqualApprox(mat.NewVecDense(5, x), mat.NewVecDense(5, r.Model.Mean), 1e-9) || !mat.Equal(data, before) {
		t.Errorf("without any component a row is %v, not the mean; or the data changed", x)
	}
}

func TestRestartsSettleAmongManyEqualSources(t *testing.T) {
	_, data := mixture(11, 40_000, slices.Repeat([]law{laplace}, 32)...)
	if c := mustRun(t, data, Options{Components: 1}).Components[0]; c.Found == 0 || *c.Spread > 0.1 || c.Kurtosis < 2.8 {
		t.Errorf("%+v, with spread %v", c, c.Spread)
	}
}

func TestEveryBackEndGivesTheSameFit(t *testing.T) {
	_, data := mixture(2, 2000, laplace, uniform, sparse)
	var first *Result
	for i, backend := range cpu.Available() {
		r := mustRun(t, data, Options{Backend: backend, Threads: 1 + i, Steps: 5001, Replicas: 7})
		if r.Backend = ""; first == nil {
			first = r
		} else if !reflect.DeepEqual(r, first) {
			t.Errorf("%s differs", backend)
		}
	}
}

func TestGaussianDataAreFlaggedEvenIfRowsDependOnEachOther(t *testing.T) {
	for _, memory := range []float64{0, 0.98} {
		missed, naive := 0, 0
		for seed := range uint64(20) {
			_, data := mixture(seed, 5000, gaussian, gaussian, gaussian, gaussian)
			for i := 1; i < 5000; i++ {
				for j := range 4 {
					data.Set(i, j, data.At(i, j)-10*float64(j)+memory*data.At(i-1, j))
				}
			}
			c := mustRun(t, data.Slice(500, 5000, 0, 4).(*mat.Dense), Options{Components: 1, Steps: 20_000}).Components[0]
			if !c.Gaussian {
				missed++
			}
			if c.Kurtosis/gaussianLimit(4500, 4, c.Kurtosis) > 1 {
				naive++
			}
		}
		if missed > 1 || memory > 0 && naive < 10 {
			t.Errorf("memory %g: %d of 20 passed for components, and %d would if rows counted as independent", memory, missed, naive)
		}
	}
}

func TestUntidyChannelsLowerTheRankAndAreNamed(t *testing.T) {
	sources, data := mixture(3, 20_000, laplace, uniform, sparse)
	data.Apply(func(_, j int, x float64) float64 { return math.Round(x*1000) * []float64{1e-12, 1, 1e9}[j] }, data)
	data = withColumns(data,
		func(int, []float64) float64 { return 0.1 },
		func(_ int, row []float64) float64 { return row[1] },
		func(_ int, row []float64) float64 { return math.Round((row[0]*1e12 + row[1]) / 7) },
		func(i int, _ []float64) float64 { return math.Round(float64(i)/0.256) / 1000 })
	r := mustRun(t, data, Options{Channels: strings.Fields("a b c flat copy sum time")})
	checkRecovery(t, r, sources, data, 0.999, 2, 0, 1)
	checkWarnings(t, r, `evenly spaced: "time"`, `constant, which lowers the rank: "flat"`, `rank is 3, not 5: up to rounding, some of "a", "b", "copy", "sum" repeat`)
}

func TestAFaintSourceIsNotMistakenForDependence(t *testing.T) {
	sources, _ := mixture(4, 20_000, laplace, uniform)
	data := &mat.Dense{}
	data.Mul(sources, mat.NewDense(2, 2, []float64{1, 1, 0, 1e-3}))
	checkRecovery(t, mustRun(t, data, Options{}), sources, data, 0.999, 0, 1)
}

func TestSpikesAreNamedAndCanBeLeftOut(t *testing.T) {
	_, data := mixture(5, 10_000, laplace, uniform, coin)
	data.Set(98, 1, 1e6)
	data.Set(5000, 2, -1e4)
	kept, dropped := mustRun(t, data, Options{Components: 1}), mustRun(t, data, Options{Components: 1, DropSpikes: true})
	checkWarnings(t, kept, "rows 99, 5001 will rule")
	if kept.Components[0].Kurtosis < 1000 || math.Abs(dropped.Components[0].Kurtosis-3) > 0.6 || dropped.RowsUsed != 9998 || !slices.Equal(dropped.SpikeRows, []int64{99, 5001}) {
		t.Errorf("with spikes %+v, without %+v", kept, dropped)
	}
}

func TestRefusals(t *testing.T) {
	_, data := mixture(6, 100, laplace, uniform)
	spoilt := mat.DenseCopyOf(data)
	spoilt.Set(4, 1, math.NaN())
	for want, c := range map[string]struct {
		data *mat.Dense
		Options
	}{
		"transposing": {mat.DenseCopyOf(data.T()), Options{}}, `row 5, channel "column 2"`: {spoilt, Options{}},
		"no channel varies": {mat.NewDense(9, 2, nil), Options{}}, "--components": {data, Options{Components: 3}},
		"rank, 2": {withColumns(data, func(_ int, row []float64) float64 { return row[0] }), Options{Components: 3}},
	} {
		if _, err := Run(t.Context(), c.data, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, data, Options{Steps: 1e12}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
