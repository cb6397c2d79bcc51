package guest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SettingReader checks the values of a run's settings. It keeps the errors, so that all are reported at once.
type SettingReader struct {
	Values map[string]string
	Err    error
}

// Failf adds an error.
func (r *SettingReader) Failf(format string, args ...any) {
	r.Err = errors.Join(r.Err, fmt.Errorf(format, args...))
}

// Refuse says what a setting takes in place of its value.
func (r *SettingReader) Refuse(name, wanted string) {
	r.Failf("--%s takes %s, not %q", name, wanted, r.Values[name])
}

// Choice returns the position of a setting's value among the options, of which the first is the default.
func (r *SettingReader) Choice(name string, options ...string) int {
	i := slices.Index(options, strings.ToLower(cmp.Or(r.Values[name], options[0])))
	if i < 0 {
		r.Refuse(name, strings.Join(options, " or "))
	}
	return max(i, 0)
}

// IsOn reads a switch.
func (r *SettingReader) IsOn(name string) bool { return r.Choice(name, "false", "true") == 1 }

// Number reads a number from 1 to most.
func (r *SettingReader) Number(name string, usual, most int) int {
	n, err := strconv.Atoi(cmp.Or(r.Values[name], strconv.Itoa(usual)))
	if err != nil || n < 1 || n > most {
		r.Refuse(name, fmt.Sprintf("a number from 1 to %d", most))
	}
	return n
}
