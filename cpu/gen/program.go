package main

import (
	"fmt"
	"math"
	"slices"
)

// An op is one lane-wise operation of the vector interface.
type op int

const (
	opText op = iota // scalar code or a label, already in the target's syntax
	opLoad
	opStore
	opBroadcast
	opConstant
	opZero
	opAddInt
	opSubInt
	opAnd
	opOr
	opXor
	opXor3   // a ^ b ^ c
	opAndOr  // a & b | c
	opAndXor // a & b ^ c
	opShiftLeft
	opShiftRightSigned
	opRotateLeft
	opGreaterInt // all ones where a > b as signed integers
	opSelect     // b where the mask a is set, else c
	opToFloat
	opAdd
	opSub
	opMul
	opDiv
	opSqrt
	opMulAdd     // c + a·b, rounded once
	opJumpIfNone // to the label in text, if the mask has no lane set
)

const noRegister = -1

// An instruction names virtual registers until allocate replaces them.
type instruction struct {
	op        op
	dst       int
	src       []int
	pointer   pointer
	immediate int
	text      string
	inMemory  bool // the second source is at pointer + immediate, not in a register
}

// A vector is one or more registers that go through the same operations, interleaved, so that the
// processor always has independent work. A one-register vector combines with any width.
type vector []int

// A pointer is a scalar register, as an index into the target's list.
type pointer int

// A program is one function under construction.
type program struct {
	target    target
	constants *[]uint32 // shared by the functions of a file
	arguments []argument
	code      []instruction
	loops     [][2]int // first and last instruction, inner loops first
	registers int
	pointers  int
	labels    int
}

type argument struct{ name, goType string }

func (p *program) emit(o op, immediate int, operands ...vector) vector {
	width := 1
	for _, v := range operands {
		width = max(width, len(v))
	}
	result := make(vector, width)
	for i := range result {
		in := instruction{op: o, dst: p.registers, immediate: immediate}
		for _, v := range operands {
			in.src = append(in.src, v[i%len(v)])
		}
		result[i] = p.registers
		p.registers++
		p.code = append(p.code, in)
	}
	return result
}

func (p *program) addInt(a, b vector) vector     { return p.emit(opAddInt, 0, a, b) }
func (p *program) subInt(a, b vector) vector     { return p.emit(opSubInt, 0, a, b) }
func (p *program) and(a, b vector) vector        { return p.emit(opAnd, 0, a, b) }
func (p *program) or(a, b vector) vector         { return p.emit(opOr, 0, a, b) }
func (p *program) xor(a, b vector) vector        { return p.emit(opXor, 0, a, b) }
func (p *program) greaterInt(a, b vector) vector { return p.emit(opGreaterInt, 0, a, b) }
func (p *program) choose(m, a, b vector) vector  { return p.emit(opSelect, 0, m, a, b) }
func (p *program) toFloat(a vector) vector       { return p.emit(opToFloat, 0, a) }
func (p *program) add(a, b vector) vector        { return p.emit(opAdd, 0, a, b) }
func (p *program) sub(a, b vector) vector        { return p.emit(opSub, 0, a, b) }
func (p *program) mul(a, b vector) vector        { return p.emit(opMul, 0, a, b) }
func (p *program) div(a, b vector) vector        { return p.emit(opDiv, 0, a, b) }
func (p *program) sqrt(a vector) vector          { return p.emit(opSqrt, 0, a) }
func (p *program) mulAdd(a, b, c vector) vector  { return p.emit(opMulAdd, 0, a, b, c) }

func (p *program) xor3(a, b, c vector) vector   { return p.logic(opXor3, opXor, opXor, a, b, c) }
func (p *program) andOr(a, b, c vector) vector  { return p.logic(opAndOr, opAnd, opOr, a, b, c) }
func (p *program) andXor(a, b, c vector) vector { return p.logic(opAndXor, opAnd, opXor, a, b, c) }

