package chart

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func samples(t *testing.T) map[string]*Chart {
	t.Helper()
	boxes, err := Boxes([]string{"thin", "wide"}, [][]float64{{5000, 5000, 5001}, {1, 900, 40000}}, "cycles")
	if err != nil {
		t.Fatal(err)
	}
	var clouds []Cloud
	for i := range 6 {
		clouds = append(clouds, Cloud{Name: fmt.Sprint("version-", i), X: []float64{100}, Y: []float64{float64(1000 + i)}})
	}
	return map[string]*Chart{
		"bars": Bars([]Bar{
			{Caption{Label: "slow", Code: "divu swap", Value: "1,000", Ratio: "10×"}, []Part{{Name: "divide", Length: 990}, {Name: "branch", Length: 10}}},
			{Caption{Label: "wrong", Value: "does not finish"}, nil},
		}, "cycles"),
		"nothing": Bars([]Bar{{Caption{Label: "empty", Value: "0"}, []Part{{Name: "move"}}}}, "cycles"),
		"boxes":   boxes,
		"points":  Points(clouds, "bytes", "cycles"),
		"curves": Curves([]string{"1", "2", "4"}, []Curve{{"a", []float64{100, 50, 0}}, {"b", []float64{99, math.NaN(), 1}}},
			"ways", "misses", "%"),
		"code": Listings([]Listing{{Caption{Label: "a"}, []CodeLine{{Label: "loop", Text: "divu #4,%d0", Cost: 140, Marked: true}}}}, "cycles"),
	}
}

func svgOf(t *testing.T, c *Chart) string {
	t.Helper()
	var out strings.Builder
	if err := c.Write(&out, "svg"); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var drawnText = regexp.MustCompile(`<text textLength="([\d.]+)" [^>]*?x="([-\d.]+)" y="([-\d.]+)"[^>]*font-size:([\d.]+)px[^>]*>([^<]*)`)

// The lengths are in the file, so this holds in whatever font a viewer has.
func TestNoTextOverlapsOrLeavesThePage(t *testing.T) {
	type box struct {
		text                   string
		left, right, foot, top float64
	}
	for name, c := range samples(t) {
		for _, look := range []Look{{}, {Slide: true}, {Slide: true, Log: true, Dark: true}} {
			c.Look, c.Title = look, "A title that is a good deal too long for one line of a slide, and so takes two"
			var boxes []box
			for _, m := range drawnText.FindAllStringSubmatch(svgOf(t, c), -1) {
				number := func(i int) float64 { n, _ := strconv.ParseFloat(m[i], 64); return n }
				if m[5] != c.YLabel && !strings.HasPrefix(m[5], c.YLabel+" (") { // which is turned
					boxes = append(boxes, box{m[5], number(2), number(2) + number(1), -number(3), -number(3) + 0.7*number(4)})
				}
			}
			if len(boxes) < 4 {
				t.Fatalf("%s has only the texts %v", name, boxes)
			}
			for i, b := range boxes {
				meets := func(o box) bool { return b.left < o.right && o.left < b.right && b.foot < o.top && o.foot < b.top }
				if slices.ContainsFunc(boxes[:i], meets) || b.left < 0 || b.right > float64(c.fitted(usualWidth).size.X) {
					t.Errorf("%s %+v: %q is over other text, or off the page", name, look, b.text)
				}
			}
		}
	}
}

func TestEveryPointIsNamed(t *testing.T) {
	if got := strings.Count(svgOf(t, samples(t)["points"]), ">version-"); got != 6 {
		t.Errorf("%d of 6 points that lie together are named", got)
	}
}

func TestAThinBoxHasItsNumbers(t *testing.T) {
	if drawn := svgOf(t, samples(t)["boxes"]); !strings.Contains(drawn, ">median 5,000<") || !strings.Contains(drawn, ">5,000–5,001<") {
		t.Error(drawn)
	}
}

func TestTheKeyFollowsTheParts(t *testing.T) {
	c := Bars([]Bar{
		{Parts: []Part{{Name: "first", Length: 1}, {Name: "wide", Length: 100}, {Name: "third", Length: 1}}},
		{Parts: []Part{{Name: "first", Length: 1}, {Name: "second", Length: 1}, {Name: "third", Length: 1}}},
	}, "")
	var names []string
	for _, entry := range c.fitted(usualWidth).entries {
		names = append(names, entry.name)
	}
	if got := strings.Join(names, " "); got != "first second third" {
		t.Errorf("the key is %q", got)
	}
}

func TestASlideIsFullHD(t *testing.T) {
	c := samples(t)["bars"]
	c.Slide = true
	var out bytes.Buffer
	if err := c.Write(&out, "png"); err != nil {
		t.Fatal(err)
	}
	if size, err := png.DecodeConfig(&out); err != nil || size.Width != 1920 || size.Height != 1080 || c.SlideType() < 24 {
		t.Errorf("it is %d by %d, with type of %v points: %v", size.Width, size.Height, c.SlideType(), err)
	}
}
