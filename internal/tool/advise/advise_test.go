package advise_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/advise"
	"perf/internal/tool/job"
)

func request(t *testing.T, path, labName string) (r job.Job) {
	t.Helper()
	r.Sources = guesttest.Open(t, filepath.Dir(path), filepath.Base(path))
	if labName != "" {
		var err error
		if r.Lab, err = lab.Open(labName); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// advised returns advice that saves at least a share of the program's own cycles, and the request for the improved program.
func advised(t *testing.T, request job.Job, least float64) (*result.Advice, job.Job) {
	t.Helper()
	r, err := advise.Advise(t.Context(), request, run.Instruments{}, advise.Options{})
	if err != nil || r.Advice == nil {
		t.Fatal(err, r.Error)
	}
	a, saved := r.Advice, uint64(0)
	for _, rewrite := range a.Rewrites {
		saved += rewrite.CyclesSaved
	}
	if saved != a.Before.All()-a.After.All() || float64(saved) <= least*float64(a.Before.Cycles) {
		t.Fatalf("the rewrites save %d; the total goes from %+v to %+v", saved, a.Before, a.After)
	}
	request.Sources = []*source.File{request.Sources[0].Edited(a.Source)}
	return a, request
}

func execute(t *testing.T, request job.Job) *result.Result {
	t.Helper()
	r, err := request.Run(t.Context(), run.Instruments{})
	if err != nil || r.Status != machine.OK {
		t.Fatalf("%v %+v in\n%s", err, r.Error, request.Sources[0].Text)
	}
	return r
}

// A branch that waits for its operand is a data stall, though neither word is in the cause's name.
func TestFillsTheWaitOfABranch(t *testing.T) {
	r, err := advise.Advise(t.Context(), request(t, "testdata/branch-wait.asm", ""), run.Instruments{}, advise.Options{Trials: 1})
	if err != nil {
		t.Fatal(err)
	}
	if advice := r.Advice; advice.Before.Cycles != 6010 || advice.After.Cycles != 5010 {
		t.Errorf("%d cycles become %d, want 6010 and 5010", advice.Before.Cycles, advice.After.Cycles)
	}
}

func TestKeepsTheToolThatWasGuessed(t *testing.T) {
	for name, text := range map[string]string{
		"a.asm": ".ORIG x3000\nLD R0, N\nOUT\nHALT\nN .FILL x-1\n.END\n",
		"a.s":   "N = 3\nmain: li $a0, N\nli $v0, 1\nsyscall\njr $ra\n",
	} {
		var j job.Job
		j.Sources = []*source.File{source.New(name, text)}
		if r, err := advise.Advise(t.Context(), j, run.Instruments{}, advise.Options{}); err != nil || r.Advice == nil {
			t.Errorf("%s gets no advice: %v", name, err)
		}
	}
}

func TestUnrollsAsWellAsByHand(t *testing.T) {
	for routine, labCase := range map[string]string{"clear": "clear", "drawb": "drawb-x"} {
		onCase := func(variant string) job.Job {
			j := request(t, testkit.Root("benchmarks", "lc3", routine, variant), "lc3-tic")
			j.Case = labCase
			return j
		}
		_, fast := advised(t, onCase("pointer.asm"), 0)
		got, byHand := execute(t, fast).Cycles, execute(t, onCase("unrolled.asm")).Cycles
		t.Logf("%s: %d cycles, and by hand %d", routine, got, byHand)
		if 100*got > 115*byHand {
			t.Errorf("%s takes %d cycles, and by hand %d", routine, got, byHand)
		}
	}
}

// The multiply's rewrite needs a mask, until the upper half turns out to be dead.
func TestDropsWhatItAddedInVain(t *testing.T) {
	text := "f: move.l %d0,%d2\n move.w #999,%d1\nl: move.l %d2,%d0\n mulu #4,%d0\n add.l %d1,%d0\n add.w %d0,%d2\n dbra %d1,l\n move.l %d2,%d0\n rts\n"
	advice, _ := advised(t, job.Job{
		Program: run.Program{ISA: "m68k", Sources: []*source.File{source.New("f.s", text)}},
		Input:   run.Input{Call: "f"},
	}, 0)
	if best := advice.Rewrites[0]; best.Line != 4 || strings.Contains(advice.Source, "and") {
		t.Errorf("the best rewrite is under line %d, not the multiply's, or a mask is left in\n%s", best.Line, advice.Source)
	}
}

func TestImprovesTheSlowVariants(t *testing.T) {
	for file, least := range map[string]float64{
		"mips/multiply/mul.asm": 0.5, "mips/schedule/stalls.asm": 0.25, "mips/wraparound/rem.asm": 0.8,
		"x86/board-offset/idiv.asm": 0.2, "x86/wraparound/div.asm": 0.8, "lc3/clear/multiply.asm": 0, "lc3/clear/pointer.asm": 0.4,
	} {
		t.Run(file, func(t *testing.T) {
			var first *result.Advice
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				slow := request(t, testkit.Root("benchmarks", file), "")
				slow.Engine = engine
				advice, fast := advised(t, slow, least)
				before, after := execute(t, slow), execute(t, fast)
				if after.Cycles != advice.After.Cycles || after.Output != before.Output || after.ScreenSHA256 != before.ScreenSHA256 {
					t.Errorf("the written program takes %d cycles, not %d, and prints %q, not %q", after.Cycles, advice.After.Cycles, after.Output, before.Output)
				}
				if first == nil {
					first = advice
				} else if diff := cmp.Diff(first, advice); diff != "" {
					t.Error(diff)
				}
			})
		})
	}
}