// logic is (a first b) second c, in one instruction where the target has it.
func (p *program) logic(both, first, second op, a, b, c vector) vector {
	if p.target.hasTernaryLogic() {
		return p.emit(both, 0, a, b, c)
	}
	return p.emit(second, 0, p.emit(first, 0, a, b), c)
}

func (p *program) shiftLeft(a vector, n int) vector        { return p.emit(opShiftLeft, n, a) }
func (p *program) shiftRightSigned(a vector, n int) vector { return p.emit(opShiftRightSigned, n, a) }
func (p *program) rotateLeft(a vector, n int) vector       { return p.emit(opRotateLeft, n, a) }

// bits returns a constant pattern in every lane.
func (p *program) bits(pattern uint32) vector {
	if !slices.Contains(*p.constants, pattern) {
		*p.constants = append(*p.constants, pattern)
	}
	return p.emit(opConstant, slices.Index(*p.constants, pattern))
}

func (p *program) float(x float32) vector { return p.bits(math.Float32bits(x)) }

// load reads one register from each byte offset.
func (p *program) load(from pointer, offsets ...int) vector {
	var result vector
	for _, offset := range offsets {
		result = append(result, p.emit(opLoad, offset)...)
		p.code[len(p.code)-1].pointer = from
	}
	return result
}

func (p *program) store(v vector, to pointer, offsets ...int) {
	for i, offset := range offsets {
		p.code = append(p.code, instruction{op: opStore, dst: noRegister, src: v[i : i+1], pointer: to, immediate: offset})
	}
}

// withLoad is the operation o on a, one register from memory, and the rest. Where the target can,
// it is one instruction, which also spares a register.
func (p *program) withLoad(o op, a vector, from pointer, offset int, rest ...vector) vector {
	if !p.target.hasMemoryOperands() {
		return p.emit(o, 0, append([]vector{a, p.load(from, offset)}, rest...)...)
	}
	result := p.emit(o, offset, append([]vector{a, a}, rest...)...)
	p.code[len(p.code)-1].pointer, p.code[len(p.code)-1].inMemory = from, true
	return result
}

// broadcast reads one 32-bit value into every lane.
func (p *program) broadcast(from pointer, offset int) vector {
	result := p.emit(opBroadcast, offset)
	p.code[len(p.code)-1].pointer = from
	return result
}

// assign makes the operation that has just produced value write to variable instead.
func (p *program) assign(variable, value vector) {
	for i, register := range value {
		in := &p.code[len(p.code)-len(value)+i]
		if in.dst != register {
			panic("assign needs the result of the last operation")
		}
		in.dst = variable[i]
	}
}

func (p *program) text(line string) {
	p.code = append(p.code, instruction{op: opText, dst: noRegister, text: line})
}

func (p *program) newLabel() string {
	p.labels++
	return fmt.Sprintf("label%d", p.labels)
}

func (p *program) newPointer() pointer {
	p.pointers++
	return pointer(p.pointers - 1)
}

// argument declares the function's next argument and loads it.
func (p *program) argument(name, goType string) pointer {
	register := p.newPointer()
	p.text(p.target.loadArgument(register, name, 8*len(p.arguments)))
	p.arguments = append(p.arguments, argument{name, goType})
	return register
}

// offset sets dst to src + bytes.
func (p *program) offset(dst, src pointer, bytes int) { p.text(p.target.offset(dst, src, bytes)) }

// while repeats body as long as position < end. The body moves position.
func (p *program) while(position, end pointer, body func()) {
	top, done := p.newLabel(), p.newLabel()
	p.text(p.target.jumpIf(position, end, false, done))
	first := len(p.code)
	p.text(top + ":")
	body()
	p.text(p.target.jumpIf(position, end, true, top))
	p.loops = append(p.loops, [2]int{first, len(p.code) - 1})
	p.text(done + ":")
}

// ifAny runs body if the one-register mask has a lane set.
func (p *program) ifAny(mask vector, body func()) {
	done := p.newLabel()
	p.code = append(p.code, instruction{op: opJumpIfNone, dst: noRegister, src: mask, text: done})
	body()
	p.text(done + ":")
}
