package course

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/result"
)

func open(t *testing.T, arguments string) (*Course, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "course.star")
	if err := os.WriteFile(path, []byte("\ufeff\r\ncourse("+arguments+")"), 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path, nil)
}

func TestLateness(t *testing.T) {
	// Chicago's clocks go back on 7 November 2027, so that day has 25 hours.
	c, err := open(t, `due = "2027-11-06 23:59", zone = "America/Chicago", grace_minutes = 5, late_percent = 12.5, late_days = 2,
		extensions = {48213: "2027-11-09 12:00"}, submitted = {"told": "2027-11-07 08:00"}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range []struct {
		id   string
		when result.When
		want string
	}{
		{"a", result.When{Time: "2027-11-07T00:04:59"}, "0"},
		{"a", result.When{Time: "2027-11-07T00:05:00"}, "12.5"},
		{"a", result.When{Time: "2027-11-07T04:59:59Z"}, "0"},
		{"a", result.When{Time: "2027-11-07T23:59:59"}, "12.5"},
		{"a", result.When{Time: "2027-11-08T00:00:00"}, "25"},
		{"a", result.When{Time: "2027-11-09T00:00:00"}, "100"},
		{"48213", result.When{Time: "2027-11-09T11:00:00"}, "0"},
		{"a", result.When{}, "0 flagged"},
		{"a", result.When{Late: new(false)}, "0"},
		{"a", result.When{Late: new(true)}, "0 flagged held"},
		{"told", result.When{Late: new(true)}, "12.5"},
	} {
		l := c.Judge(each.id, each.when)
		if got := l.Percent.String() + map[bool]string{true: " flagged"}[l.Doubt != ""] + map[bool]string{true: " held"}[l.Open]; got != each.want {
			t.Errorf("%s at %+v: %s, want %s", each.id, each.when, got, each.want)
		}
	}
	attempts := []result.When{{Time: "2027-11-08T10:00:00"}, {Time: "2027-11-05T10:00:00"}, {Time: "2027-11-06T10:00:00"}}
	for rule, want := range map[string]int{"": 0, First: 1, LastOnTime: 2} {
		if c.Attempt = rule; c.Choose("a", attempts) != want {
			t.Errorf("by %q, attempt %d counts", rule, c.Choose("a", attempts))
		}
	}
}

func TestMistakes(t *testing.T) {
	for arguments, want := range map[string]string{
		`due = "2027-05-05 23:59"`:       `zone must name the course's time zone, as in "America/Chicago", not ""`,
		`due = "5/6/2027", zone = "UTC"`: `"5/6/2027" is not a time like "2027-05-05 23:59"`,
		`late_percent = 10`:              `late work needs a deadline`,
		`attempt = "best"`:               `attempt is one of last, first, last-on-time, not "best"`,
		`format = 2`:                     `it is in format 2`,
		`extension = {}`:                 `unexpected keyword argument "extension"`,
	} {
		if _, err := open(t, arguments); !strings.Contains(fmt.Sprint(err), "course.star:2: course: "+want) {
			t.Errorf("%s\n got: %v\nwant: %s", arguments, err, want)
		}
	}
}
