// Package course reads what belongs to one term rather than to a lab: the roster, the deadline and its exceptions.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has none

	"go.starlark.net/starlark"

	"perf/internal/lab/script"
	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/tool/grade/gradebook"
	"perf/internal/tool/grade/people"
)

const format = 1

// Which attempt counts.
const (
	Last       = "last"
	First      = "first"
	LastOnTime = "last-on-time"
)

// Attempts lists those choices, the default first.
var Attempts = []string{Last, First, LastOnTime}

// Course is a course file, read. The zero value is a course with no roster and no deadline.
// It is stored with the grades, so that a rerun need not name the file again.
type Course struct {
	Roster       map[string]string    `json:"roster,omitempty"` // names by id
	Zone         string               `json:"zone,omitempty"`
	Due          time.Time            `json:"due,omitzero"`
	GraceMinutes int                  `json:"grace_minutes,omitempty"`
	LatePercent  result.Points        `json:"late_percent,omitempty"`
	LateDays     *int                 `json:"late_days,omitempty"`
	Attempt      string               `json:"attempt,omitempty"`
	Extensions   map[string]time.Time `json:"extensions,omitempty"`
	Submitted    map[string]time.Time `json:"submitted,omitempty"`
	Excused      []string             `json:"excused,omitempty"`
	Teams        map[string][]string  `json:"teams,omitempty"` // members by name

	People []*people.Person `json:"-"` // all that the roster says, if it has just been read
}

// Open runs a course file. known is what a download says, by which the roster's column of ids is sought.
func Open(path string, known []people.Claim) (*Course, error) {
	src, err := source.Open(os.DirFS(filepath.Dir(path)), filepath.Base(path), path)
	if err != nil {
		return nil, err
	}
	var c *Course
	declare := func(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		if c != nil {
			return nil, errors.New("a file declares only one course")
		}
		c = &Course{}
		return starlark.None, c.declare(args, kwargs, filepath.Dir(path), known)
	}
	_, err = script.Run(script.NewThread(), src, starlark.StringDict{"course": script.Builtin("course", declare)})
	if err == nil && c == nil {
		err = fmt.Errorf("%s: the file never calls course(...)", path)
	}
	return c, err
}

func (c *Course) declare(args starlark.Tuple, kwargs []starlark.Tuple, folder string, known []people.Claim) (err error) {
	var roster, due string
	var percent starlark.Value = starlark.MakeInt(0)
	extensions, submitted, excused := starlark.NewDict(0), starlark.NewDict(0), starlark.NewList(nil)
	teams := starlark.NewDict(0)
	written, days := format, -1
	if err := starlark.UnpackArgs("course", args, kwargs,
		"roster?", &roster, "due?", &due, "zone?", &c.Zone, "grace_minutes?", &c.GraceMinutes, "late_percent?", &percent, "late_days?", &days,
		"attempt?", &c.Attempt, "extensions?", &extensions, "submitted?", &submitted, "excused?", &excused, "format?", &written,
		"teams?", &teams,
	); err != nil {
		return err
	}
	number, isNumber := starlark.AsFloat(percent)
	_, unknownZone := time.LoadLocation(c.Zone)
	switch {
	case written > format:
		return result.CheckVersion("format", written, format)
	case !isNumber || !(number >= 0 && number <= 100):
		return fmt.Errorf("late_percent is from 0 to 100, not %s", percent)
	case c.GraceMinutes < 0:
		return errors.New("grace_minutes cannot be negative")
	case c.Attempt != "" && !slices.Contains(Attempts, c.Attempt):
		return fmt.Errorf("attempt is one of %s, not %q", strings.Join(Attempts, ", "), c.Attempt)
	case due == "" && (number > 0 || days >= 0 || extensions.Len()+submitted.Len() > 0 || c.Attempt == LastOnTime):
		return errors.New(`late work needs a deadline, as in due = "2027-05-05 23:59"`)
	case unknownZone != nil || c.Zone == "Local" || due != "" && c.Zone == "":
		return fmt.Errorf(`zone must name the course's time zone, as in "America/Chicago", not %q`, c.Zone)
	}
	if c.LatePercent = result.PointsOf(number); days >= 0 {
		c.LateDays = &days
	}
	for id := range excused.Elements() {
		c.Excused = append(c.Excused, idOf(id))
	}
	if err := c.declareTeams(teams); err != nil {
		return err
	}
	if due != "" {
		if c.Due, err = c.parseTime(due, deadlineSlack); err != nil {
			return err
		}
	}
	if c.Extensions, err = c.times(extensions, deadlineSlack); err != nil {
		return err
	}
	if c.Submitted, err = c.times(submitted, 0); err != nil || roster == "" {
		return err
	}
	if !filepath.IsAbs(roster) {
		roster = filepath.Join(folder, roster)
	}
	c.People, err = gradebook.People(roster, known)
	c.Roster = map[string]string{}
	for _, p := range c.People {
		c.Roster[p.ID] = cmp.Or(c.Roster[p.ID], p.Name)
	}
	return err
}

// idOf lets a numeric id go without quotes.
func idOf(v starlark.Value) string {
	text, _ := starlark.AsString(v)
	return cmp.Or(text, v.String())
}

func (c *Course) times(given *starlark.Dict, seconds time.Duration) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	for id, text := range given.Entries() {
		t, err := c.parseTime(idOf(text), seconds)
		if err != nil {
			return nil, fmt.Errorf("for %s: %w", idOf(id), err)
		}
		times[idOf(id)] = t
	}
	return times, nil
}

// deadlineSlack makes a deadline of 23:59 last for all of that minute.
const deadlineSlack = 59 * time.Second

func (c *Course) location() *time.Location {
	if zone, err := time.LoadLocation(c.Zone); err == nil {
		return zone
	}
	return time.UTC
}

// parseTime adds seconds to a time that has none.
func (c *Course) parseTime(text string, seconds time.Duration) (time.Time, error) {
	text = strings.Replace(text, " ", "T", 1)
	if t, err := time.ParseInLocation("2006-01-02T15:04", text, c.location()); err == nil {
		return t.Add(seconds).UTC(), nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, c.location()); err == nil {
			return t.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf(`%q is not a time like "2027-05-05 23:59"`, strings.Replace(text, "T", " ", 1))
}
