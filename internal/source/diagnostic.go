package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"perf/internal/sys/limits"
)

// Diagnostic is an error or a warning about a place in a source. It is the only kind of error that an assembler has.
// It is no Go error, since most are logged as they are made and need no checking.
type Diagnostic struct {
	Pos     Pos
	Warning bool
	Fatal   bool   // reading on would only repeat the error, so the log takes no more
	Message string // the cause, in lower case and without a full stop
	Hint    string // the likely fix, if there is one
	Notes   []Note
}

// Note points to a second place, such as the definition of a macro.
type Note struct {
	Pos     Pos
	Message string
}

// Errorf makes an error that is in no log yet.
func Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// AsFatal makes the error the last of its log.
func (d *Diagnostic) AsFatal() *Diagnostic {
	d.Fatal = true
	return d
}

// WithHint adds the likely fix.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithNote adds a second place.
func (d *Diagnostic) WithNote(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{pos, fmt.Sprintf(format, args...)})
	return d
}

// String shows the place, the cause, the source line and the fix.
func (d *Diagnostic) String() string {
	var out strings.Builder
	severity := "error"
	if d.Warning {
		severity = "warning"
	}
	writeMessage(&out, d.Pos, severity, d.Message)
	if d.Hint != "" {
		fmt.Fprintf(&out, "  hint: %s\n", d.Hint)
	}
	for _, note := range d.Notes {
		writeMessage(&out, note.Pos, "note", note.Message)
	}
	return Printable(out.String())
}

const widestExcerpt = 200

func writeMessage(out *strings.Builder, pos Pos, severity, message string) {
	if pos.Source != nil {
		fmt.Fprintf(out, "%s: ", pos)
	}
	fmt.Fprintf(out, "%s: %s\n", severity, Printable(message))
	text := pos.Text()
	if text == "" {
		return
	}
	fmt.Fprintf(out, "%5d | %.*s\n", pos.Line, widestExcerpt, Printable(text))
	if pos.Column < 1 || pos.Column > min(len(text)+1, widestExcerpt) {
		return
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, text[:pos.Column-1])
	fmt.Fprintf(out, "      | %s^\n", indent)
}

// Log collects diagnostics in the order reported. The zero value is ready for use.
type Log struct {
	Errors, Warnings []*Diagnostic
}

// Add reports a diagnostic, and returns it so that a hint can be added. The first error is the run's error.
func (l *Log) Add(d *Diagnostic) *Diagnostic {
	switch {
	case d.Warning && len(l.Warnings) < limits.Diagnostics:
		l.Warnings = append(l.Warnings, d)
	case !d.Warning && !l.Stopped():
		l.Errors = append(l.Errors, d)
	}
	return d
}

// Errorf reports an error.
func (l *Log) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	return l.Add(Errorf(pos, format, args...))
}

// Warnf reports something that assembles but is probably not what was meant.
func (l *Log) Warnf(pos Pos, format string, args ...any) *Diagnostic {
	return l.Add(&Diagnostic{Pos: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
}

// Failed reports whether there is an error.
func (l *Log) Failed() bool { return len(l.Errors) > 0 }

// HasFatal reports whether an error was fatal.
func (l *Log) HasFatal() bool { return l.Failed() && l.Errors[len(l.Errors)-1].Fatal }

// Stopped reports whether further errors would be dropped, so that an assembler may as well stop.
func (l *Log) Stopped() bool { return len(l.Errors) >= limits.Diagnostics || l.HasFatal() }

// String shows the warnings and then the errors, each file's from top to bottom, whichever pass found them.
func (l *Log) String() string {
	var out strings.Builder
	for _, list := range [][]*Diagnostic{l.Warnings, l.Errors} {
		for _, d := range inReadingOrder(list) {
			out.WriteString(d.String())
		}
	}
	return out.String()
}

func inReadingOrder(list []*Diagnostic) []*Diagnostic {
	fileRank := func(d *Diagnostic) int {
		return slices.IndexFunc(list, func(other *Diagnostic) bool { return other.Pos.File() == d.Pos.File() })
	}
	return slices.SortedStableFunc(slices.Values(list), func(x, y *Diagnostic) int {
		return cmp.Or(fileRank(x)-fileRank(y), x.Pos.Line-y.Pos.Line)
	})
}
