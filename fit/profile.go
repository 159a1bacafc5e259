package fit

import (
	"cmp"
	"math"
	"slices"
)

// A profile describes one channel by figures that a few spikes do not move.
type profile struct {
	median float64
	reach  float64 // from the median, of 99% of the values
	// quantum is the spacing of the larger values, which bounds how coarsely they were rounded.
	quantum float64
	ramp    bool // evenly spaced, as a time or an index is
	sorted  bool // monotone
	label   bool // only a few whole numbers
}

// profileOf reorders the values.
func profileOf(values []float64) profile {
	const sampleSize, fewLevels, convincingRun = 100_000, 5, 20
	var p profile
	if n := len(values); n >= convincingRun && values[0] != values[n-1] {
		p.sorted = slices.IsSorted(values) || slices.IsSortedFunc(values, func(a, b float64) int { return cmp.Compare(b, a) })
		p.ramp = p.sorted && isRamp(values)
	}
	if n := len(values); n > sampleSize {
		for i := range sampleSize {
			values[i] = values[i*n/sampleSize]
		}
		values = values[:sampleSize]
	}
	slices.Sort(values)
	p.median = values[len(values)/2]
	levels := slices.Compact(slices.Clone(values))
	p.label = len(levels) > 1 && len(levels) <= fewLevels && len(values) >= convincingRun*fewLevels &&
		!slices.ContainsFunc(levels, func(x float64) bool { return x != math.Round(x) })
	p.quantum = quantum(levels)
	for i, x := range values {
		values[i] = math.Abs(x - p.median)
	}
	slices.Sort(values)
	p.reach = values[max(len(values)/2, len(values)-1-max(3, len(values)/100))]
	return p
}

// isRamp allows for times that were rounded, or that jitter a little.
func isRamp(values []float64) bool {
	span := values[len(values)-1] - values[0]
	step := span / float64(len(values)-1)
	for i, x := range values {
		if math.Abs(x-values[0]-float64(i)*step) > max(math.Abs(step), 1e-3*math.Abs(span)) {
			return false
		}
	}
	return true
}

// quantum looks at the larger half of the levels alone, since rounding to significant digits
// leaves finer steps near zero.
func quantum(levels []float64) float64 {
	sizes := make([]float64, len(levels))
	for i, x := range levels {
		sizes[i] = math.Abs(x)
	}
	slices.Sort(sizes)
	least := 0.0
	for i := 1; i < len(levels); i++ {
		if gap := levels[i] - levels[i-1]; math.Abs(levels[i]) >= sizes[len(sizes)/2] && (least == 0 || gap < least) {
			least = gap
		}
	}
	return least
}
