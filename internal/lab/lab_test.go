package lab

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestMistakesInALab(t *testing.T) {
	const head = `lab(name = "a", isa = "m68k", `
	for script, want := range map[string]string{
		"x = 1":                                     "mine/lab.star: the script never calls lab(...)",
		"x = (":                                     "mine/lab.star:1:6: got end of file, want primary expression",
		"\ncase('a', mesured = True)":               `mine/lab.star:2: case: unexpected keyword argument "mesured"`,
		"u8([1, 256])":                              "mine/lab.star:1: u8: 256 does not fit 8 bits",
		"case('a', memory = {'m': [1]})":            `mine/lab.star:1: case: in memory, at "m": [1] has no size: write u8(...), u16(...) or u32(...)`,
		`load("other.star", "y")`:                   "mine/other.star:2: floored division by zero",
		`load("loop.star", "x")`:                    "mine/loop.star:1: cannot load loop.star: the files load each other in a circle",
		`read("../notes")`:                          "mine/lab.star:1: read: cannot read notes: ",
		"canvas(4, 4).fill(2, 2, 3, 1, 0)":          "mine/lab.star:1: fill: 3 by 1 at (2, 2) is not inside canvas(4, 4)",
		head + "cases = [])":                        "mine/lab.star:1: a lab needs from 1 to 100000 cases, and this has 0",
		head + "cases = [case('a'), case('a')])":    `mine/lab.star:1: two cases are named "a"`,
		head + "cases = [1])":                       "mine/lab.star:1: in cases: 1 does not belong here",
		head + "cases = [case('a')], format = 2)":   "mine/lab.star:1: lab: it is in format 2, and this perf reads up to 1: get a newer one",
		head + "cases = [case('a')], metric = 'x')": `mine/lab.star:1: lab: there is no metric "x"`,
		head + "cases = [case('a')], rubric = [item('i', 1, groups = ['g'])])": `mine/lab.star:1: no case is in the group "g"`,
	} {
		if _, _, err := load(script); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got: %v\nwant: %s", script, err, want)
		}
	}
}

func load(script string) (*Lab, []*Case, error) {
	l, err := Load(fstest.MapFS{
		"lab.star":   {Data: []byte(script)},
		"other.star": {Data: []byte("x = 1\ny = x // 0")},
		"loop.star":  {Data: []byte(`load("loop.star", "x")`)},
	}, "mine")
	if err != nil {
		return nil, nil, err
	}
	cases, err := l.Cases()
	return l, cases, err
}

func TestAVariantLeavesItsLabAlone(t *testing.T) {
	l, public, err := load(`lab(name = "a", isa = "m68k", settings = {"cc": "one"}, cases = lambda r: [case("n%d" % r.below(1000000))])`)
	if err != nil {
		t.Fatal(err)
	}
	variant := l.WithSeed(7).WithSetting("cc", "other").WithRubric()
	seeded, err := variant.Cases()
	if err != nil || len(seeded) != 2 || !seeded[1].Hidden || variant.Settings["cc"] != "other" || len(variant.Items) != 1 {
		t.Errorf("the variant has the cases %v, %v and %d items: %v", seeded, variant.Settings, len(variant.Items), err)
	}
	again, _ := l.Cases()
	if len(again) != len(public) || l.PrivateSeed != 0 || l.Settings["cc"] != "one" || len(l.Items) != 0 {
		t.Errorf("the original changed: %+v", l)
	}
}
