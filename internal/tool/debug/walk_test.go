package debug

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/core/outcome"
	"perf/internal/guest/all"
	"perf/internal/run"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/debug/screen"
	"perf/internal/tool/job"
)

type walked struct {
	name  string
	job   job.Job
	input string
}

func walkedPrograms(t *testing.T) []walked {
	file := func(path string, settings ...string) job.Job { return jobOf(path, read(t, path), settings...) }
	course := func(name string) job.Job { return file(testkit.Root("internal", "run", "testdata", "courses", name)) }
	const caches = "size=128,block=16,ways=2,replace=random,classify=true"
	tic := file(testkit.Root("internal", "guest", "lc3", "testdata", "tic.asm"), "dcache=size=32,block=4")
	paint := guesttest.Edit(t, read(t, "testdata/paint.X68"), "FRAMES  DC.L    0", "FRAMES  DC.L    4")
	return []walked{
		{"mixed", file("testdata/mixed.asm", "self-modifying=true"), "6\nend\n"},
		{"mixed with hardware", file("testdata/mixed.asm", "self-modifying=true", "dcache="+caches, "icache=size=64,block=8",
			"l2=size=1K,block=32", "predictor=2-bit-saturating"), "4\nend\n"},
		{"colours", file("testdata/colours.asm"), "9\n"},
		{"tic", tic, "4\n0\n"},
		{"keyboard interrupt", course("lc3-keyboard-interrupt.asm"), "ab"},
		{"timer interrupt", course("easy68k-timer-interrupt.X68"), ""},
		{"paint", jobOf("paint.X68", paint), "\x1b[C\x1b[C"},
		{"heap", file(testkit.Recorded("conformance", "riscv", "sort-heap-array.asm"), "predictor=2-bit-saturating"),
			read(t, testkit.Recorded("conformance", "riscv", "sort-heap-array.stdin"))},
		{"compiled", file(testkit.Recorded("conformance", "m68k", "gcc_O0.s")), ""},
	}
}

// TestAnyWalkIsAPlainRun holds a session against two things that share none of its code: a list of every instruction
// of the run, which says where each motion must end, and a fresh machine that a budget stops there.
func TestAnyWalkIsAPlainRun(t *testing.T) {
	testkit.Slow(t)
	for i, program := range walkedPrograms(t) {
		t.Run(program.name, func(t *testing.T) {
			t.Parallel()
			program.job.Engine = guesttest.Engines()[i%len(guesttest.Engines())]
			s := start(t, program.job, Options{}, Typed([]byte(program.input)))
			s.keys.ended = true
			walk(t, s, rand.New(rand.NewPCG(22, uint64(i))), 40, func() *plainRun { return bootPlain(t, s.Target, program.input) })
		})
	}
}

// Every guest has a starter lab, so one that is added is walked too.
func TestEveryGuestsStarterIsWalked(t *testing.T) {
	for _, g := range all.Guests {
		t.Run(g.Info().Name, func(t *testing.T) {
			t.Parallel()
			s := start(t, starterJob(t, g.Info().Name), Options{}, Recording{})
			walk(t, s, rand.New(rand.NewPCG(22, 0)), 25, func() *plainRun { return bootPlain(t, s.Target, "") })
		})
	}
}

// plainRun is a machine that no debugger has touched, with a terminal that types a text and echoes its lines.
type plainRun struct {
	*run.Machine
	screen screen.Screen
	input  []byte
}

func (p *plainRun) More(want machine.Want) ([]byte, error) {
	if len(p.input) == 0 {
		return nil, io.EOF
	}
	size := 1
	if want == machine.WantLine {
		size = bytes.IndexByte(p.input, '\n') + 1
		_, _ = p.screen.Write(p.input[:size])
	} else if p.input[0] == '\x1b' {
		size = len("\x1b[C")
	}
	text := p.input[:size]
	p.input = p.input[size:]
	return text, nil
}

func bootPlain(t *testing.T, target *Target, input string) *plainRun {
	m, err := target.boot()
	must(t, err)
	p := &plainRun{Machine: m, input: []byte(input)}
	m.Console.Keyboard, m.Console.Screen = p, &p.screen
	m.Console.Interactive = target.Case == nil
	m.Console.Pacer = func(time.Duration) {}
	if target.Case == nil {
		m.Snapshot()
	}
	return p
}

// executed is one instruction of a run.
type executed struct {
	cycle   uint64 // before it
	address uint32
	depth   int
	begun   bool // it is a later round, or follows a device's turn
	writes  ir.RegSet
	stores  []machine.Stored
}

type recorder struct {
	m    *run.Machine
	all  []executed
	last *ir.Instruction
	next executed
}

