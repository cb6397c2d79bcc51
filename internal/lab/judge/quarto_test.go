package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

func open(t testing.TB, l *lab.Lab, engine string, sources ...*source.File) *Session {
	t.Helper()
	session := boot(t, l, engine, sources)
	t.Cleanup(func() { guesttest.Close(t, session.System) })
	return session
}

func boot(t testing.TB, l *lab.Lab, engine string, sources []*source.File) *Session {
	t.Helper()
	a, err := Assemble(run.Program{Sources: sources, Engine: engine}, l)
	if err != nil || a.Program == nil {
		t.Fatal("it does not assemble: ", err)
	}
	session, err := Open(a, Exam{Lab: l}, run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func quarto(t testing.TB) (*lab.Lab, []*lab.Case) {
	t.Helper()
	l, err := lab.OpenBuiltin("quarto")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := l.Cases()
	if err != nil {
		t.Fatal(err)
	}
	return l, cases
}

func runAll(t testing.TB, s *Session, cases ...*lab.Case) (outcomes []*result.Case) {
	t.Helper()
	for outcome, err := range s.outcomes(t.Context(), cases) {
		if err != nil {
			t.Fatal(err)
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

type boardFigures struct {
	Board                string
	Returns              uint32
	Highlights           [][]uint32
	GetCalls             uint64 `json:"get_calls"`
	Instructions, Cycles uint64
	Clobbered            []string
}

func TestRecordedQuartoFigures(t *testing.T) {
	folder := testkit.Recorded("conformance", "m68k", "quarto")
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var recorded struct {
		Submissions []struct {
			File, Source, Command, ABI string
			Fails                      map[string]string
			Results                    []boardFigures
		}
	}
	if err := json.Unmarshal(text, &recorded); err != nil || len(recorded.Submissions) == 0 {
		t.Fatal("no submissions: ", err)
	}
	l, _ := quarto(t)
	wording := map[string]string{"return": "win returned", "highlights": "the calls to highlight", "clobber": "win did not restore"}
	for _, submission := range recorded.Submissions {
		t.Run(submission.File, func(t *testing.T) {
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				s := open(t, l, engine, guesttest.Open(t, folder, submission.File)...)
				if s.Convention.Name != submission.ABI {
					t.Fatalf("the convention is %s, want %s", s.Convention.Name, submission.ABI)
				}
				for _, want := range submission.Results {
					got, outcome := playBoard(t, s, want.Board)
					if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
						t.Errorf("-recorded +ours:\n%s", diff)
					}
					if failure := submission.Fails[want.Board]; outcome.Passed != (failure == "") || !strings.HasPrefix(outcome.Message, wording[failure]) {
						t.Errorf("%s: %q, want the failure %q", want.Board, outcome.Message, failure)
					}
				}
			})
		})
	}
}

func playBoard(t *testing.T, s *Session, name string) (boardFigures, *result.Case) {
	t.Helper()
	get, _ := s.Config().Program.Lookup("get", true)
	getCalls := func() (calls uint64) {
		for _, context := range s.Contexts() {
			if context.Function == get.Address {
				calls += context.Calls
			}
		}
		return calls
	}
	c, err := s.lab.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	before, outcome := getCalls(), runAll(t, s, c)[0]
	got := boardFigures{name, s.Regs[s.Convention.Result] & 0xff, nil, getCalls() - before, outcome.Instructions, outcome.Cycles, nil}
	got.Highlights, _ = s.CallsTo("highlight")
	for i, reg := range s.Convention.Preserved {
		if s.Regs[reg] != s.run.preserved[i] {
			got.Clobbered = append(got.Clobbered, s.Config().Registers[reg].Name)
		}
	}
	return got, outcome
}

// The rules again, apart from the script's: which groups win, and by which features.
func winsOf(cells []uint32) (wins []string) {
	for a := range 16 {
		row, col := a/4, a%4
		groups := map[string][4]int{fmt.Sprint("square", row, col): {a, row*4 + (col+1)%4, (a + 4) % 16, (row+1)%4*4 + (col+1)%4}}
		if a < 4 {
			groups[fmt.Sprint("row", a)], groups[fmt.Sprint("column", a)] = [4]int{4 * a, 4*a + 1, 4*a + 2, 4*a + 3}, [4]int{a, a + 4, a + 8, a + 12}
		}
		if a == 0 {
			groups["diagonal"], groups["antidiagonal"] = [4]int{0, 5, 10, 15}, [4]int{3, 6, 9, 12}
		}
		for name, squares := range groups {
			for feature := range 4 {
				differs := func(square int) bool { return cells[square] == 0 || (cells[square]^cells[squares[0]])>>feature&1 != 0 }
				if !slices.ContainsFunc(squares[:], differs) {
					wins = append(wins, fmt.Sprint(name, " ", feature, cells[squares[0]]>>feature&1))
				}
			}
		}
	}
	return wins
}

func TestQuartoBoards(t *testing.T) {
	_, cases := quarto(t)
	alone, counts := map[string]bool{}, map[string]int{}
	for _, c := range cases {
		cells := c.Memory[0].Value.Values
		wins := winsOf(cells)
		pieces := slices.DeleteFunc(slices.Sorted(slices.Values(cells)), func(cell uint32) bool { return cell == 0 })
		if counts[c.Group]++; len(slices.Compact(slices.Clone(pieces))) != len(pieces) || c.Expect.Returns[0].Value != min(uint32(len(wins)), 1) {
			t.Errorf("%s: the board %v has the wins %v, or a piece twice", c.Name, cells, wins)
		}
		switch {
		case c.Group == "single_wins" && len(wins) == 1:
			alone[wins[0]] = true
		case c.Group == "single_wins", c.Group == "near_misses" && len(wins) > 0, c.Group == "several_wins" && len(wins) < 2, c.Measured != (c.Group == "play"):
			t.Errorf("%s, in %s, has the wins %v", c.Name, c.Group, wins)
		}
	}
	if len(alone) != 26*4*2 || counts["play"] != 1000 {
		t.Errorf("%d ways of winning alone, and the groups %v", len(alone), counts)
	}
}

func TestQuartoCatchesMistakes(t *testing.T) {
	l, cases := quarto(t)
	right := guesttest.Open(t, testkit.Root("benchmarks", "m68k", "win"), "mask.s")[0].Text
	for _, mistake := range []struct{ name, old, new, want string }{
		{"none", "", "", ""},
		{"keeps a value in a scratch register", "%d5", "%d2", "win returned"},
		{"trusts the upper bits of the result", "and.b	%d0,%d5", "and.b %d0,%d5; cmp.w #31,%d0; bls.s 1f; clr.b %d5; 1:", "win returned false"},
		{"leaves the board", "and.w	#3,%d4", "nop", "get was called with col = 6, which must be from 0 to 3"},
		{"forgets clear features", "not.b	%d6", "clr.b %d6", "win returned false, expected true"},
		{"highlights nothing", "lea	highlight", "lea	get", "the calls to highlight were none, expected (2, 0) (2, 1) (2, 2) (2, 3)"},
		{"loses a register", "/%a2-%a3", "/%a2", "win did not restore a3"},
		{"pops too much", "%d3-%d7/%a2-%a3\n\trts", "%d3-%d7/%a2-%a3; move.l (%sp)+,(%sp); rts", "off by +4"},
		{"reads the board itself", "lea	groups,%a2", "lea groups,%a2; move.b get+48,%d0", "belongs to the lab"},
		{"jumps into get", "lea	get,", "lea	get+2,", "belongs to the lab"},
		{"never ends", "subq.w	#2,%d7", "tst.w %d7", "is this an endless loop?"},
	} {
		t.Run(mistake.name, func(t *testing.T) {
			guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
				s := open(t, l, engine, source.New("win.s", strings.ReplaceAll(right, mistake.old, mistake.new)))
				failures := filter(runAll(t, s, cases...), func(c *result.Case) bool { return !c.Passed })
				if mistake.want == "" != (len(failures) == 0) {
					t.Fatalf("%d cases fail", len(failures))
				}
				if len(failures) > 0 && !strings.Contains(failures[0].Message, mistake.want) {
					t.Errorf("%s: %q, want %q", failures[0].Name, failures[0].Message, mistake.want)
				}
				if ran := filter(failures, func(c *result.Case) bool { return !c.Unrun }); mistake.name == "never ends" && len(ran) != 3 {
					t.Errorf("%d cases ran into the limit, want 3", len(ran))
				}
			})
		})
	}
}

