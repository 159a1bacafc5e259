package study

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/icagpu/icagpu/runner"
)

func sweep(t *testing.T, g Grid, o runner.Options) *SweepResult {
	t.Helper()
	r, err := Sweep(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestPowerFitsCoverTheTruthAndNoticeCurvature(t *testing.T) {
	const trials = 1000
	random := rand.New(rand.NewPCG(1, 1))
	simulate := func(curvature float64) (covered, rejected int) {
		for range trials {
			var points []point
			for i, x := range []float64{2, 5, 9, 30, 70} {
				relative := 0.002 * float64(1+i*i)
				y := 3 * math.Pow(x, 0.5+curvature*math.Log(x)) * math.Exp(relative*random.NormFloat64())
				points = append(points, point{x, y, relative * y})
			}
			law, _ := fitPower(points, 0.95)
			if law.Exponent.Lower < 0.5 && law.Exponent.Upper > 0.5 {
				covered++
			}
			if law.PValue < 0.05 {
				rejected++
			}
		}
		return covered, rejected
	}
	if covered, rejected := simulate(0); covered < 940 || covered > 985 || rejected < 30 || rejected > 70 {
		t.Errorf("a true power: %d covered and %d rejected of %d", covered, rejected, trials)
	}
	if _, rejected := simulate(0.03); rejected < 990 {
		t.Errorf("a curve: only %d rejected of %d", rejected, trials)
	}
}

func TestSweepFindsTheExponentsOfTheStationaryLaw(t *testing.T) {
	base := runner.Experiment{Replicas: 400, Seed: 1, Init: "warm", Dim: 6, Steps: 50_000}
	for relation, c := range map[Relation]struct {
		grid Grid
		want runner.Number
	}{
		{RMS, Steps}:  {Grid{Experiment: base, StepCounts: []int64{20, 1e4, 3e4, 1e5}}, -0.5},
		{RMS, Dim}:    {Grid{Experiment: base, Dims: []int{3, 8, 20}}, 0.5},
		{RMS, Source}: {Grid{Experiment: base, Sources: []string{"gaussian-bernoulli:0.3", "gaussian-mixture:0.8", "gaussian-mixture:0.95"}}, -1},
	} {
		fit := sweep(t, c.grid, runner.Options{}).Fits[0]
		// Three points, since the cell with T = 20 is not warm.
		if fit.Relation != relation || fit.Points != 3 || math.Abs(float64(fit.Exponent.Estimate-c.want)) > 0.04 {
			t.Errorf("%v: got %+v, want the exponent %g", relation, fit, c.want)
		}
	}
}

func TestACellDependsOnlyOnItsOwnSettingsAndCanBeRunAlone(t *testing.T) {
	base := runner.Experiment{Replicas: 20, Seed: 7}
	large := sweep(t, Grid{Experiment: base, Dims: []int{9, 3, 5}, StepCounts: []int64{100, 300}, FirstFactors: []float64{2, 8}}, runner.Options{}).Cells
	small := sweep(t, Grid{Experiment: base, Dims: []int{9}, StepCounts: []int64{300}}, runner.Options{}).Cells[0]
	alone, err := runner.Run(t.Context(), runner.Experiment{Dim: 9, Steps: 300, Replicas: 20, Seed: small.Setting.Seed}, runner.Options{})
	if err != nil || alone.Digest != small.Digest || large[len(large)-1].Digest != small.Digest {
		t.Errorf("the digests differ, or %v", err)
	}
	seeds := map[uint64]bool{}
	for _, c := range large {
		seeds[c.Setting.Seed] = true
	}
	// The seed is a released promise, like the stream.
	if len(seeds) != 12 || small.Setting.Seed != 134127828457147 {
		t.Errorf("%d different seeds, and the last is %d", len(seeds), small.Setting.Seed)
	}
}

func TestTheWholeGridIsCheckedBeforeAnyWork(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	_, err := Sweep(t.Context(), Grid{Experiment: runner.Experiment{Replicas: 1, Steps: 10}, Dims: []int{2, 2000}}, runner.Options{Out: dir})
	if _, absent := os.Stat(dir); !errors.Is(err, runner.ErrInvalid) || absent == nil {
		t.Errorf("got %v, and the folder's absence is %v", err, absent)
	}
}

func budget(t *testing.T, change func(*Question)) *BudgetResult {
	t.Helper()
	q := Question{Dims: []int{8}, Epsilon: 0.01, At: "end", Seed: 1, MaxSteps: 1e6}
	change(&q)
	r, err := Budget(t.Context(), q, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The figures to expect are from an independent float64 trial.
func TestBudgetFindsTheKnownFigures(t *testing.T) {
	if testing.Short() {
		t.Skip("a few seconds")
	}
	r := budget(t, func(q *Question) { q.Dims = []int{16, 8} })
	for i, want := range []int64{2800, 11_000} {
		if a := r.Answers[i]; a.Status != Bracketed || *a.Lower > want || *a.Upper < want || math.Abs(float64(a.Steps)/float64(want)-1) > 0.1 {
			t.Errorf("d = %d: %s, T = %g; want %d", a.Dim, a.Status, a.Steps, want)
		}
	}
	if math.Abs(float64(r.Fit.Exponent.Estimate)-2) > 0.2 || len(r.Slopes) != 1 {
		t.Errorf("fit %+v, slopes %+v", r.Fit, r.Slopes)
	}
	if a := budget(t, func(q *Question) { q.Dims, q.FirstFactor = []int{16}, 2 }).Answers[0]; a.Status != Bracketed || *a.Upper >= *r.Answers[1].Lower {
		t.Errorf("a gentler first phase: %s, T = %g", a.Status, a.Steps)
	}
}

func TestBudgetAtHalfCountsWhatAWholeRunDoes(t *testing.T) {
	a := budget(t, func(q *Question) { q.Dims, q.At, q.Epsilon = []int{4}, "half", 0.05 }).Answers[0]
	seeds := map[uint64]bool{}
	for _, trial := range a.Trials {
		whole, err := runner.Run(t.Context(), runner.Experiment{Dim: 4, Steps: trial.Steps, Replicas: trial.Replicas, Seed: trial.Seed}, runner.Options{})
		if err != nil || whole.WarmAtHalf != trial.Successes || seeds[trial.Seed] {
			t.Fatalf("%+v: %v, or other counts, or a seed used twice", trial, err)
		}
		seeds[trial.Seed] = true
	}
	if a.Status != Bracketed {
		t.Error(a.Status)
	}
}

func TestBudgetClaimsNothingThatItDidNotShow(t *testing.T) {
	if a := budget(t, func(q *Question) { q.MaxSteps = 501 }).Answers[0]; a.Status != Capped || a.Upper != nil || a.Trials[len(a.Trials)-1].Steps != 501 {
		t.Errorf("under a low cap: %+v", a)
	}
	if a := budget(t, func(q *Question) { q.Tolerance = 100 }).Answers[0]; a.Status != Unresolved || a.Lower != nil {
		t.Errorf("where every T succeeds: %+v", a)
	}
}

func TestVerdicts(t *testing.T) {
	for want, c := range map[string]Claim{
		"agrees": {Expected: 2}, "differs": {Expected: 0}, "holds": {Expected: 0, AtLeast: true},
		"undecided": {Expected: 2, AtLeast: true}, "fails": {Expected: 4, AtLeast: true},
	} {
		var r Reproduction
		c.Measured = interval(2, 1, 3)
		if r.add(c); r.Claims[0].Verdict != want {
			t.Errorf("%+v: want %s", r.Claims[0], want)
		}
	}
}

func TestRescaledTimesFollowThePaper(t *testing.T) {
	r, err := Theory(runner.Experiment{Dim: 20, Steps: 1e6, Schedule: "second-phase"}, 2, 0)
	if err != nil {
		t.Fatal(err)
	}
	const eta = 3e-6
	numerator, phase := 2*math.Log(3/(20736*eta)), r.Schedules[0].Phases[0]
	if float64(phase.WarmTime) != math.Ceil(numerator/-math.Log(1-eta)) || float64(phase.UniformTime) != math.Ceil(numerator/-math.Log1p(-eta*3/40)) {
		t.Errorf("%+v", phase)
	}
}
