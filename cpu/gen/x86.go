package main

import (
	"fmt"
	"slices"
)

// x86 writes AVX2 or AVX-512, in Go's operand order: sources last to first, then the destination.
type x86 struct{ avx512 bool }

func (x x86) name() string {
	if x.avx512 {
		return "avx512"
	}
	return "avx2"
}

func (x86) architecture() string { return "amd64" }

func (x x86) vectorBytes() int {
	if x.avx512 {
		return 64
	}
	return 32
}

// vectorRegisters keeps one back for AVX2's rotations.
func (x x86) vectorRegisters() int {
	if x.avx512 {
		return 32
	}
	return 15
}

func (x x86) hasTernaryLogic() bool { return x.avx512 }
func (x86) hasMemoryOperands() bool { return true }

func (x86) prologue(string) string { return "" }
func (x86) epilogue() string       { return "VZEROUPPER\nRET" }

func (x86) preferredDestinations(o op, sources []int) []int {
	if o == opMulAdd || o == opXor3 || o == opAndOr || o == opAndXor {
		return []int{sources[2], sources[0], sources[1]}
	}
	return nil
}

func (x86) scalar(p pointer) string {
	return []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13"}[p]
}

func (x x86) vector(register int) string {
	if x.avx512 {
		return fmt.Sprint("Z", register)
	}
	return fmt.Sprint("Y", register)
}

func (x x86) loadArgument(dst pointer, name string, offset int) string {
	return fmt.Sprintf("MOVQ %s+%d(FP), %s", name, offset, x.scalar(dst))
}

func (x x86) zero(dst pointer) string { return fmt.Sprintf("XORQ %[1]s, %[1]s", x.scalar(dst)) }

func (x x86) offset(dst, src pointer, bytes int) string {
	return fmt.Sprintf("LEAQ %d(%s), %s", bytes, x.scalar(src), x.scalar(dst))
}

func (x x86) sum(dst, a, b pointer) string {
	return fmt.Sprintf("LEAQ (%s)(%s*1), %s", x.scalar(a), x.scalar(b), x.scalar(dst))
}

func (x x86) subtractFrom(dst, total pointer) string {
	return fmt.Sprintf("NEGQ %[1]s\nADDQ %[2]s, %[1]s", x.scalar(dst), x.scalar(total))
}

func (x x86) shift(dst pointer, bits int) string {
	return fmt.Sprintf("SHLQ $%d, %s", bits, x.scalar(dst))
}

func (x x86) jumpIf(a, b pointer, less bool, label string) string {
	jump := "JCC"
	if less {
		jump = "JCS"
	}
	return fmt.Sprintf("CMPQ %s, %s\n%s %s", x.scalar(a), x.scalar(b), jump, label)
}

func (x x86) lower(in instruction, constants string) string {
	// Templates number their operands: 1 the destination, 2 to 4 the sources, 5 the immediate,
	// 6 the address or label, 7 the scratch register.
	operands := []any{x.vector(in.dst), "", "", "", in.immediate, in.text, x.vector(x.vectorRegisters())}
	for i, source := range in.src {
		operands[1+i] = x.vector(source)
	}
	address := fmt.Sprintf("%d(%s)", in.immediate, x.scalar(in.pointer))
	if in.inMemory {
		operands[2] = address
	}
	switch in.op {
	case opLoad, opStore, opBroadcast:
		operands[5] = address
	case opXor3, opAndOr, opAndXor:
		return x.ternary(in)
	case opZero:
		return fmt.Sprintf("VXORPS %[1]s, %[1]s, %[1]s", x.vector(in.dst))
	case opConstant:
		operands[5] = fmt.Sprintf("%s+%d(SB)", constants, constantBytes*in.immediate)
	}
	return fmt.Sprintf(x.template(in), operands...)
}

// ternary puts first the source that VPTERNLOGD overwrites, and works out the truth table to suit.
func (x x86) ternary(in instruction) string {
	text, first := "", slices.Index(in.src, in.dst)
	if first < 0 {
		text, first = fmt.Sprintf("VMOVAPS %s, %s\n", x.vector(in.src[2]), x.vector(in.dst)), 2
	}
	second, third := (first+1)%3, (first+2)%3
	var bits [3]int
	bits[first], bits[second], bits[third] = 0xF0, 0xCC, 0xAA
	a, b, c := bits[0], bits[1], bits[2]
	table := map[op]int{opXor3: a ^ b ^ c, opAndOr: a&b | c, opAndXor: a&b ^ c}[in.op]
	return text + fmt.Sprintf("VPTERNLOGD $%#x, %s, %s, %s", table, x.vector(in.src[third]), x.vector(in.src[second]), x.vector(in.dst))
}

func (x x86) template(in instruction) string {
	const binary, shift = " %[3]s, %[2]s, %[1]s", " $%[5]d, %[2]s, %[1]s"
	either := func(avx2, avx512 string) string {
		if x.avx512 {
			return avx512
		}
		return avx2
	}
	if in.op == opMulAdd {
		switch in.dst {
		case in.src[2]:
			return "VFMADD231PS" + binary
		case in.src[0]:
			if in.inMemory {
				return "VFMADD132PS %[3]s, %[4]s, %[1]s"
			}
			return "VFMADD213PS %[4]s, %[3]s, %[1]s"
		case in.src[1]:
			return "VFMADD213PS %[4]s, %[2]s, %[1]s"
		}
		return "VMOVAPS %[4]s, %[1]s\nVFMADD231PS" + binary
	}
	return map[op]string{
		opLoad:             "VMOVUPS %[6]s, %[1]s",
		opStore:            "VMOVUPS %[2]s, %[6]s",
		opBroadcast:        "VBROADCASTSS %[6]s, %[1]s",
		opConstant:         "VBROADCASTSS %[6]s, %[1]s",
		opAddInt:           "VPADDD" + binary,
		opSubInt:           "VPSUBD" + binary,
		opAnd:              either("VPAND", "VPANDD") + binary,
		opOr:               either("VPOR", "VPORD") + binary,
		opXor:              either("VPXOR", "VPXORD") + binary,
		opShiftLeft:        "VPSLLD" + shift,
		opShiftRightSigned: "VPSRAD" + shift,
		opRotateLeft:       either("VPSRLD $(32-%[5]d), %[2]s, %[7]s\nVPSLLD"+shift+"\nVPOR %[7]s, %[1]s, %[1]s", "VPROLD"+shift),
		opGreaterInt:       either("VPCMPGTD"+binary, "VPCMPGTD %[3]s, %[2]s, K1\nVPMOVM2D K1, %[1]s"),
		opSelect:           either("VBLENDVPS %[2]s, %[3]s, %[4]s, %[1]s", "VPMOVD2M %[2]s, K1\nVPBLENDMD %[3]s, %[4]s, K1, %[1]s"),
		opToFloat:          "VCVTDQ2PS %[2]s, %[1]s",
		opAdd:              "VADDPS" + binary,
		opSub:              "VSUBPS" + binary,
		opMul:              "VMULPS" + binary,
		opDiv:              "VDIVPS" + binary,
		opSqrt:             "VSQRTPS %[2]s, %[1]s",
		opJumpIfNone:       either("VTESTPS %[2]s, %[2]s", "VPMOVD2M %[2]s, K1\nKORTESTW K1, K1") + "\nJEQ %[6]s",
	}[in.op]
}
