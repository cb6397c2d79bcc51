package mips

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// template is an instruction with holes. R, F and D are general, single and double registers that it reads,
// and r, f and d those that it writes; a +, as in r+, marks one that it does both to. C and c are flags.
// N is a signed number, U an unsigned one, S a shift, W an offset to a word and L a label ahead.
type template struct {
	mnemonics, operands string
	unit                unit
	reads, writes       string // beyond its operands
}

var safeTemplates = []template{
	{"addu subu and or xor nor slt sltu sllv srlv srav", "r R R", alu, "", ""},
	{"addu subu xor", "r R R", alu, "", ""},
	{"addiu slti sltiu", "r R N", alu, "", ""},
	{"andi ori xori", "r R U", alu, "", ""},
	{"sll srl sra", "r R S", alu, "", ""},
	{"lui", "r U", alu, "", ""},
	{"clz clo", "r R", alu, "", ""},
	{"movn movz", "r R R", alu, "", ""},
	{"movf movt", "r R C", alu, "", ""},
	{"lw lh lhu lb lbu ll", "r W", loader, "$gp", ""},
	{"lw", "r W", loader, "$gp", ""},
	{"lwl lwr", "r+ B", loader, "$gp", ""},
	{"sw sh sb", "R W", alu, "$gp", ""},
	{"swl swr sb", "R B", alu, "$gp", ""},
	{"sc", "r+ W", alu, "$gp", ""},
	{"mul", "r R R", multiplier, "", "hi lo"},
	{"mult multu", "R R", multiplier, "", "hi lo"},
	{"madd maddu msub msubu", "R R", multiplier, "hi lo", "hi lo"},
	{"div divu", "R R", divider, "", "hi lo"},
	{"mfhi", "r", alu, "hi", ""},
	{"mflo", "r", alu, "lo", ""},
	{"mthi", "R", alu, "", "hi"},
	{"mtlo", "R", alu, "", "lo"},
	{"beq bne", "R R L", brancher, "", ""},
	{"bltz blez bgtz bgez", "R L", brancher, "", ""},
	{"bc1t bc1f", "C L", brancher, "", ""},
	{"j", "L", jumper, "", ""},
	{"mtc1", "R f", alu, "", ""},
	{"mfc1", "r F", alu, "", ""},
	{"lwc1", "f W", loader, "$gp", ""},
	{"ldc1", "d W", loader, "$gp", ""},
	{"sdc1", "D W", alu, "$gp", ""},
	{"mov.s neg.s abs.s", "f F", alu, "", ""},
	{"mov.d neg.d abs.d", "d D", alu, "", ""},
	{"movt.d movf.d", "d D C", alu, "", ""},
	{"movn.s movz.s", "f F R", alu, "", ""},
	{"add.s sub.s", "f F F", floatAdder, "", ""},
	{"add.d sub.d", "d D D", floatAdder, "", ""},
	{"cvt.s.w cvt.w.s round.w.s trunc.w.s ceil.w.s floor.w.s", "f F", floatAdder, "", ""},
	{"cvt.d.w cvt.d.s", "d F", floatAdder, "", ""},
	{"cvt.s.d cvt.w.d round.w.d trunc.w.d ceil.w.d floor.w.d", "f D", floatAdder, "", ""},
	{"c.eq.s c.lt.s c.le.s", "c F F", floatAdder, "", ""},
	{"c.eq.d c.lt.d c.le.d", "c D D", floatAdder, "", ""},
	{"mul.s", "f F F", singleMultiplier, "", ""},
	{"mul.d", "d D D", doubleMultiplier, "", ""},
	{"div.s", "f F F", singleDivider, "", ""},
	{"div.d", "d D D", doubleDivider, "", ""},
	{"sqrt.s", "f F", singleDivider, "", ""},
	{"sqrt.d", "d D", doubleDivider, "", ""},
}

const integerTemplates = 27 // those before the FPU's