func (*recorder) Started() {}

func (r *recorder) Ran(step *machine.Step) bool {
	e := executed{cycle: r.m.Cycles() - uint64(step.Cycles), address: step.Address, depth: r.m.Depth(), stores: slices.Clone(step.Stores)}
	if r.last != nil && r.next.address != e.address { // it went to a handler, which no observer is told of
		r.all = append(r.all, r.next)
	}
	r.next = executed{cycle: r.m.Cycles(), address: step.To, depth: e.depth}
	e.begun = r.last != nil && r.last.Address == step.Address && r.last.Counts[1] == 0
	for reg, value := range step.Before {
		if value != r.m.Regs[reg] {
			e.writes.Add(ir.Reg(reg), 0, 4)
		}
	}
	r.all, r.last = append(r.all, e), step.Instruction
	return true
}

const longestWalk = 150_000 // cycles

func walk(t *testing.T, s *Session, random *rand.Rand, motions int, boot func() *plainRun) {
	p := boot()
	r := &recorder{m: p.Machine}
	p.Observe(r)
	end, err := p.Run(t.Context(), longestWalk)
	must(t, err)
	endCycle := p.Cycles()
	guesttest.Close(t, p)
	w := walker{t: t, s: s, random: random, all: r.all}
	if end.OutOfBudget() {
		s.Notes = append(s.Notes, &Note{At: Moment{Cycle: endCycle}, located: true})
		s.Notes[0].AtLimit = true
	}
	s.Continue(t.Context())
	s.Seek(t.Context(), 0)
	var log []string
	for range motions {
		if s.Cycles() >= endCycle && s.stop == nil { // the list ends here, and the program does not
			s.Seek(t.Context(), random.Uint64N(endCycle))
		}
		if random.IntN(3) == 0 {
			s.remember()
		}
		name, want := w.move()
		log = append(log, fmt.Sprint(name, " to ", s.Cycles()))
		if want >= 0 && want < len(r.all) && (s.Cycles() != r.all[want].cycle || s.PC().PC != r.all[want].address) {
			t.Fatalf("after %q it is at %#x, and should be at %+v", log, s.PC().PC, r.all[want])
		}
		if want == len(r.all) && s.Cycles() != endCycle {
			t.Fatalf("after %q it should be at the end, cycle %d", log, endCycle)
		}
		if diff := compareWithPlainRun(t, s, boot); diff != "" {
			t.Fatalf("after %q a plain run (-) and the session (+) differ:\n%s", log, diff)
		}
	}
}

type walker struct {
	t      *testing.T
	s      *Session
	random *rand.Rand
	all    []executed
}

// move makes a random motion. It returns the position in the list at which that must end, or -1 if the list does not say.
func (w walker) move() (name string, want int) {
	s, ctx := w.s, w.t.Context()
	here := slices.IndexFunc(w.all, func(e executed) bool { return e.cycle == s.Cycles() && e.address == s.PC().PC })
	known := here >= 0 && s.stop == nil && !w.all[here].begun
	depth := s.Depth()
	next := func(holds func(executed) bool) int {
		for i := here + 1; known && i < len(w.all); i++ {
			if holds(w.all[i]) {
				return i
			}
		}
		return map[bool]int{true: len(w.all), false: -1}[known]
	}
	last := func(holds func(executed) bool) int {
		for i := here - 1; known && i >= 0; i-- {
			if holds(w.all[i]) {
				return i
			}
		}
		return map[bool]int{true: 0, false: -1}[known]
	}
	isStop := func(e executed) bool { return !e.begun && s.isStop(e.address) }
	isStopOutside := func(e executed) bool { return isStop(e) && e.depth <= depth }
	some := w.all[w.random.IntN(len(w.all))]
	for !s.isUsers(some.address) {
		some = w.all[w.random.IntN(len(w.all))]
	}
	line := s.placeAt(some.address)
	isOnLine := func(e executed) bool { return isStop(e) && s.placeAt(e.address) == line }

	switch w.random.IntN(11) {
	case 0:
		s.StepIn(ctx)
		return "in", next(isStop)
	case 1:
		s.StepBack(ctx)
		return "back", last(isStop)
	case 2:
		s.StepOver(ctx)
		return "over", next(isStopOutside)
	case 3:
		s.StepBackOver(ctx)
		return "back over", last(isStopOutside)
	case 4:
		s.StepOut(ctx)
		return "out", next(func(e executed) bool { return e.depth < depth && s.isUsers(e.address) })
	case 5:
		s.StepBackOut(ctx)
		return "back out", last(func(e executed) bool { return isStop(e) && e.depth < depth })
	case 6:
		s.SetBreakpoints([]Place{line})
		defer s.SetBreakpoints(nil)
		s.Continue(ctx)
		return fmt.Sprint("continue to ", line), next(isOnLine)
	case 7:
		s.SetBreakpoints([]Place{line})
		defer s.SetBreakpoints(nil)
		s.ContinueBack(ctx)
		return fmt.Sprint("continue back to ", line), last(isOnLine)
	case 8:
		reg := s.Convention.Result
		must(w.t, s.SetWatches([]Spot{{Kind: Register, Reg: reg}}))
		defer func() { must(w.t, s.SetWatches(nil)) }()
		s.ContinueBack(ctx)
		return "back to a change", w.usersBefore(last(func(e executed) bool { return e.writes.Touches(reg) }))
	case 9:
		for _, e := range slices.Backward(w.all[:max(here, 0)]) {
			if known && len(e.stores) > 0 && w.random.IntN(4) == 0 {
				address, unit := e.stores[0].Address, s.Config().Unit
				must(w.t, s.FindWriter(ctx, Spot{Kind: Cell, Address: address / unit, Size: int(unit)}))
				touches := func(store machine.Stored) bool { return address-store.Address < uint32(store.Size) }
				return fmt.Sprintf("writer of %#x", address), w.usersBefore(last(func(e executed) bool { return slices.ContainsFunc(e.stores, touches) }))
			}
		}
	}
	s.Seek(ctx, some.cycle)
	return "seek", -1
}

