package ica

import (
	"math"

	"github.com/icagpu/icagpu/internal/stream"
)

// A Process is all that a back end needs to step a replica by (2.8).
type Process struct {
	Seed    uint64
	Dim     int
	Sampler stream.Sampler
	// Steps before Switch use Early and the rest Late. Both carry the sign of μ₄ − 3.
	Switch      int64
	Early, Late float32
}

// Phase returns the signed size of a step, counted from 0, and the first step that has another.
func (p *Process) Phase(step int64) (eta float32, end int64) {
	if step < p.Switch {
		return p.Early, p.Switch
	}
	return p.Late, math.MaxInt64
}

// A Leg is a stretch of the path, from the state after From steps to the last of Stops.
type Leg struct {
	From  int64
	Stops []int64 // ascending, and not before From
	// Observe, if set, sees every column once at each stop, in the order of the stops. It is
	// called from several goroutines, each time with some of the columns, which it must not keep.
	Observe func(stop int, c Columns)
}

// End returns the last stop.
func (l Leg) End() int64 { return l.Stops[len(l.Stops)-1] }

// A Backend advances the replicas of one process. All back ends give the same bits.
type Backend interface {
	// Capacity returns how many columns keep it busy, yet cross one block of steps in a fraction
	// of a second. Advance takes any number.
	Capacity() int
	// Advance moves the columns along the leg. After an error they hold nothing of use.
	Advance(c Columns, leg Leg) error
	Close() error
}
