package trace

import (
	"fmt"
	"io"
	"path"
	"strings"

	"perf/internal/analysis/inspect"
	"perf/internal/guest"
	"perf/internal/source"
)

// Printer writes a trace as text.
type Printer struct {
	tracer      *Tracer
	out         io.Writer
	most, lines int
	codeWidth   int
	err         error
}

// Print writes up to most lines of what a system runs from now on.
func Print(system *guest.System, inspector *inspect.Inspector, out io.Writer, most int) *Printer {
	const widestCode = 14
	p := &Printer{out: out, most: most, codeWidth: len("code")}
	for _, span := range system.Config().Program.Spans {
		if digits := int(2 * span.Size * system.Config().Unit); span.Code {
			p.codeWidth = max(p.codeWidth, min(digits, widestCode))
		}
	}
	p.tracer = Attach(system, inspector, p.line)
	return p
}

// Close prints a call of the library that never returned, and reports any failure to write.
func (p *Printer) Close() error {
	p.tracer.Close()
	return p.err
}

func (p *Printer) line(line Line) bool {
	if p.lines >= p.most {
		_, _ = fmt.Fprintf(p.out, "The trace ends after %d lines, and the run goes on. --trace=N shows more.\n", p.most) // the run's summary follows
		return false
	}
	if line.First {
		p.print("line", "address", "code", "cycles", "instruction", "changes")
	}
	var place, address string
	if line.Pos.Source != nil {
		place = fmt.Sprintf("%s:%d", path.Base(line.Pos.File()), line.Pos.Line)
	}
	if !line.Library {
		address = fmt.Sprintf("%x", line.Address)
	}
	p.print(place, address, line.Code, fmt.Sprint(line.Cycles), line.Instruction, line.Changes)
	p.lines++
	return p.err == nil
}

func (p *Printer) print(place, address, code, cycles, instruction, changes string) {
	text := fmt.Sprintf("%-16s %8s  %-*s %6s  %-30s %s", place, address, p.codeWidth, code, cycles, instruction, changes)
	if p.err == nil {
		_, p.err = fmt.Fprintln(p.out, source.Printable(strings.TrimRight(text, " ")))
	}
}
