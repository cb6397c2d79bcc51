package course

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"perf/internal/result"
)

// Named lists the students who are in a team, or for whom the course makes an exception.
func (c *Course) Named() []string {
	var members []string
	for _, team := range slices.Sorted(maps.Keys(c.Teams)) {
		members = append(members, c.Teams[team]...)
	}
	return slices.Concat(members, c.Excused, slices.Sorted(maps.Keys(c.Extensions)), slices.Sorted(maps.Keys(c.Submitted)))
}

func (c *Course) deadline(id string) time.Time {
	if extended, ok := c.Extensions[id]; ok {
		return extended
	}
	return c.Due
}

func (c *Course) overdue(id string, at time.Time) bool {
	return at.After(c.deadline(id).Add(time.Duration(c.GraceMinutes) * time.Minute))
}

// Choose returns the index of the attempt that counts. They come in the order in which they were found.
func (c *Course) Choose(id string, attempts []result.When) int {
	order, times := make([]int, len(attempts)), make([]time.Time, len(attempts))
	for i, attempt := range attempts {
		order[i] = i
		times[i], _ = c.parseTime(attempt.Time, 0) // zero if unknown
	}
	if !slices.ContainsFunc(times, time.Time.IsZero) {
		slices.SortStableFunc(order, func(x, y int) int { return times[x].Compare(times[y]) })
	}
	switch c.Attempt {
	case First:
		return order[0]
	case LastOnTime:
		for _, i := range slices.Backward(order) {
			if late := attempts[i].Late; !times[i].IsZero() && !c.overdue(id, times[i]) || late != nil && !*late {
				return i
			}
		}
	}
	return order[len(order)-1]
}

// Lateness is the course's verdict on the time of an attempt.
type Lateness struct {
	Percent result.Points // of the points earned, to take off
	Reason  string        // empty if it is not known to be late
	Doubt   string
	Open    bool // it is late, by an amount that only a person can say
}

// Judge says how late a student's attempt is.
func (c *Course) Judge(id string, when result.When) Lateness {
	at, known := c.Submitted[id]
	if stamped, err := c.parseTime(when.Time, 0); !known && err == nil {
		at, known = stamped, true
	}
	markedLate, costs := when.Late != nil && *when.Late, c.LatePercent > 0 || c.LateDays != nil
	switch {
	case c.Due.IsZero() && markedLate:
		return Lateness{Doubt: "the LMS marks it late"}
	case c.Due.IsZero(), !known && when.Late != nil && !markedLate, known && !c.overdue(id, at):
		return Lateness{}
	case !known && markedLate:
		return Lateness{Doubt: "the LMS marks it late, and does not say by how much: give its time under submitted in the course file", Open: costs}
	case !known:
		return Lateness{Doubt: "the time of submission is unknown, so no late penalty is taken"}
	}
	// Days are the calendar's, so that a change of the clocks moves no one into the next.
	due := c.deadline(id).In(c.location())
	days := max(1, int(at.Sub(due)/(24*time.Hour)))
	for at.After(due.AddDate(0, 0, days)) {
		days++
	}
	const layout = "2006-01-02 15:04 MST"
	l := Lateness{Percent: min(result.Points(days)*c.LatePercent, 100*result.Point)}
	l.Reason = fmt.Sprintf("handed in %s, due %s: day %d, at %s%% a day", at.In(due.Location()).Format(layout), due.Format(layout), days, c.LatePercent)
	if c.LateDays != nil && days > *c.LateDays {
		l.Percent, l.Reason = 100*result.Point, fmt.Sprintf("%s, and nothing counts after day %d", l.Reason, *c.LateDays)
	}
	return l
}
