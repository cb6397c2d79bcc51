package profile_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"perf/internal/guest"
	"perf/internal/guest/m68k"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
	"perf/profile"
)

// Every figure below is worked out from Motorola's tables.
const nested = `main:	moveq #2,%d1
outer:	moveq #3,%d2
inner:	bsr.s leaf
	dbra %d2,inner
	dbra %d1,outer
	moveq #2,%d0
while:	tst.w %d0
	beq.s done
	subq.w #1,%d0
	bra.s while
done:	moveq #2,%d0
	bsr.s down
	jmp tail(%pc)
leaf:	rts
down:	subq.w #1,%d0
	bmi.s leaf
	bsr.s down
	rts`

func eachProfile(t *testing.T, test func(t *testing.T, p *profile.Profile)) {
	t.Helper()
	program := guesttest.Assemble(t, m68k.Guest{}, guest.Options{}, source.New("t.s", nested), source.NewLibrary("lib.s", ".globl tail; tail: rts"))
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, engine)
		defer guesttest.Close(t, system)
		guesttest.Run(t, system.Machine, "", 0)
		test(t, profile.Build(system.Machine, m68k.Guest{}.Disassemble))
	})
}

const (
	innerLoop = 12*(18+16) + 9*10 + 3*14
	outerLoop = innerLoop + 3*4 + 2*10 + 14
	whileLoop = 3*4 + 2*8 + 10 + 2*(4+10)
	down      = 3*4 + 2*8 + 10 + 2*18 + 3*16
	whole     = 4 + outerLoop + 4 + whileLoop + 4 + 18 + down + 10 + 16
)

func TestFunctionsLoopsAndLines(t *testing.T) {
	eachProfile(t, func(t *testing.T, p *profile.Profile) {
		var got []string
		for _, f := range p.Functions {
			got = append(got, fmt.Sprint(f.Name, " ", f.Calls, f.Self, f.Total, f.Library))
		}
		for _, loop := range p.Loops {
			got = append(got, fmt.Sprint(loop.FirstLine, loop.LastLine, loop.Depth, loop.Entries, loop.Iterations, loop.Cycles))
		}
		want := []string{
			fmt.Sprint("main 1 ", whole-12*16-down-16, whole, false), "leaf 12 192 192 false", fmt.Sprint("down 3 ", down, down, false), "tail 1 16 16 true",
			fmt.Sprint("2 5 1 1 3 ", outerLoop), fmt.Sprint("3 4 2 3 12 ", innerLoop), fmt.Sprint("7 10 1 1 2 ", whileLoop),
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		var sum uint64
		for _, line := range p.Lines {
			sum += line.Cycles
		}
		if dbra := p.Lines[3]; sum != whole-16 || fmt.Sprint(dbra.Count, dbra.Code[0].Causes) != "12 [{branch taken work 90} {branch not taken work 36} {counter ran out work 6}]" {
			t.Errorf("the lines sum to %d, and line 4 is %+v", sum, dbra.Code[0])
		}
	})
}

func TestPprofStacks(t *testing.T) {
	eachProfile(t, func(t *testing.T, p *profile.Profile) {
		var file bytes.Buffer
		if err := p.WritePprof(&file, "t.s"); err != nil {
			t.Fatal(err)
		}
		parsed, err := pprof.Parse(&file)
		if err != nil {
			t.Fatal(err)
		}
		cycles := map[string]int64{}
		for _, sample := range parsed.Sample {
			stack := ""
			for _, location := range sample.Location {
				stack += fmt.Sprint(location.Line[0].Function.Name, ":", location.Line[0].Line, " ")
			}
			cycles[stack] += sample.Value[1]
			cycles["all"] += sample.Value[1]
		}
		if cycles["all"] != whole || cycles["leaf:14 main:3 "] != 12*16 || cycles["down:14 main:12 "] != 16 {
			t.Errorf("got %v", cycles)
		}
	})
}

func TestCallgrindHasTrueCallCounts(t *testing.T) {
	eachProfile(t, func(t *testing.T, p *profile.Profile) {
		var file strings.Builder
		err := p.WriteCallgrind(&file)
		for _, want := range []string{"cfn=leaf\ncalls=12 14\n3 192 12\n", "cfn=down\ncalls=2 15\n17 0 0\n", fmt.Sprintf("cfn=down\ncalls=1 15\n12 %d 11\n", down)} {
			if err != nil || !strings.Contains(file.String(), want) {
				t.Errorf("no %q in\n%s%v", want, &file, err)
			}
		}
	})
}

func TestInstructionsAtOneAddressHaveOneOrder(t *testing.T) {
	// Two runs of a moveq cost as much as one of the move.w that replaces it.
	program := guesttest.Assemble(t, m68k.Guest{}, guest.Options{}, source.New("t.s", `main: lea buffer,%a0
	move.l #0x70014e75,(%a0); jsr (%a0); jsr (%a0)
	move.l #0x303c0001,(%a0); move.w #0x4e75,4(%a0); jsr (%a0)
	rts
	.data
buffer: .space 8`))
	system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, guesttest.SlowPath)
	defer guesttest.Close(t, system)
	guesttest.Run(t, system.Machine, "", 0)
	for range 20 {
		all := profile.Build(system.Machine, m68k.Guest{}.Disassemble).Instructions
		if shorter, longer := all[len(all)-4], all[len(all)-3]; shorter.Address != longer.Address || shorter.Count != 2 || longer.Count != 1 {
			t.Fatalf("got %v before %v", shorter, longer)
		}
	}
}