// freshCases draws valid inputs that are none of the lab's own.
func freshCases(t *testing.T, l *lab.Lab, space *lab.Space, count int) (cases []*lab.Case) {
	t.Helper()
	random := rand.New(rand.NewPCG(2, 3))
	for range count {
		input := make([]int, len(space.Fields))
		for field, values := range space.Fields {
			if input[field] = values[random.IntN(len(values))]; space.Clash(input, field) >= 0 {
				input[field] = values[0]
			}
		}
		c, err := l.CaseOf(space, input)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestAdvisedProgramsPassFreshCases(t *testing.T) {
	testkit.Slow(t)
	for _, program := range []struct {
		file, lab string
		least     float64
		cases     int
	}{
		{"conformance/m68k/quarto/s_divu.s", "quarto", 0.25, 2000},
		{"conformance/m68k/quarto/s_and.s", "quarto", 0, 2000},
		{"conformance/m68k/quarto/c_mod.palm-O0.s", "quarto", 0, 2000},
		{"benchmarks/m68k/win/divide.s", "quarto", 0.5, 2000},
		{"benchmarks/lc3/drawb/multiply.asm", "lc3-tic", 0.1, 100},
		{"benchmarks/lc3/drawb/pointer.asm", "lc3-tic", 0.1, 100},
	} {
		t.Run(program.file, func(t *testing.T) {
			path := testkit.Root(program.file)
			if strings.HasPrefix(program.file, "conformance") {
				path = testkit.Recorded(program.file)
			}
			_, fast := advised(t, request(t, path, program.lab), program.least)
			fast.Only = freshCases(t, fast.Lab, fast.Lab.Spaces[0], program.cases)
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				fast.Engine = engine
				if r := execute(t, fast); len(r.Cases) != program.cases {
					t.Errorf("%d cases ran", len(r.Cases))
				}
			})
		})
	}
}

// The advisor sees each random loop on one argument, and its advice must hold for others.
func TestAdvisedRandomLoopsKeepTheirResults(t *testing.T) {
	testkit.Slow(t)
	guests := []struct{ isa, argument, frame, registers, instructions string }{
		{
			"m68k", "d0", "f: move.l %%d0,%%d1~move.l %%d0,%%d2~move.l %%d3,-(%%sp)~moveq #6,%%d3~l:~%ssubq.w #1,%%d3~bne l~move.l (%%sp)+,%%d3~add.l %%d1,%%d0~rts",
			"%d0 %d1 %d2", "add.l X,Y;move.w X,Y;move.l X,Y;move.w #9,X;addi.b #3,X;mulu #6,X;eor.l X,Y;swap X;addx.w X,Y;tst.w X~smi Y;cmp.b X,Y;ext.l X",
		},
		{
			"mips", "a0", "f: move $v0,$a0~move $t0,$a0~li $t1,6~l:~%saddiu $t1,$t1,-1~bnez $t1,l~addu $v0,$v0,$t0~jr $ra",
			"$v0 $t0 $a0", "addu X,X,Y;move X,Y;li X,70000;mul X,Y,12;remu X,Y,8;xori X,Y,100000;sw X,-4($sp);lw X,-4($sp);slt X,X,Y",
		},
		{
			"lc3", "R0", ".ORIG x3000~f ADD R1,R0,#0~ADD R2,R0,#0~LD R3,K~L~%sADD R3,R3,#-1~BRp L~ADD R0,R0,R1~RET~K .FILL #6~V .BLKW 1~P .FILL V~.END",
			"R0 R1 R2", "ADD X,X,Y;ADD X,Y,#0;LD X,K;NOT X,Y;ADD X,X,#1;ST X,V;LD X,V;LDI X,P;STI X,P;AND X,X,#0;ADD X,X,#0~BRn S@~NOT Y,Y~S@",
		},
		{
			"x86", "eax", "INCLUDE Irvine32.inc~.data~v DWORD 3~.code~f PROC~mov ebx,eax~mov edx,eax~mov ecx,6~l:~%sloop l~add eax,ebx~add eax,v~ret~f ENDP~END",
			"eax ebx edx", "add X,Y;mov X,Y;mov X,9;imul X,Y,12;adc X,Y;add v,X;mov X,v;push X~inc Y~pop X;cmp X,0;mov ah,bl;pushad~add X,Y~mov v,X~popad",
		},
	}
	for _, g := range guests {
		t.Run(g.isa, func(t *testing.T) {
			random, improved := rand.New(rand.NewPCG(1, 1)), 0
			pick := func(list, separator string) string {
				choices := strings.Split(list, separator)
				return choices[random.IntN(len(choices))]
			}
			const programs = 15
			for range programs {
				body := ""
				for n := range 7 {
					body += strings.NewReplacer("@", fmt.Sprint(n), "X", pick(g.registers, " "), "Y", pick(g.registers, " ")).Replace(pick(g.instructions, ";")) + "~"
				}
				slow := source.New("f.s", strings.ReplaceAll(fmt.Sprintf(g.frame, body), "~", "\n ")+"\n")
				call := func(src *source.File, value uint32) job.Job {
					return job.Job{
						Program: run.Program{ISA: g.isa, Sources: []*source.File{src}},
						Input:   run.Input{Call: "f", Set: []string{fmt.Sprint(g.argument, "=", value)}},
					}
				}
				advice, fast := advised(t, call(slow, 0), -1) // zero hides most mistakes from the advisor's own check
				improved += min(len(advice.Rewrites), 1)
				for range 3 {
					value := random.Uint32()
					if want, got := *execute(t, call(slow, value)).Returned, *execute(t, call(fast.Sources[0], value)).Returned; got != want {
						t.Fatalf("given %d,\n%s\nreturns %#x, and\n%s\nreturns %#x", value, slow.Text, want, advice.Source, got)
					}
				}
			}
			if improved < programs/2 {
				t.Errorf("only %d programs were rewritten", improved)
			}
		})
	}
}
