package reports

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/result"
	"perf/profile"
)

// cacheTable has a row for each of a run's caches, with the header first. With none it is empty.
func cacheTable(r *result.Result) [][]string {
	if r.Caches == nil {
		return nil
	}
	header := []string{"", "accesses", "misses", "miss rate"}
	if len(r.Cases) > 1 {
		header[0] = "all cases"
	}
	var rows [][]string
	for level, c := range r.Caches.All() {
		row := []string{level.Title(), grouped(c.Accesses), grouped(c.Misses), percent(c.Misses, c.Accesses)}
		if c.MissKinds != nil {
			header = append(header[:4], "compulsory", "capacity", "conflict")
			row = append(row, grouped(c.Compulsory), grouped(c.Capacity), grouped(c.Conflict))
		}
		rows = append(rows, row)
	}
	for i, row := range rows { // not every cache need classify its misses
		rows[i] = append(row, make([]string, len(header)-len(row))...)
	}
	return append([][]string{header}, rows...)
}

func describePredictor(p *outcome.Predictions) string {
	return fmt.Sprintf("The predictor was wrong about %s of %s branches (%s).",
		grouped(p.Mispredicted), grouped(p.Branches), percent(p.Mispredicted, p.Branches))
}

func (t *text) caches(r *result.Result) {
	if rows := cacheTable(r); rows != nil {
		t.WriteByte('\n')
		t.table("l"+strings.Repeat("r", len(rows[0])-1), rows)
	}
	if r.Predictor != nil {
		t.line("\n%s", describePredictor(r.Predictor))
	}
}

// cacheView is the part of a report that is about its caches.
type cacheView struct {
	Table  [][]string
	Levels []outcome.Level
	Lines  []*profile.Line // that miss, the most first
	Advice []result.Observation
	Areas  []areaView
}

// areaView is the data under one label, with its addresses against time.
type areaView struct {
	result.Area
	Picture *image.NRGBA
}

func viewCaches(r *result.Result) *cacheView {
	const mostLines, mostAreas = 10, 8
	if r.Caches == nil {
		return nil
	}
	v := &cacheView{Table: transposed(cacheTable(r))} // a column for each cache fits a phone
	for level := range r.Caches.All() {
		v.Levels = append(v.Levels, level)
	}
	v.Lines = first(mostFirst(r.Lines, func(l *profile.Line) uint64 { return l.Misses.DCache + l.Misses.ICache + l.Misses.L2 }), mostLines)
	if r.Locality == nil {
		return v
	}
	if r.Advice == nil || r.Advice.Telling != result.DiscloseNothing {
		v.Advice = r.Locality.Observations()
	}
	for _, area := range first(r.Locality.Areas, mostAreas) {
		v.Areas = append(v.Areas, areaView{area, drawAccesses(area, r.Locality.Accesses)})
	}
	return v
}

func mispredictedLines(r *result.Result) []*profile.Line {
	const most = 10
	if r.Predictor == nil {
		return nil
	}
	return first(mostFirst(r.Lines, func(l *profile.Line) uint64 { return *l.Mispredicted }), most)
}

// mostFirst keeps the lines that have some of a count.
func mostFirst(lines []*profile.Line, count func(*profile.Line) uint64) []*profile.Line {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l *profile.Line) bool { return count(l) == 0 })
	slices.SortStableFunc(lines, func(x, y *profile.Line) int { return cmp.Compare(count(y), count(x)) })
	return lines
}

// Blue and orange differ for colour-blind readers, and both show on a light page and a dark one.
var hitColor, missColor = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}, color.NRGBA{0xd5, 0x5e, 0x00, 0xff}

// drawAccesses has time run to the right and addresses upward. A spot takes the colour that most of its accesses have.
func drawAccesses(area result.Area, duration uint64) *image.NRGBA {
	const widest, tallest = 512, 96
	span := uint64(area.Highest-area.Lowest) + 1
	width, height := int(min(duration, widest)), int(min(span, tallest))
	balance := map[image.Point]int{}
	for _, a := range area.Sample {
		spot := image.Pt(int(a.Time*uint64(width)/duration), height-1-int(uint64(a.Address-area.Lowest)*uint64(height)/span))
		if a.Missed {
			balance[spot]++
		} else {
			balance[spot]--
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for spot, misses := range balance {
		shade := hitColor
		if misses >= 0 {
			shade = missColor
		}
		picture.SetNRGBA(spot.X, spot.Y, shade)
	}
	return picture
}
