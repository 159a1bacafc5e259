package fit

import (
	"fmt"
	"math"
	"strings"
)

const (
	// spikeFactor times a channel's reach is 21σ for Gaussian data and 26σ for Laplace.
	spikeFactor     = 8
	maxListedSpikes = 1000
)

// spikes collects the rows in which a channel is far beyond nearly all of its values.
type spikes struct {
	profiles []profile
	count    int64
	rows     []int64
}

func (s *spikes) note(row []float64, number int64) bool {
	for j, x := range row {
		if p := &s.profiles[j]; p.reach > 0 && !p.ramp && math.Abs(x-p.median) > spikeFactor*p.reach {
			if s.count++; len(s.rows) < maxListedSpikes {
				s.rows = append(s.rows, number)
			}
			return true
		}
	}
	return false
}

func (s *spikes) warning(dropped bool) string {
	const shown = 10
	if s.count == 0 {
		return ""
	}
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(s.rows[:min(shown, len(s.rows))]), "[]"), " ", ", ")
	if s.count > shown {
		list += fmt.Sprintf(" and %d more", s.count-shown)
	}
	if dropped {
		return "left out of the fit for their huge spikes: data rows " + list
	}
	return "huge spikes in data rows " + list + " will rule the strongest components: --drop-spikes leaves them out of the fit"
}