var faultingTemplates = []template{
	{mnemonics: "add sub", operands: "r R R"},
	{mnemonics: "addi", operands: "r R N"},
	{mnemonics: "lw lh", operands: "r B"},
	{mnemonics: "sw sh", operands: "R B"},
	{mnemonics: "teq tlt tgeu", operands: "R R"},
	{mnemonics: "lw lb lwr", operands: "r A"},
	{mnemonics: "sw sb swl", operands: "R A"},
}

// skippingHandler counts each exception in $s6 and goes on after it.
const skippingHandler = "|.ktext 0x80000180|mfc0 $k0, $13|addu $s6, $s6, $k0|mfc0 $k0, $14|addiu $k0, $k0, 4|mtc0 $k0, $14|eret"

// generator writes a random program, and says for itself what each instruction reads and writes.
type generator struct {
	*rand.Rand
	templates []template
	text      strings.Builder
	code      []described
}

func (g *generator) emit(text string, u unit, reads, writes string) {
	fmt.Fprintf(&g.text, "L%d: %s\n", len(g.code), text)
	g.code = append(g.code, described{u, strings.Fields(reads), strings.Fields(writes)})
}

func (g *generator) pick(words string) string {
	list := strings.Fields(words)
	return list[g.IntN(len(list))]
}

// operand fills a hole, and lists the registers that it stands for.
func (g *generator) operand(hole byte) (text, registers string) {
	switch hole {
	case 'R', 'r':
		text = g.pick("$t0 $t1 $t2 $t3 $t4 $t0 $t1 $t2 $zero")
		return text, strings.TrimPrefix(text, "$zero")
	case 'F', 'f':
		text = g.pick("$f0 $f1 $f2 $f3")
		return text, text
	case 'D', 'd':
		n := 2 * g.IntN(3)
		return fmt.Sprintf("$f%d", n), fmt.Sprintf("$f%d $f%d", n, n+1)
	case 'C', 'c':
		text = g.pick("0 1 7")
		return text, "flag" + text
	}
	return map[byte]string{
		'N': g.pick("0 1 -1 3 -77 32767 -32768"), 'U': g.pick("0 1 255 0x8000 0x7fff 0xffff 0x4049"), 'S': g.pick("0 1 5 16 31"),
		'W': fmt.Sprintf("%d($gp)", 8*g.IntN(4)), 'B': fmt.Sprintf("%d($gp)", g.IntN(32)), 'A': g.pick("0($t0) -4($t1) 0($sp)"),
		'L': fmt.Sprintf("L%d", len(g.code)+2+g.IntN(farthestBranch-1)),
	}[hole], ""
}

const farthestBranch = 4

// block writes random instructions, and then enough that cannot branch for every branch to land among them.
func (g *generator) block(length int) {
	for i := 0; i < length+farthestBranch+1; {
		t := g.templates[g.IntN(len(g.templates))]
		if i >= length && strings.Contains(t.operands, "L") {
			continue
		}
		var operands []string
		for hole := range strings.FieldsSeq(t.operands) {
			text, registers := g.operand(hole[0])
			operands = append(operands, text)
			if hole[0] >= 'a' {
				t.writes += " " + registers
			}
			if hole[0] < 'a' || len(hole) > 1 {
				t.reads += " " + registers
			}
		}
		g.emit(g.pick(t.mnemonics)+" "+strings.Join(operands, ", "), t.unit, t.reads, t.writes)
		i++
	}
}