// BenchmarkQuarto is a whole lab on a warm machine. "Empty" returns at once, so it shows what resetting and checking cost.
func BenchmarkQuarto(b *testing.B) {
	l, cases := quarto(b)
	sources := map[string]*source.File{"empty": source.New("win.s", "win: moveq #0,%d0; rts")}
	for _, name := range []string{"divide", "mask", "fast"} {
		sources[name] = guesttest.Open(b, testkit.Root("benchmarks", "m68k", "win"), name+".s")[0]
	}
	noWins := slices.DeleteFunc(slices.Clone(cases), func(c *lab.Case) bool { return c.Expect.Returns[0].Value != 0 })
	for _, name := range []string{"divide", "mask", "fast", "empty"} {
		for _, engine := range guesttest.Engines() {
			b.Run(name+"/"+engine, func(b *testing.B) {
				s := open(b, l, engine, sources[name])
				for b.Loop() {
					runAll(b, s, noWins...)
				}
				totals := s.Totals()
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(noWins)), "ns/case")
				b.ReportMetric(float64(totals.Own.Instructions+totals.Library.Instructions)/b.Elapsed().Seconds()/1e6, "Minstr/s")
			})
		}
	}
}

// BenchmarkColdQuarto is one student's whole lab, from the source: what a grader pays for each.
func BenchmarkColdQuarto(b *testing.B) {
	l, cases := quarto(b)
	for _, name := range []string{"s_divu.s", "c_mod.palm-O0.s", "c_mod.gcc-O2.s"} {
		sources := guesttest.Open(b, testkit.Recorded("conformance", "m68k", "quarto"), name)
		for _, engine := range append(guesttest.Engines(), "auto") {
			b.Run(name+"/"+engine, func(b *testing.B) {
				for b.Loop() {
					session := boot(b, l, engine, sources)
					runAll(b, session, cases...)
					guesttest.Close(b, session.System)
				}
			})
		}
	}
}

// BenchmarkScripts loads each built-in lab and makes its cases.
func BenchmarkScripts(b *testing.B) {
	for _, name := range lab.Builtins() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				l, err := lab.OpenBuiltin(name)
				if err == nil {
					_, err = l.Cases()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func filter(cases []*result.Case, keep func(*result.Case) bool) []*result.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *result.Case) bool { return !keep(c) })
}
