package reports

import (
	"cmp"
	"fmt"
	"html/template"
	"image/color"
	"slices"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/result"
	"perf/profile"
	"perf/reports/internal/chart"
)

// stallColors has shades for the causes of each kind of stall, in the order that bars show them.
// They are reds, oranges and purples, where work is mostly blue and green.
var stallColors = []struct {
	kind   ir.CauseKind
	shades []uint32
}{
	{ir.DataStall, []uint32{0xd55e00, 0xf2a46b, 0x9c4500}},
	{ir.StructuralStall, []uint32{0x96602e}},
	{ir.ControlStall, []uint32{0xcc79a7, 0xe9bfd6, 0x8f3f6b}},
	{ir.MemoryStall, []uint32{0x7443b5, 0xb79ce0, 0x55308a}},
}

// causeColor gives a cause a shade of its kind's colour, by its place among the others of that kind.
func causeColor(cause profile.Cause, among []profile.Cause) color.Color {
	var names []string
	for _, other := range among {
		if other.Kind == cause.Kind && !slices.Contains(names, other.Name) {
			names = append(names, other.Name)
		}
	}
	for _, known := range stallColors {
		if known.kind.String() == cause.Kind {
			return chart.Color(known.shades[slices.Index(names, cause.Name)%len(known.shades)])
		}
	}
	return nil
}

// measuredCauses divides what a result is compared by: the lab's cases, or else the whole run.
func measuredCauses(r *result.Result) []profile.Cause {
	if r.Metric != nil {
		return r.Metric.Causes
	}
	return r.Causes
}

// workAndStalls merges the causes that are work into one, which comes first. With no stall it returns nothing.
func workAndStalls(causes []profile.Cause) []profile.Cause {
	merged := []profile.Cause{{Name: ir.Work.String(), Kind: ir.Work.String()}}
	for _, cause := range causes {
		if cause.IsStall() {
			merged = append(merged, cause)
		} else {
			merged[0].Cycles += cause.Cycles
		}
	}
	if len(merged) == 1 {
		return nil
	}
	return merged
}

// share is a row of a table that has a bar in each.
type share struct {
	Name   string
	Cycles uint64
	Color  template.CSS
}

func newShare(name string, cycles uint64, c color.Color) share {
	r, g, b, _ := cmp.Or(c, workColor).RGBA()
	return share{name, cycles, template.CSS(fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8))} //nolint:gosec // digits
}

var workColor = chart.Color(0x2b7cba)

func causeShares(r *result.Result) (shares []share) {
	for _, cause := range workAndStalls(r.Causes) {
		shares = append(shares, newShare(cause.Name, cause.Cycles, causeColor(cause, r.Causes)))
	}
	return shares
}

func classShares(r *result.Result) (shares []share) {
	for _, class := range r.Classes {
		shares = append(shares, newShare(class.Name, class.Cycles, nil))
	}
	return shares
}

// describeStall is "load-use stall, on line 12".
func describeStall(stall profile.Stall, file string) string {
	switch on := stall.WaitsFor; {
	case on == nil:
		return stall.Name
	case on.File == file:
		return fmt.Sprintf("%s, on line %d", stall.Name, on.Line)
	default:
		return fmt.Sprintf("%s, on %s:%d", stall.Name, on.File, on.Line)
	}
}

// whyStalled says what a line loses most of its cycles to, if that is a tenth of them or more.
func whyStalled(line *profile.Line) string {
	if len(line.Stalls) == 0 || 10*line.Stalls[0].Cycles < line.Cycles {
		return ""
	}
	return describeStall(line.Stalls[0], line.File)
}

func (t *text) causes(v view) {
	causes := workAndStalls(v.Causes)
	if causes == nil {
		return
	}
	rows := [][]string{{"share", "cycles", "cause"}}
	for _, cause := range causes {
		rows = append(rows, []string{percent(cause.Cycles, v.Cycles), v.Of(cause.Cycles), cause.Name})
	}
	t.WriteByte('\n')
	t.table("rrl", rows)
}

// causeTable sets the implementations' work and stalls side by side, with the header first. With no stall it is empty.
func causeTable(standings []standing) [][]string {
	unit := standings[0].view.unit
	header := []string{unit.Named("cycles")}
	var names []string
	var columns [][]profile.Cause
	for _, s := range standings {
		if !s.Correct {
			continue
		}
		causes := workAndStalls(s.view.Causes)
		for _, cause := range causes {
			if !slices.Contains(names, cause.Name) {
				names = append(names, cause.Name)
			}
		}
		if causes == nil && s.Result.Causes != nil {
			causes = []profile.Cause{{Name: ir.Work.String(), Cycles: s.view.Cycles}}
		}
		header, columns = append(header, s.Name), append(columns, causes)
	}
	if names == nil {
		return nil
	}
	rows := [][]string{header}
	for _, name := range names {
		row := []string{name}
		for _, causes := range columns {
			row = append(row, cyclesOf(name, causes, unit))
		}
		rows = append(rows, row)
	}
	return append(rows, rateRows(standings)...)
}

func cyclesOf(name string, causes []profile.Cause, unit unit) string {
	if causes == nil {
		return "?" // a result saved by a release that did not record them
	}
	if i := slices.IndexFunc(causes, func(c profile.Cause) bool { return c.Name == name }); i >= 0 {
		return unit.Of(causes[i].Cycles)
	}
	return "0"
}

// rateRows has a row for each rate that some implementation has.
func rateRows(standings []standing) (rows [][]string) {
	for _, rate := range rates {
		row := []string{rate.title}
		for _, s := range standings {
			if part, whole, ok := rate.of(s.Result); s.Correct && ok {
				row = append(row, percent(part, whole))
			} else if s.Correct {
				row = append(row, "")
			}
		}
		if strings.Join(row[1:], "") != "" {
			rows = append(rows, row)
		}
	}
	return rows
}
