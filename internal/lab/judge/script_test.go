package judge

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/lab"
	"perf/internal/lab/rubric"
	"perf/internal/result"
	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

func load(script string) (*lab.Lab, []*lab.Case, error) {
	l, err := lab.Load(fstest.MapFS{"lab.star": {Data: []byte(script)}}, "mine")
	if err != nil {
		return nil, nil, err
	}
	cases, err := l.Cases()
	return l, cases, err
}

// double(word *values, word count) doubles count words, and returns the last.
const double = `
double:	move.l 4(%sp),%a0
	move.w 8(%sp),%d1
	bra.s 2f
1:	move.w (%a0),%d0
	add.w %d0,%d0
	move.w %d0,(%a0)+
2:	dbra %d1,1b
	rts
quit:	stop #0x2000
`

func TestExpectations(t *testing.T) {
	const setup = `buffers = {"v": u16([1, 2, 300])}, args = ["v", u16(2)], `
	for arguments, want := range map[string]string{
		setup + `expect = expect(returns = u16(4), memory = {"v": u16([2, 4, 300])}, writes_only = {"v": 4})`: "",
		setup + `expect = expect(returns = one_of(u16(3), u16(4)), registers = {"D1": u16(-1)})`:              "",
		setup + `expect = expect(returns = one_of(u16(3), u16(-20)))`:                                         "double returned 4, expected 3 or -20 (0xffec)",
		setup + `expect = expect(memory = {"v": u16([2, 4, 600])})`:                                           "v[2] is 300 (0x12c), expected 600 (0x258) (1 of its 3 values are wrong)",
		setup + `expect = expect(writes_only = {"v": 2})`:                                                     "it changed memory that is not its own, at ",
		setup + `expect = expect(output = "hi")`:                                                              `line 1 of the output has "", expected "hi"`,
		setup + `check = lambda run: "saw %s" % run.read("v", 3, size = 2)`:                                   "saw [2, 4, 300]",
		setup + `check = lambda run: verdict(run.register("d0") & 0xffff == 4 and run.returned)`:              "",
		setup + `max_cycles = 50`:                   "still running after the limit of 50 cycles",
		setup + `max_cycles = 50, ends = ["limit"]`: "",
		`call = "quit"`:                             "quit ended the program instead of returning",
		`call = "triple"`:                           "the program has no label triple",
		`args = [0x20001, u16(1)]`:                  "address error",
		`args = [0x20000, u16(1)], memory = {0x20000: u8("AB")}, expect = expect(memory = {0x20000: u16(0x8284)})`: "",
	} {
		l, cases, err := load(fmt.Sprintf(`lab(name = "a", isa = "m68k", call = "double", cases = [case("c", %s)])`, arguments))
		if err != nil {
			t.Fatal(err)
		}
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			// The second run shows that a reset leaves nothing behind.
			for _, got := range runAll(t, open(t, l, engine, source.New("d.s", double)), cases[0], cases[0]) {
				if got.Passed != (want == "") || !strings.HasPrefix(got.Message, want) {
					t.Errorf("%s\n got: %q\nwant: %q", arguments, got.Message, want)
				}
			}
		})
	}
}

func TestRubric(t *testing.T) {
	l, cases, err := load(`
def one(name, group, want):
    return case(name, group = group, buffers = {"v": u16(1)}, args = ["v", u16(1)], check = lambda run: verdict(want, "why", notes = 5))
lab(name = "a", isa = "m68k", call = "double",
    cases = [one("a", "some", True), one("b", "some", False), one("c", "some", False), one("d", "unclear", None)],
    rubric = [
        item("partial", 10, groups = ["some"]),
        item("whole", 10, groups = ["some"], partial = False),
        item("unclear", 10, groups = ["unclear"]),
        item("speed", 10, groups = ["unclear"], rule = linear(1000, 2000)),
        item("style", 5, for_person = "read it"),
        item("judged", 20, groups = ["some"], judge = lambda s: mark(s.cases[0].notes + 0.5, s.files[0])),
    ])`)
	if err != nil {
		t.Fatal(err)
	}
	session := open(t, l, engine.Interp, source.New("d.s", double))
	r := &result.Result{Files: []string{"in/d.s"}, Cases: runAll(t, session, cases...)}
	err = rubric.Score(l, r, lab.Code{}, &session.evidence, false)
	var marks [][]any
	for _, m := range r.Rubric {
		marks = append(marks, []any{m.Name, m.Points, m.MaxPoints, m.ForPerson, m.Message})
	}
	const want = "[[partial 3.33 10 false 1 of 3 cases pass; b: why] [whole 0 10 false 1 of 3 cases pass, and all must; b: why] [unclear 0 10 true d: why] " +
		"[speed 0 10 true efficiency counts only where the program is right, and the lab could not judge every case] " +
		"[style 0 5 true read it] [judged 5.5 20 false d.s]]"
	if got := fmt.Sprint(marks); got != want || err != nil {
		t.Errorf("got %s and %v\nwant %s", got, err, want)
	}
}