// randomProgram loops over random code and two calls of a random subroutine.
func randomProgram(seed uint64, extra ...template) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), templates: safeTemplates}
	if seed%2 == 0 {
		g.templates = safeTemplates[:integerTemplates]
	}
	g.templates = append(extra, g.templates...)
	g.emit("j main", jumper, "", "")
	g.emit("nop", alu, "", "")
	g.block(g.IntN(6)) // the subroutine, at L2
	g.emit("jr $ra", jumper, "$ra", "")
	g.block(0)

	g.text.WriteString("main:\n")
	for _, r := range strings.Fields("$t0 $t1 $t2 $t3 $t4") {
		g.emit(fmt.Sprintf("lui %s, %d", r, g.IntN(1<<16)), alu, "", r)
		g.emit(fmt.Sprintf("ori %s, %[1]s, %d", r, g.IntN(1<<16)), alu, r, r)
	}
	g.emit("addiu $s7, $zero, 12", alu, "", "$s7")
	loop := len(g.code)
	g.block(g.IntN(20))
	g.emit(g.pick("jal,L2 bgezal,$zero,L2"), jumper, "", "$ra")
	if strings.HasSuffix(g.text.String(), "$zero,L2\n") {
		g.code[len(g.code)-1].unit = brancher
	}
	g.block(g.IntN(10))
	g.emit("lui $t9, 0x40", alu, "", "$t9")
	g.emit("ori $t9, $t9, 8", alu, "$t9", "$t9")
	g.emit("jalr $t9", jumper, "$t9", "$ra")
	g.block(0)
	g.emit("addiu $s7, $s7, -1", alu, "$s7", "$s7")
	g.emit(fmt.Sprintf("bgtz $s7, L%d", loop), brancher, "$s7", "")
	g.block(0)
	return g
}

var pipelines = []string{
	"pipeline",
	"pipeline forwarding=off",
	"pipeline branch-policy=stall",
	"pipeline branch-policy=perfect",
	"pipeline branch-stage=ex multiply-latency=1 divide-latency=100",
	"pipeline branch-stage=mem branch-policy=stall forwarding=off",
	"pipeline branch-stage=mem multiply-latency=4 divide-latency=7",
	"pipeline delayed-branching=true",
	"pipeline delayed-branching=true forwarding=off",
}

var predictors = []string{
	"pipeline predictor=kind=1-bit,entries=2,initial=taken",
	"pipeline predictor=kind=2-bit-saturating,entries=3,initial=weakly-not-taken branch-stage=mem forwarding=off",
	"pipeline predictor=kind=2-bit-hysteresis,entries=8,penalty=9",
	"pipeline predictor=kind=2-bit-hysteresis,entries=1,penalty=2 delayed-branching=true",
	"pipeline predictor=backward-taken branch-stage=ex",
}

func TestRandomProgramsAgreeBetweenEngines(t *testing.T) {
	testkit.Slow(t)
	for i, words := range slices.Concat([]string{"multicycle", "single-cycle", "multicycle delayed-branching=true"}, pipelines, predictors) {
		t.Run(words, func(t *testing.T) {
			options := configure(words)
			for seed := uint64(100 * i); seed < uint64(100*i+18); seed++ {
				text, budget := randomProgram(seed).text.String(), uint64(100_000)
				switch seed % 3 {
				case 1:
					text = randomProgram(seed, faultingTemplates...).text.String() + skippingHandler
				case 2:
					text, budget = randomProgram(seed, faultingTemplates[:2]...).text.String(), 200+seed
				}
				t.Logf("seed %d", seed)
				guesttest.AgreeOn(t, Guest{}, assemble(t, text, options), options, "", budget)
			}
		})
	}
}

// FuzzWords runs any machine words, so it reaches what no assembler would write.
func FuzzWords(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(assemble(f, randomProgram(seed, faultingTemplates...).text.String(), guest.Options{}).Sections[0].Bytes, uint8(7*seed))
	}
	f.Fuzz(func(t *testing.T, code []byte, choice uint8) {
		program := &asm.Program{Entry: mars.TextBase}
		for _, address := range []uint32{mars.TextBase, mars.Handler}[:1+choice>>7] {
			program.Sections = append(program.Sections, asm.Section{Address: address, Bytes: code[:min(len(code), 1024)], Code: true})
			for offset := 0; offset+4 <= min(len(code), 1024); offset += 4 {
				program.Spans = append(program.Spans, asm.Span{Address: address + uint32(offset), Size: 4, Code: true})
				if word := binary.LittleEndian.Uint32(code[offset:]); (Guest{}).Disassemble(code[offset:], address) == "" {
					t.Fatalf("%08x has no text", word)
				}
			}
		}
		guesttest.AgreeOn(t, Guest{}, program, configure(pipelines[int(choice)%len(pipelines)]), "12\nword\n", 5000)
	})
}
