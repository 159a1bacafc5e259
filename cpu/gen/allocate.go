package main

import (
	"errors"
	"slices"
)

// allocate replaces virtual registers by the target's, in one linear scan. It never spills.
func (p *program) allocate() error {
	lastUse := p.lastUses()
	physical := map[int]int{}
	holder := slices.Repeat([]int{noRegister}, p.target.vectorRegisters())
	for at := range p.code {
		in := &p.code[at]
		sources := make([]int, len(in.src))
		for i, register := range in.src {
			sources[i] = physical[register]
		}
		if _, placed := physical[in.dst]; in.dst != noRegister && !placed {
			free := func(r int) bool { return holder[r] == noRegister || lastUse[holder[r]] <= at }
			candidates := slices.Clone(p.target.preferredDestinations(in.op, sources))
			// The rest come last, idle ones first, so that a source is overwritten only by choice.
			for _, wantSource := range []bool{false, true} {
				for r := range holder {
					if slices.Contains(sources, r) == wantSource {
						candidates = append(candidates, r)
					}
				}
			}
			choice := slices.IndexFunc(candidates, free)
			if choice < 0 {
				return errors.New("out of vector registers")
			}
			physical[in.dst], holder[candidates[choice]] = candidates[choice], in.dst
		}
		in.src, in.dst = sources, physical[in.dst]
	}
	return nil
}

// lastUses gives the last instruction that needs each virtual register. One that enters a loop
// alive is needed to the end of that loop.
func (p *program) lastUses() []int {
	first, last := slices.Repeat([]int{len(p.code)}, p.registers), make([]int, p.registers)
	for at, in := range p.code {
		for _, register := range append(slices.Clone(in.src), in.dst) {
			if register != noRegister {
				first[register], last[register] = min(first[register], at), at
			}
		}
	}
	for _, loop := range p.loops {
		for register := range last {
			if first[register] < loop[0] && last[register] >= loop[0] {
				last[register] = max(last[register], loop[1])
			}
		}
	}
	return last
}
