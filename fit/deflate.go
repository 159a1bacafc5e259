package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/icagpu/icagpu/internal/engine"
	"github.com/icagpu/icagpu/internal/ica"
	"github.com/icagpu/icagpu/internal/pace"
	"github.com/icagpu/icagpu/internal/stream"
)

// passesPerStage are one for each sign, and one to refine the best direction.
const passesPerStage = 3

// A deflation finds one component at a time, in the directions that the earlier ones leave.
type deflation struct {
	*preparation
	rows  *mat.Dense // in the coordinates that are left
	basis *mat.Dense // a column for each of those, in whitened coordinates

	found   []finding
	ends    []end // in whitened coordinates
	backend string

	process      *ica.Process
	engine       *engine.Engine
	started      int64   // replicas, so that each has draws of its own
	done, needed float64 // coordinates stepped
}

func newDeflation(p *preparation, whitened *mat.Dense) *deflation {
	d := &deflation{preparation: p, rows: whitened, basis: mat.NewDense(p.rank(), p.rank(), nil)}
	for k := range p.rank() {
		d.basis.Set(k, k, 1)
		if dim := p.rank() - k; k < p.Components && dim > 1 {
			d.needed += passesPerStage * float64(d.steps(dim)) * float64(dim)
		}
	}
	return d
}

func (d *deflation) dim() int { return d.rows.RawMatrix().Cols }

func (d *deflation) steps(dim int) int64 { return cmp.Or(d.Steps, max(200_000, 100*int64(dim*dim))) }

func (d *deflation) extract(ctx context.Context) error {
	for stage := range d.Components {
		f, u := finding{stage: stage}, []float64{1}
		if d.dim() > 1 {
			var err error
			if u, f.sign, err = d.search(ctx, stage); err != nil {
				return err
			}
			f.Replicas = d.Replicas
		}
		source := along(d.rows, u)
		// Whitening leaves a faint direction's variance a little off.
		deviation := math.Sqrt(floats.Dot(source, source) / float64(len(source)))
		floats.Scale(1/deviation, source)
		f.direction, f.Kurtosis = along(d.basis, u), kurtosis(source)
		f.unmixing, f.mixing = scaled(1/deviation, f.direction), scaled(deviation, f.direction)
		f.judge(float64(len(source))/persistence(source), d.dim())
		if d.found = append(d.found, f); d.dim() > 1 {
			d.rows, d.basis = without(d.rows, u), without(d.basis, u)
		}
	}
	return nil
}

// search returns the direction of the largest |kurtosis| that any replica finds.
func (d *deflation) search(ctx context.Context, stage int) (best []float64, sign float64, err error) {
	if err := d.open(); err != nil {
		return nil, 0, err
	}
	defer d.engine.Close()
	dim, kappa, strongest := d.dim(), guessKappa(d.rows, d.Seed), math.Inf(-1)
	for _, trying := range []float64{1, -1} {
		ends, err := d.pass(ctx, ica.UniformStarts(dim, d.started, d.Replicas, d.Seed), trying, ica.FirstFactor*float64(dim), kappa)
		if err != nil {
			return nil, 0, err
		}
		for _, members := range group(ends) {
			u := centre(members)
			if strength := trying * kurtosis(along(d.rows, u)); strength > strongest {
				best, sign, strongest = u, trying, strength
			}
		}
		for _, e := range ends {
			d.ends = append(d.ends, end{direction: along(d.basis, e.direction), sign: trying, stage: stage})
		}
	}
	if best == nil {
		return nil, 0, fmt.Errorf("every replica was lost in the search for component %d: raise --steps", stage+1)
	}
	best, err = d.refine(ctx, best, sign, strongest)
	return best, sign, err
}

// refine starts all replicas at u, with the step size of its own kurtosis, and averages them. Few
// may have found it, and the search's step size was only a guess.
func (d *deflation) refine(ctx context.Context, u []float64, sign, strength float64) ([]float64, error) {
	starts := ica.NewColumns(len(u), d.started, d.Replicas)
	for j := range d.Replicas {
		starts.Column(j).Write(u)
	}
	ends, err := d.pass(ctx, starts, sign, ica.SecondFactor, max(strength, leastKappa))
	if err != nil || len(ends) == 0 {
		return u, err
	}
	if refined := centre(ends); sign*kurtosis(along(d.rows, refined)) > strength {
		return refined, nil
	}
	return u, nil
}

func (d *deflation) open() (err error) {
	table := make([]float32, 0, d.rows.RawMatrix().Rows*d.dim())
	for i := range d.rows.RawMatrix().Rows {
		for _, x := range d.rows.RawRowView(i) {
			table = append(table, float32(x))
		}
	}
	d.process = &ica.Process{Seed: d.Seed, Dim: d.dim(), Sampler: stream.Sampler{Kind: stream.Table, Rows: table}, Early: 1e-3, Late: 1e-3}
	if d.engine, err = engine.Open(d.choice(), d.process); err != nil {
		return err
	}
	d.backend = d.engine.Name
	d.warn(d.engine.Fallback)
	return nil
}

// pass steps replicas through the two-phase schedule, and returns those that were not lost.
func (d *deflation) pass(ctx context.Context, c ica.Columns, sign, firstFactor, kappa float64) (ends []end, err error) {
	steps := d.steps(c.Dim)
	unit := sign / (kappa * float64(steps))
	d.process.Switch, d.process.Early, d.process.Late = steps/2, float32(firstFactor*unit), float32(ica.SecondFactor*unit)
	d.started += int64(c.Count())
	pacer := pace.Pacer{Target: 250 * time.Millisecond}
	for from := int64(0); from < steps; {
		began, to := time.Now(), pacer.End(c.Count(), from, steps)
		if err := cmp.Or(d.engine.Advance(c, ica.Leg{From: from, Stops: []int64{to}}), ctx.Err()); err != nil {
			return nil, err
		}
		pacer.Took(to-from, time.Since(began))
		if d.done += float64(to-from) * float64(c.Dim); d.Progress != nil {
			d.Progress(min(1, d.done/d.needed))
		}
		from = to
	}
	for j := range c.Count() {
		if u := c.Column(j).Read(make([]float64, c.Dim)); ica.Nearest(u) != ica.NoComponent {
			ica.Normalise(u)
			ends = append(ends, end{direction: u, sign: sign})
		}
	}
	return ends, nil
}

// without reflects the rows, in place, so that u becomes their last coordinate, and drops that.
func without(rows *mat.Dense, u []float64) *mat.Dense {
	count, dim := rows.Dims()
	mirror := slices.Clone(u)
	mirror[dim-1] += math.Copysign(1, u[dim-1])
	ica.Normalise(mirror)
	for i := range count {
		row := rows.RawRowView(i)
		floats.AddScaled(row, -2*floats.Dot(row, mirror), mirror)
	}
	return rows.Slice(0, count, 0, dim-1).(*mat.Dense)
}
