package main

import (
	"fmt"
	"strings"
)

// neon writes arm64 vector code. Go's assembler lacks most of its float instructions, so
// arithmetic is written as encoded words, each with its name in Arm's syntax.
type neon struct{}

const (
	neonScratch   = 31
	neonTemporary = "R14"
	neonConstants = "R15"
)

func (neon) name() string            { return "neon" }
func (neon) architecture() string    { return "arm64" }
func (neon) vectorBytes() int        { return 16 }
func (neon) vectorRegisters() int    { return neonScratch }
func (neon) hasTernaryLogic() bool   { return false }
func (neon) hasMemoryOperands() bool { return false }
func (neon) epilogue() string        { return "RET" }

func (neon) prologue(constants string) string {
	return fmt.Sprintf("MOVD $%s(SB), %s", constants, neonConstants)
}

func (neon) preferredDestinations(o op, sources []int) []int {
	switch o {
	case opMulAdd:
		return sources[2:]
	case opSelect:
		return sources[:1]
	}
	return nil
}

func (neon) loadArgument(dst pointer, name string, offset int) string {
	return fmt.Sprintf("MOVD %s+%d(FP), R%d", name, offset, dst)
}

func (neon) zero(dst pointer) string { return fmt.Sprintf("MOVD $0, R%d", dst) }

func (neon) offset(dst, src pointer, bytes int) string {
	return fmt.Sprintf("ADD $%d, R%d, R%d", bytes, src, dst)
}

func (neon) sum(dst, a, b pointer) string { return fmt.Sprintf("ADD R%d, R%d, R%d", b, a, dst) }

func (neon) subtractFrom(dst, total pointer) string {
	return fmt.Sprintf("SUB R%[1]d, R%[2]d, R%[1]d", dst, total)
}

func (neon) shift(dst pointer, bits int) string { return fmt.Sprintf("LSL $%d, R%d", bits, dst) }

func (neon) jumpIf(a, b pointer, less bool, label string) string {
	jump := "BHS"
	if less {
		jump = "BLO"
	}
	return fmt.Sprintf("CMP R%d, R%d\n%s %s", b, a, jump, label)
}

func (neon) lower(in instruction, _ string) string {
	switch in.op {
	case opLoad:
		return fmt.Sprintf("FMOVQ %d(R%d), F%d", in.immediate, in.pointer, in.dst)
	case opStore:
		return fmt.Sprintf("FMOVQ F%d, %d(R%d)", in.src[0], in.immediate, in.pointer)
	case opConstant:
		return fmt.Sprintf("FMOVQ %d(%s), F%d", constantBytes*in.immediate, neonConstants, in.dst)
	case opZero:
		return encode("eor", in.dst, in.dst, in.dst)
	case opBroadcast:
		return fmt.Sprintf("ADD $%d, R%d, %[3]s\nVLD1R (%[3]s), [V%[4]d.S4]", in.immediate, in.pointer, neonTemporary, in.dst)
	case opJumpIfNone:
		return encode("umaxv", neonScratch, in.src[0]) +
			fmt.Sprintf("\nVMOV V%d.S[0], %[2]s\nCBZW %[2]s, %[3]s", neonScratch, neonTemporary, in.text)
	case opShiftLeft:
		return encodeShift("shl", in.dst, in.src[0], in.immediate)
	case opShiftRightSigned:
		return encodeShift("sshr", in.dst, in.src[0], in.immediate)
	case opRotateLeft:
		return viaScratchIf(in.dst == in.src[0], in.dst, func(dst int) string {
			return encodeShift("shl", dst, in.src[0], in.immediate) + "\n" + encodeShift("sri", dst, in.src[0], 32-in.immediate)
		})
	case opMulAdd:
		return accumulate("fmla", in.dst, in.src[2], in.src[0], in.src[1])
	case opSelect:
		return accumulate("bsl", in.dst, in.src[0], in.src[1], in.src[2])
	}
	return encode(map[op]string{
		opAddInt: "add", opSubInt: "sub", opAnd: "and", opOr: "orr", opXor: "eor", opGreaterInt: "cmgt",
		opToFloat: "scvtf", opAdd: "fadd", opSub: "fsub", opMul: "fmul", opDiv: "fdiv", opSqrt: "fsqrt",
	}[in.op], append([]int{in.dst}, in.src...)...)
}

// accumulate writes an instruction that overwrites its third input, which is held in start.
func accumulate(mnemonic string, dst, start, a, b int) string {
	if dst == start {
		return encode(mnemonic, dst, a, b)
	}
	return viaScratchIf(dst == a || dst == b, dst, func(dst int) string {
		return encode("orr", dst, start, start) + "\n" + encode(mnemonic, dst, a, b)
	})
}

func viaScratchIf(needed bool, dst int, write func(dst int) string) string {
	if !needed {
		return write(dst)
	}
	return write(neonScratch) + "\n" + encode("orr", dst, neonScratch, neonScratch)
}

// encode takes the registers Rd, Rn and, if there is one, Rm.
func encode(mnemonic string, registers ...int) string {
	word := map[string]int{
		"add": 0x4EA08400, "sub": 0x6EA08400, "and": 0x4E201C00, "orr": 0x4EA01C00, "eor": 0x6E201C00,
		"bsl": 0x6E601C00, "cmgt": 0x4EA03400, "umaxv": 0x6EB0A800, "scvtf": 0x4E21D800,
		"fadd": 0x4E20D400, "fsub": 0x4EA0D400, "fmul": 0x6E20DC00, "fdiv": 0x6E20FC00,
		"fsqrt": 0x6EA1F800, "fmla": 0x4E20CC00,
	}[mnemonic]
	names := make([]string, len(registers))
	for i, register := range registers {
		word |= register << []int{0, 5, 16}[i]
		names[i] = fmt.Sprint("v", register)
	}
	return fmt.Sprintf("WORD $0x%08X // %s %s", word, mnemonic, strings.Join(names, ", "))
}

func encodeShift(mnemonic string, dst, src, bits int) string {
	word := map[string]int{
		"shl":  0x4F005400 | (32+bits)<<16,
		"sshr": 0x4F000400 | (64-bits)<<16,
		"sri":  0x6F004400 | (64-bits)<<16,
	}[mnemonic]
	return fmt.Sprintf("WORD $0x%08X // %s v%d, v%d, #%d", word|src<<5|dst, mnemonic, dst, src, bits)
}
