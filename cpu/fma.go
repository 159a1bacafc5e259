package cpu

import "math"

// fma returns a·b + c rounded once to float32. math.FMA, narrowed, would round twice.
func fma(a, b, c float32) float32 {
	product := float64(float64(a) * float64(b)) // exact
	sum := product + float64(c)
	// Narrowing can only go wrong from a sum that sits on a tie, and every tie, subnormal ones
	// too, has its low 28 bits clear.
	if math.Float64bits(sum)<<36 == 0 {
		sum = roundToOdd(product, float64(c), sum)
	}
	return float32(sum)
}

// roundToOdd moves sum, the even rounding of x + y, one ulp toward x + y if it is inexact.
func roundToOdd(x, y, sum float64) float64 {
	fromY := sum - x
	switch lost := (x - (sum - fromY)) + (y - fromY); {
	case lost > 0:
		return math.Nextafter(sum, math.Inf(1))
	case lost < 0:
		return math.Nextafter(sum, math.Inf(-1))
	}
	return sum
}