// usersBefore returns the position of the user's instruction at or before one.
func (w walker) usersBefore(i int) int {
	for i > 0 && !w.s.isUsers(w.all[i].address) {
		i--
	}
	return i
}

func compareWithPlainRun(t *testing.T, s *Session, boot func() *plainRun) string {
	if s.stop == nil { // a budget goes on through whatever is free, so the session does too, and comes back
		here := s.Now()
		defer s.revisit(t.Context(), here, false)
		there := here
		isRefused := false // a budget refuses an instruction before a device has had its turn
		for s.stop == nil && !isRefused {
			there = s.Now()
			s.advance(t.Context(), never, true)
			isRefused = s.Cycles() != here.Cycle || s.Last() != nil && s.Last().Next == s.Last().Address
		}
		if isRefused {
			s.revisit(t.Context(), there, false)
		}
	}
	p := boot()
	defer guesttest.Close(t, p)
	budget := s.Cycles()
	if s.stop != nil {
		budget = 0
	}
	if s.Cycles() > 0 {
		_, err := p.Run(t.Context(), budget)
		must(t, err)
	}
	return cmp.Diff(describe(p.Machine, &p.screen), describe(s.Machine, &s.Screen))
}

func describe(m *run.Machine, console *screen.Screen) []string {
	state := []string{fmt.Sprintf("cycle %d at %#x, %+v, callers %x", m.Cycles(), m.PC().PC, m.Totals(), m.Callers(100))}
	for reg, register := range m.Config().Registers {
		if register.Kind != ir.Time {
			state = append(state, fmt.Sprintf("%s = %#x", register.Name, m.Regs[reg]))
		}
	}
	if m.Floats != nil {
		state = append(state, fmt.Sprint(m.Floats()))
	}
	memory := crc32.NewIEEE()
	for address := range m.Changes() {
		_, _ = memory.Write(append([]byte{byte(address), byte(address >> 8), byte(address >> 16)}, m.Peek(address, 1)...))
	}
	view, _ := json.Marshal(console.View(screen.Scrollback))
	state = append(state, fmt.Sprint("memory ", memory.Sum32()), string(view), fmt.Sprint(m.Files.Written(), m.Console.Slept(), m.State().Table))
	if m.Display != nil && m.Display.Canvas != nil && !m.Display.Assumed {
		state = append(state, m.Display.Hash(m.Pixels()))
	}
	for level := range outcome.Levels {
		if m.Caches() != nil {
			counts, _ := json.Marshal(m.Caches().Counts(level))
			state = append(state, string(counts))
		}
	}
	var counts []string
	for site, count := range machine.Sum(m.Contexts()...) {
		spent := map[string]uint64{}
		for _, each := range count.Spent {
			spent[fmt.Sprint(each.Cause)] += each.Cycles
		}
		maps.DeleteFunc(spent, func(_ string, cycles uint64) bool { return cycles == 0 })
		counts = append(counts, fmt.Sprintf("%+v %v %v %v %v %d", *site, count.Work, spent, count.Jumps, count.Misses, count.Mispredicted))
	}
	slices.SortFunc(counts, strings.Compare)
	return append(state, counts...)
}
