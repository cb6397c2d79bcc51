package profile

import (
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"perf/internal/core/outcome"
	"perf/internal/source"

	pprof "github.com/google/pprof/profile"
)

// WritePprof writes the profile in pprof's format: a sample for each instruction in each context.
// Comments carry the disassembly and the sources, which the format has no place for; pprof shows none that starts with '#'.
func (p *Profile) WritePprof(w io.Writer, name string) error {
	mapping := &pprof.Mapping{ID: 1, Limit: 1 << 32, File: name, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}
	out := &pprofWriter{
		Profile: &pprof.Profile{
			SampleType:        []*pprof.ValueType{{Type: "instructions", Unit: "count"}, {Type: "cycles", Unit: "count"}},
			DefaultSampleType: "cycles",
			Mapping:           []*pprof.Mapping{mapping},
		},
		levels:    p.levels,
		functions: map[functionInFile]*pprof.Function{},
		locations: map[instructionIn]*pprof.Location{},
	}
	for _, level := range p.levels {
		out.SampleType = append(out.SampleType, &pprof.ValueType{Type: level.String() + "_misses", Unit: "count"})
	}
	walk(p.Roots, func(context *Context) { out.addSamples(context, p.samplesOf(context)) })
	for _, in := range p.Instructions {
		out.Comments = append(out.Comments, fmt.Sprintf("#code %x %s %s", in.Address, hex.EncodeToString(in.Bytes), in.Text))
	}
	out.Comments = append(out.Comments, p.sourceComments()...)
	if err := out.CheckValid(); err != nil {
		return err
	}
	return out.Write(w)
}

// sourceComments has each file in which something ran, as its name and its text with a NUL between.
// Of the library's it has only the lines that ran.
func (p *Profile) sourceComments() (comments []string) {
	texts := map[string][]string{}
	for _, in := range p.Instructions {
		if file := p.File(in.File); file != nil {
			texts[in.File] = file.Text
		} else if in.Line > 0 {
			span, _ := p.program.SpanAt(in.Address)
			lines := texts[in.File]
			lines = append(lines, make([]string, max(0, in.Line-len(lines)))...)
			lines[in.Line-1] = span.Pos.Text()
			texts[in.File] = lines
		}
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		comments = append(comments, "#source "+name+"\x00"+source.Printable(strings.Join(texts[name], "\n")))
	}
	return comments
}

type pprofWriter struct {
	*pprof.Profile
	levels    []outcome.Level
	functions map[functionInFile]*pprof.Function
	locations map[instructionIn]*pprof.Location
}

// In pprof the file belongs to the function, so one that spans files is several.
type functionInFile struct {
	*Function
	file string
}

type instructionIn struct {
	*Instruction
	function *Function
}

func (w *pprofWriter) addSamples(context *Context, samples []sample) {
	var callers []*pprof.Location
	for c := context; c.Parent != nil; c = c.Parent {
		site := c.calledAt
		if site == nil { // it was jumped to
			site = &Instruction{Address: c.Parent.Function.Address, File: c.Parent.Function.File, Line: c.Parent.Function.Line}
		}
		callers = append(callers, w.location(site, c.Parent.Function))
	}
	for _, sample := range samples {
		values := []int64{int64(sample.Count), int64(sample.Cycles)}
		for _, level := range w.levels {
			values = append(values, int64(*sample.Misses.At(level)))
		}
		w.Sample = append(w.Sample, &pprof.Sample{
			Location: append([]*pprof.Location{w.location(sample.Instruction, context.Function)}, callers...),
			Value:    values,
		})
	}
}

func (w *pprofWriter) location(in *Instruction, f *Function) *pprof.Location {
	if known := w.locations[instructionIn{in, f}]; known != nil {
		return known
	}
	function := w.functions[functionInFile{f, in.File}]
	if function == nil {
		function = &pprof.Function{ID: uint64(len(w.Function) + 1), Name: f.Name, Filename: in.File}
		if in.File == f.File {
			function.StartLine = int64(f.Line)
		}
		w.functions[functionInFile{f, in.File}], w.Function = function, append(w.Function, function)
	}
	location := &pprof.Location{
		ID: uint64(len(w.Location) + 1), Mapping: w.Mapping[0], Address: uint64(in.Address),
		Line: []pprof.Line{{Function: function, Line: int64(in.Line)}},
	}
	w.locations[instructionIn{in, f}], w.Location = location, append(w.Location, location)
	return location
}
