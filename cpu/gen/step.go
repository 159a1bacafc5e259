package main

import (
	"math"

	"github.com/icagpu/icagpu/internal/stream"
)

// A stepper writes the twins of cpu.step and cpu.fold.
type stepper struct {
	*program
	state, stateEnd, draws pointer
	cell, draw             pointer // cursors into the state and the draws
}

func (p *program) fold() {
	s := stepper{program: p, state: p.argument("state", "*float32")}
	s.measureState(p.argument("dim", "int"))
	s.draws = s.state
	s.foldEach(func(_ int, _, folded vector) vector { return folded })
}

func (p *program) step() {
	s := stepper{program: p, state: p.argument("state", "*float32"), draws: p.argument("draws", "*float32")}
	pairBytes, steps, hop := p.argument("dim", "int"), p.argument("steps", "int"), p.argument("hop", "int")
	eta := p.argument("eta", "*float32")
	s.measureState(pairBytes)
	done, rescaled := p.newPointer(), p.newPointer() // steps done, and steps that may not rescale again
	p.text(p.target.zero(rescaled))
	p.text(p.target.zero(done))
	p.while(done, steps, func() {
		measure, update := p.newLabel(), p.newLabel()
		p.text(measure + ":")
		dot, norm := s.sums()
		p.text(p.target.jumpIf(done, rescaled, true, update))
		outside := s.outOfRange(norm)
		p.ifAny(p.or(outside[:1], outside[1:]), func() {
			s.rescale(outside, norm)
			// Lanes in range get the same sums again.
			p.offset(rescaled, done, 1)
			p.text(p.target.jumpIf(done, rescaled, true, measure))
		})
		p.text(update + ":")
		gain := p.mul(p.mul(p.mul(dot, dot), dot), p.div(p.broadcast(eta, 0), norm))
		s.eachCell(0, 1, func() {
			p.store(p.mulAdd(gain, p.load(s.draw, p.rows(0)...), p.load(s.cell, p.rows(1)...)), s.cell, p.rows(1)...)
		})
		// Hops alternate between the other row of a cell and the first row of the next pair.
		p.sum(s.draws, s.draws, hop)
		p.text(p.target.subtractFrom(hop, pairBytes))
		p.offset(done, done, 1)
	})
}

// measureState turns dim into the state's size in bytes, and sets up the cursors.
func (s *stepper) measureState(dim pointer) {
	s.stateEnd, s.cell, s.draw = s.newPointer(), s.newPointer(), s.newPointer()
	s.cellsToBytes(dim)
	s.sum(s.stateEnd, s.state, dim)
}

func (s *stepper) eachCell(first, stride int, body func()) {
	s.offset(s.cell, s.state, first*s.cellBytes())
	s.offset(s.draw, s.draws, first*s.cellBytes())
	s.while(s.cell, s.stateEnd, func() {
		body()
		s.offset(s.cell, s.cell, stride*s.cellBytes())
		s.offset(s.draw, s.draw, stride*s.cellBytes())
	})
}

// sums is the twin of cpu.sums.
func (s *stepper) sums() (dot, norm vector) {
	low := s.add(s.partialSums(0), s.partialSums(1))
	high := s.add(s.partialSums(2), s.partialSums(3))
	total := s.add(low, high)
	return total[:2], total[2:]
}

// partialSums returns one substream's share: two registers of w·z, then two of |w|².
func (s *stepper) partialSums(q int) vector {
	var sums vector
	for range 4 {
		sums = append(sums, s.bits(0)...)
	}
	s.eachCell(q, stream.Substreams, func() {
		for i, offset := range s.rows(0) {
			dot, norm := sums[i:i+1], sums[2+i:3+i]
			w := s.add(s.load(s.cell, offset), s.load(s.cell, s.rowBytes()+offset))
			s.assign(dot, s.mulAdd(w, s.load(s.draw, offset), dot))
			s.assign(norm, s.mulAdd(w, w, norm))
		}
	})
	return sums
}

// outOfRange makes an unsigned comparison from a signed one, by moving the range to the bottom.
func (s *stepper) outOfRange(norm vector) vector {
	moved := s.addInt(norm, s.bits(stream.SignBit-stream.NormLowBits))
	return s.greaterInt(moved, s.bits(math.MaxInt32+stream.NormHighBits-stream.NormLowBits))
}

func (s *stepper) rescale(outside, norm vector) {
	halfExponent := s.shiftRightSigned(s.subInt(norm, s.bits(stream.OneBits)), 24)
	scale := s.subInt(s.bits(stream.OneBits), s.shiftLeft(halfExponent, 23))
	s.foldEach(func(i int, old, folded vector) vector {
		return s.choose(outside[i:i+1], s.mul(folded, scale[i:i+1]), old)
	})
}

// foldEach folds the i-th register of every cell, and stores what keep makes of base and of delta.
func (s *stepper) foldEach(keep func(i int, old, folded vector) vector) {
	s.eachCell(0, 1, func() {
		for i, offset := range s.rows(0) {
			base, delta := s.load(s.cell, offset), s.load(s.cell, s.rowBytes()+offset)
			w := s.add(base, delta)
			s.store(keep(i, delta, s.sub(delta, s.sub(w, base))), s.cell, s.rowBytes()+offset)
			s.store(keep(i, base, w), s.cell, offset)
		}
	})
}
