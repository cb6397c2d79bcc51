package masm

import (
	"math"
	"sort"

	"perf/internal/guest/x86/isa"
)

const shortJumpSize = 2

// jump is one whose size is ours to choose.
type jump struct {
	address int64
	extra   int // bytes that the long form adds
	far     bool
	label   *symbol
	offset  int64 // of the target from the label, or its address if there is none
}

func (j jump) target() int64 {
	if j.label == nil {
		return j.offset
	}
	return j.label.value.n + j.offset
}

func (j jump) grownBy() int {
	if j.far {
		return j.extra
	}
	return 0
}

func inShortReach(distance int64) bool { return math.MinInt8 <= distance && distance <= math.MaxInt8 }

// jump emits a jump, loop or call to a label.
func (a *assembler) jump(at token, mnemonic string, target value) {
	here := int64(a.current(at).end())
	if target.unknown {
		target.n = here
	}
	operand := isa.Operand{Kind: isa.Target, Value: target.n, Size: 1}
	switch op := isa.Op(mnemonic); {
	case op == "call":
		operand.Size = 4
	case op != "jmp" && op != "jcc":
	case target.distance != 0:
		operand.Size = target.distance
	default:
		j := jump{address: here, extra: 3, label: target.label, offset: target.n}
		j.far = len(a.jumps) < len(a.far) && a.far[len(a.jumps)]
		if op == "jcc" {
			j.extra = 4
		}
		if j.label != nil {
			j.offset -= j.label.value.n
		}
		if j.far {
			operand.Size = 4
		}
		a.jumps = append(a.jumps, j)
		a.generate(mnemonic, operand)
		return
	}
	a.generate(mnemonic, operand)
	if distance := target.n - int64(a.section.end()); operand.Size == 1 && !inShortReach(distance) {
		a.reportTooFar(at, mnemonic, distance)
	}
}

func (a *assembler) reportTooFar(at token, mnemonic string, distance int64) {
	direction, reach := "ahead", math.MaxInt8
	if distance < 0 {
		direction = "back"
		reach = -math.MinInt8
		distance = -distance
	}
	d := a.errorf(at, "the label is %d bytes %s, but %s reaches only %d", distance, direction, mnemonic, reach)
	switch isa.Op(mnemonic) {
	case "jmp", "jcc":
		d.Hint = "remove SHORT"
	case "jecxz", "jcxz":
		d.Hint = "use cmp ecx,0 and je, which reaches any label"
	default:
		d.Hint = "use dec ecx and jnz, which reaches any label, or move part of the loop into a procedure"
	}
}

// resizeJumps finds the fewest jumps that must be long, and moves the labels to where the next pass will put them.
func (a *assembler) resizeJumps() (growth int, changed bool) {
	a.far = a.farJumps()
	moves := make([]int, len(a.jumps)+1) // of whatever follows the first i jumps
	for i, j := range a.jumps {
		changed = changed || j.far != a.far[i]
		moves[i+1] = moves[i] - j.grownBy()
		if a.far[i] {
			moves[i+1] += j.extra
		}
	}
	for _, s := range a.labels {
		if s.section == codeSection {
			s.value.n += int64(moves[a.jumpsBefore(s.value.n)])
		}
	}
	return moves[len(a.jumps)], changed
}

func (a *assembler) jumpsBefore(address int64) int {
	return sort.Search(len(a.jumps), func(i int) bool { return a.jumps[i].address >= address })
}

// farJumps starts with every jump short and lengthens those that do not reach.
// One that grows can push only its neighbours out of reach, which keeps the work linear.
func (a *assembler) farJumps() []bool {
	const neighbours = -math.MinInt8 / shortJumpSize
	grown := make([]int64, len(a.jumps)+1)
	for i, j := range a.jumps {
		grown[i+1] = grown[i] + int64(j.grownBy())
	}
	far := make([]bool, len(a.jumps))
	distances := make([]int64, len(a.jumps))
	landings := make([]int, len(a.jumps))
	var lengthened []int
	for i, j := range a.jumps {
		landings[i] = a.jumpsBefore(j.target())
		distances[i] = j.target() - grown[landings[i]] - (j.address - grown[i] + shortJumpSize)
		// ALIGN can make a jump flip between its sizes, so late passes never shorten one.
		far[i] = !inShortReach(distances[i]) || j.far && a.passNumber > mostPasses/2
		if far[i] {
			lengthened = append(lengthened, i)
		}
	}
	for next := 0; next < len(lengthened); next++ {
		long := lengthened[next]
		for i := max(long-neighbours, 0); i <= min(long+neighbours, len(a.jumps)-1); i++ {
			switch {
			case far[i]:
				continue
			case i < long && long < landings[i]:
				distances[i] += int64(a.jumps[long].extra)
			case landings[i] <= long && long < i:
				distances[i] -= int64(a.jumps[long].extra)
			}
			far[i] = !inShortReach(distances[i])
			if far[i] {
				lengthened = append(lengthened, i)
			}
		}
	}
	return far
}
