package rubric_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/core/outcome"
	"perf/internal/lab"
	"perf/internal/lab/rubric"
	"perf/internal/result"
)

// The expected marks are worked by hand from the formulas in docs/reference/lab-rubric.md.

func labWith(t *testing.T, items string) *lab.Lab {
	t.Helper()
	script := fmt.Sprintf(`lab(name = "a", isa = "any", cases = lambda r: [case("c")], rubric = [%s])`, items)
	l, err := lab.Load(fstest.MapFS{"lab.star": {Data: []byte(script)}}, "a")
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// outcomes reads cases such as "100 -70 ?5 h30": their cycles, after a sign for failed, unsure or hidden.
func outcomes(text string) (cases []*result.Case) {
	for word := range strings.FieldsSeq(text) {
		c := &result.Case{Name: word, Passed: !strings.Contains(word, "-"), Unsure: strings.Contains(word, "?"), Hidden: word[0] == 'h'}
		_, _ = fmt.Sscan(strings.TrimLeft(word, "h-?"), &c.Cycles)
		cases = append(cases, c)
	}
	return cases
}

func score(t *testing.T, l *lab.Lab, cases string, evidence *rubric.Evidence) []result.Mark {
	t.Helper()
	r := &result.Result{Status: outcome.OK, Files: []string{"in/win.s"}, Cases: outcomes(cases)}
	if err := rubric.Score(l, r, lab.Code{}, evidence, false); err != nil {
		t.Fatal(err)
	}
	return r.Rubric
}

func TestPoints(t *testing.T) {
	for _, c := range []struct{ item, cases, want string }{
		{``, "1 1 1", "10"},
		{``, "1 1 -1", "6.67"},
		{``, "-1 -1", "0"},
		{``, strings.Repeat("1 ", 9999) + "-1", "9.99"}, // 9.999 must not round to full marks
		{`partial = False`, "1 1 -1", "0"},
		{``, "1 ?1", "open"},
		{``, "", "open"},
		{`for_person = "read it"`, "1", "open"},
		{`named = "win.s"`, "-1", "10"},
		{`named = "Win.s"`, "1", "0"},
		{`judge = lambda s: mark(len(s.cases))`, "1 -1 h1", "3"},
		{`rule = linear(100, 200)`, "100", "10"},
		{`rule = linear(100, 200)`, "100 151", "7.45"},
		{`rule = linear(100, 200)`, "200", "0"},
		{`rule = linear(100, 200)`, "1 -1", "0"},
		{`rule = linear(100, 200)`, "1 ?1", "open"},
		{`rule = linear(100, 200), metric = "worst_cycles"`, "100 151", "4.9"},
		{`rule = linear(100, 200), metric = "total_cycles"`, "100 25", "7.5"},
		{`rule = ratio(100, within = 1.1)`, "110", "10"},
		{`rule = ratio(100, within = 1.1)`, "111", "9.91"},
		{`rule = ratio(1)`, "2000", "0.01"}, // half a hundredth goes up
		{`rule = tiers({10: 10, 20: 4})`, "10", "10"},
		{`rule = tiers({10: 10, 20: 4})`, "10 11", "4"},
		{`rule = tiers({10: 10, 20: 4})`, "21", "0"},
		{`rule = rank()`, "1", "open"},
	} {
		mark := score(t, labWith(t, `item("i", 10, `+c.item+`)`), c.cases, &rubric.Evidence{})[0]
		got := mark.Points.String()
		if mark.Open() {
			got = "open"
		}
		if got != c.want {
			t.Errorf("%s on %.20q gives %s, want %s: %s", c.item, c.cases, got, c.want, mark.Message)
		}
	}
}

func TestAProgramThatDoesNotAssembleEarnsOnlyForItsName(t *testing.T) {
	l := labWith(t, `item("a", 1), item("b", 2, rule = linear(1, 2)), item("c", 3, code = [forbid(helpers = True)]), item("d", 4, named = "win.s")`)
	var points []result.Points
	for _, mark := range score(t, l, "", nil) {
		points = append(points, mark.Points)
	}
	if got := fmt.Sprint(points); got != "[0 0 0 4]" {
		t.Error(got)
	}
}

func TestAPrivateSeedMovesEfficiencyToTheHiddenCases(t *testing.T) {
	l := labWith(t, `item("i", 10, rule = linear(0, 100))`)
	open := score(t, l, "10 h50", &rubric.Evidence{})[0]
	seeded := score(t, l.WithSeed(5), "10 h50", &rubric.Evidence{})[0]
	if open.Points != 7*result.Point || seeded.Points != 5*result.Point {
		t.Errorf("%s points without a seed and %s with one, want 7 and 5", open.Points, seeded.Points)
	}
}

func TestAJudgesMessageNeverComesFromAHiddenCase(t *testing.T) {
	l := labWith(t, `item("i", 10, judge = lambda s: mark(len(s.cases), s.cases[-1].name))`)
	if mark := score(t, l, "1 h2", &rubric.Evidence{})[0]; mark.Message != "hidden cases decided this" {
		t.Error(mark.Message)
	}
}

func TestRank(t *testing.T) {
	l := labWith(t, `item("i", 10, rule = rank(least = 4))`)
	for _, c := range []struct {
		others, better int
		want           string
	}{{0, 0, "10"}, {3, 0, "10"}, {3, 1, "8"}, {3, 3, "4"}, {7, 2, "8.29"}} {
		mark := score(t, l, "1", &rubric.Evidence{})[0]
		rubric.Rank(l, &mark, c.others, c.better)
		if mark.Open() || mark.Points.String() != c.want {
			t.Errorf("behind %d of %d: %+v, want %s", c.better, c.others, mark, c.want)
		}
	}
}
