package asm_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

func TestNestingStopsAtItsLimit(t *testing.T) {
	var r asm.Reader
	include := func(read func()) *source.Diagnostic { return r.Include(source.New("a.s", ""), read) }
	for limit, nest := range map[int]func(func()) *source.Diagnostic{limits.IncludeDepth: include, limits.MacroDepth: r.Expand} {
		var log source.Log
		var read func()
		depth := 0
		read = func() {
			depth++
			if d := nest(read); d != nil {
				log.Add(d)
			}
		}
		nest(read)
		log.Errorf(source.Pos{}, "this would only follow from the first")
		if depth != limit || len(log.Errors) != 1 || !log.Stopped() || r.InInclude() || r.InMacro() {
			t.Errorf("it went %d deep, not %d, with this log:\n%s", depth, limit, &log)
		}
	}
}

func TestProgramKnowsWhatWasRead(t *testing.T) {
	src, err := source.Open(fstest.MapFS{"src/a.s": {}, "src/Font.bin": {Data: []byte{1}}}, "src/a.s", "a.s")
	if err != nil {
		t.Fatal(err)
	}
	var r asm.Reader
	r.List(src, nil)
	r.List(src, nil)
	if data, d := r.IncludeBinary(src, "font.bin"); d != nil || len(data) != 1 {
		t.Fatalf("got %v and %v", data, d)
	}
	var program asm.Program
	r.AddTo(&program)
	if len(program.Listings) != 1 || !slices.Equal(program.Binaries, []string{"src/Font.bin"}) {
		t.Errorf("it has %d listings and the binaries %q", len(program.Listings), program.Binaries)
	}
}
