package match

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	spacing, whitespace, anyCase := Leniency{Spacing: true}, Leniency{Whitespace: true}, Leniency{Case: true}
	for _, c := range []struct {
		rule       Rule
		text, want string // the share that is right and the message; "" for a pass
	}{
		{Exactly("a\nb\n"), "a\nb\n", ""},
		{Exactly("a\nb\n"), "a\nc\n", `1/2 line 2 of it has "a\nc\n", expected "a\nb\n"`},
		{Text{Want: "a\nb\n"}, "a\r\nb\r\n", ""},
		{Text{Want: "a\n"}, "a", `1/2 it ends where it should go on with ""`},
		{Text{"Sum: 3\n", spacing}, "\n  Sum:\t 3 \x00\n\n", ""},
		{Text{"Sum: 3\n", spacing}, "\nSum:3", `0/1 line 2 of it is "Sum:3", expected "Sum: 3"`},
		{Text{"Sum: 3\n", whitespace}, "Sum:\n3", ""},
		{Text{"Sum: 3", anyCase}, "SUM: 3", ""},
		{Text{"a\nb\nc\nd", spacing}, "a\nc\nd", `3/4 line 2 of it is "c", expected "b"`},
		{Text{"a", spacing}, "a\nb", `1/2 it should have ended, but line 2 is "b"`},
		{Contains{[]string{"one", "TWO"}, anyCase}, "One, and two", ""},
		{Contains{Pieces: []string{"one", "two"}}, "two, one", `1/2 it should have "two" after "one"`},
		{Lacks{[]string{"error"}, anyCase}, "ERROR", `0/0 it should not have "error"`},
		{Pattern{regexp.MustCompile(`(?m)^\d+$`), ""}, "x\r\n12\r\n", ""},
		{Pattern{regexp.MustCompile(`\d`), "a digit"}, "x", "0/0 it should have a digit"},
		{Numbers{Want: []float64{1, 9, -4, 2.5, 7}}, "Pick 1-9: -4, then +2.50 and 007.", ""},
		{Numbers{Want: []float64{1, 2, 3}}, "1 5 3", "2/3 after the first 1, the numbers in it are 5, 3; expected 2, 3"},
		{Numbers{Want: []float64{1}}, "1 1", "1/2 after the first 1, the numbers in it are 1; expected none"},
		{Numbers{Want: []float64{3.14}, Within: 0.01}, "3.1415927", ""},
		{Numbers{Want: []float64{4, 6}, Others: true}, "Enter 2 numbers: 4 5 6 7", ""},
		{Numbers{Want: []float64{4, 6}, Others: true}, "6 4", "1/2 it should have the number 6 after 4"},
		{All{Exactly("a"), Lacks{Pieces: []string{"c"}}}, "b", `1000/2000 line 1 of it has "b", expected "a"`},
		{Any{Exactly("a"), Exactly("b")}, "b", ""},
	} {
		got := ""
		if miss := c.rule.Check("it", c.text); miss != nil {
			got = fmt.Sprintf("%d/%d %s", miss.Right.Part, miss.Right.Whole, miss.Message)
		}
		if got != c.want {
			t.Errorf("%+v on %q\n got: %s\nwant: %s", c.rule, c.text, got, c.want)
		}
	}
}

func TestDiffPassesOverWhatIsIgnored(t *testing.T) {
	const text = "0\n1\nA\n\nb\nx\nd\n"
	got := Text{"0\n1\na\nb\nc\nd\n", Leniency{Case: true, Spacing: true}}.Check("it", text).Diff(text)
	if want := "- expected, + actual\n  A\n  b\n- c\n+ x\n  d"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAFloodIsComparedInBoundedWork(t *testing.T) {
	flood := strings.Repeat("again\n", 100_000)
	miss := Text{Want: strings.Repeat("line\n", 100_000)}.Check("it", flood)
	if miss.Right.Part != 0 || strings.Count(miss.Diff(flood), "\n") > 40 {
		t.Errorf("%+v is right, and the diff is:\n%.400s", miss.Right, miss.Diff(flood))
	}
}

func TestDoingNothingIsNoProgress(t *testing.T) {
	before, want := []uint32{0, 0, 0, 0, 0, 0}, []uint32{1, 1, 1, 1, 0, 0}
	for part, got := range [][]uint32{before, {1, 1, 1, 0, 1, 1}, {1, 1, 0, 0, 0, 0}, {1, 1, 1, 1, 1, 0}} {
		if share := Progress(got, want, before); share != (Share{part, 4}) {
			t.Errorf("%v is %v right, want %d of 4", got, share, part)
		}
	}
}
