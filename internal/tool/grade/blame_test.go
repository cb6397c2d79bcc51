package grade_test

import (
	"strings"
	"testing"

	"perf/internal/tool/grade"
)

func TestACaseThatEveryoneFailsIsFlagged(t *testing.T) {
	folder := files{"lab.star": `lab(name = "double", isa = "m68k", call = "double", cases = [
	case("sound", registers = {"d0": 1}, expect = expect(returns = 2)), case("slip", registers = {"d0": 2}, expect = expect(returns = 5))])`}.folder(t)
	c := run(t, folder, grade.Request{Paths: []string{files{"a.s": doubler(0), "b.s": doubler(1), "c.s": wrongDoubler}.folder(t)}})
	if got := strings.Count(c.flags(), "nearly the whole class fails slip: is the lab right?"); got != 3 || !strings.Contains(read(c.out, "index.html"), "fails slip") {
		t.Error(c.flags())
	}
}

func TestTheMedianOfTwoLiesBetweenThem(t *testing.T) {
	c := run(t, doubling(t, ""), grade.Request{Paths: []string{files{"a.s": doubler(0), "b.s": wrongDoubler}.folder(t)}})
	if page := read(c.out, "index.html"); !strings.Contains(page, "<dd>50") {
		t.Errorf("%.3000s", page[strings.Index(page, "<dl"):])
	}
}
