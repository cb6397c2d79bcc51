package run

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"perf/internal/analysis/trace"
	"perf/internal/asm"
)

// addTrace starts the trace at once, or else on first reaching a place. Until then the engines run at full speed.
func (m *Machine) addTrace(instruments Instruments) error {
	start := func() { m.tracer = trace.Print(m.System, m.Inspector(), instruments.Trace, instruments.TraceLines) }
	if instruments.TraceFrom == "" {
		start()
		return nil
	}
	addresses, err := findCode(m.Config().Program, instruments.TraceFrom)
	if err != nil {
		return fmt.Errorf("--trace-from %s: %w", instruments.TraceFrom, err)
	}
	m.traceFrom = instruments.TraceFrom
	for _, address := range addresses {
		m.Probe(address, func() error {
			for _, address := range addresses {
				m.Unprobe(address)
			}
			start()
			return nil
		})
	}
	return nil
}

// findCode returns the instructions at a label, or on FILE:LINE.
func findCode(program *asm.Program, where string) (addresses []uint32, err error) {
	for _, library := range []bool{false, true} {
		if symbol, ok := program.Lookup(where, library); ok {
			return []uint32{symbol.Address}, nil
		}
	}
	colon := strings.LastIndexByte(where, ':')
	line, err := strconv.Atoi(where[colon+1:])
	if err != nil {
		return nil, fmt.Errorf("the program has no such label%s", suggestLabel(program, where))
	}
	if colon < 0 {
		return nil, errors.New("give a label, or a line as FILE:LINE")
	}
	file, known := path.Clean(filepath.ToSlash(where[:colon])), false
	for _, span := range program.Spans {
		if name := path.Clean(span.Pos.File()); name != file && path.Base(name) != file {
			continue
		}
		known = true
		if span.Code && span.Pos.Line == line {
			addresses = append(addresses, span.Address)
		}
	}
	switch {
	case !known:
		return nil, fmt.Errorf("the program has no code from a file %s", file)
	case addresses == nil:
		return nil, errors.New("that line has no instruction")
	}
	return addresses, nil
}

func (m *Machine) endTrace() {
	switch {
	case m.tracer != nil:
		if err := m.tracer.Close(); err != nil {
			m.note("The trace could not be written: %v.", err)
		}
	case m.traceFrom != "":
		m.note("Nothing was traced: the run never reached %s.", m.traceFrom)
	}
}
