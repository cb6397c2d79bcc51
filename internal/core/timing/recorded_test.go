package timing_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"perf"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/profile"
)

type recording struct {
	Name, Stdin  string
	Files        []string
	Instructions uint64
}

// eachRecorded gives a test each case of a folder, with a function that runs it under some settings.
func eachRecorded[Case any](t *testing.T, folder string, test func(*testing.T, Case, func(map[string]string) *perf.Result)) {
	folder = testkit.Recorded("conformance", folder)
	var recordings []recording
	var cases []Case
	for _, list := range []any{&recordings, &cases} {
		if err := json.Unmarshal(read(t, folder, "cases.json"), list); err != nil || len(recordings) == 0 {
			t.Fatal("no cases: ", err)
		}
	}
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		for i, c := range recordings {
			if testing.Short() && i%5 != 0 {
				continue
			}
			t.Run(c.Name, func(t *testing.T) {
				test(t, cases[i], func(settings map[string]string) *perf.Result {
					request := perf.Request{Files: []string{filepath.Join(folder, c.Files[0])}, ISA: "mips", Engine: engine, Settings: settings}
					if c.Stdin != "" {
						request.Input = bytes.NewReader(read(t, folder, c.Stdin))
					}
					r := mustRun(t, request)
					if r.Instructions != c.Instructions {
						t.Errorf("%d instructions, want %d", r.Instructions, c.Instructions)
					}
					return r
				})
			})
		}
	})
}

func read(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustRun(t *testing.T, request perf.Request) *perf.Result {
	t.Helper()
	r, err := perf.Run(t.Context(), request)
	if err != nil || r.Status != perf.OK {
		t.Fatalf("%v %+v", err, r)
	}
	var sum uint64
	for _, cause := range r.Causes {
		sum += cause.Cycles
	}
	if sum != r.Cycles {
		t.Errorf("the causes add up to %d of %d cycles", sum, r.Cycles)
	}
	return r
}

func checkLines(t *testing.T, r *perf.Result, want map[int]uint64, of func(*profile.Line) uint64) {
	t.Helper()
	if want == nil {
		return
	}
	got := map[int]uint64{}
	for _, line := range r.Lines {
		got[line.Line] = of(line)
	}
	maps.DeleteFunc(got, func(_ int, n uint64) bool { return n == 0 })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("by line, recorded (-) and ours (+):\n%s", diff)
	}
}

func specOf(keys map[string]any) string {
	var parts []string
	for key, value := range keys {
		parts = append(parts, fmt.Sprint(key, "=", value))
	}
	return strings.Join(parts, ",")
}

type cacheCase struct {
	DCache, ICache, L2, Predictor map[string]any
	Services                      *bool
	Counts                        map[string]map[string]uint64
	LineMisses                    map[int]uint64 `json:"line_misses"`
	LineMispredictions            map[int]uint64 `json:"line_mispredictions"`
}

func (c cacheCase) settings(classify bool) map[string]string {
	settings := map[string]string{}
	for name, keys := range map[string]map[string]any{"dcache": c.DCache, "icache": c.ICache, "l2": c.L2} {
		if keys != nil {
			settings[name] = fmt.Sprint(specOf(keys), ",classify=", classify)
		}
	}
	if c.Services != nil {
		settings["dcache"] += fmt.Sprint(",services=", *c.Services)
	}
	if c.Predictor != nil {
		settings["predictor"] = specOf(c.Predictor)
	}
	return settings
}

// countsOf reads a result's counts back from its JSON, so that their names are checked too.
func countsOf(t *testing.T, r *perf.Result) map[string]map[string]uint64 {
	var stored struct {
		Caches    map[string]map[string]uint64
		Predictor map[string]uint64
	}
	text, _ := json.Marshal(r)
	if err := json.Unmarshal(text, &stored); err != nil {
		t.Fatal(err)
	}
	counts := map[string]map[string]uint64{"predictor": stored.Predictor}
	maps.Copy(counts, stored.Caches)
	return counts
}

func TestRecordedCachesAndPredictors(t *testing.T) {
	eachRecorded(t, "cache", func(t *testing.T, c cacheCase, run func(map[string]string) *perf.Result) {
		for _, classify := range []bool{true, false} { // only without it does Replay do the work
			r := run(c.settings(classify))
			got := countsOf(t, r)
			for part, counts := range c.Counts {
				for name, want := range counts {
					isKind := name == "compulsory" || name == "capacity" || name == "conflict"
					if n, ok := got[part][name]; (classify || !isKind) && (n != want || !ok) {
						t.Errorf("%s.%s is %d, want %d", part, name, n, want)
					}
				}
			}
			checkLines(t, r, c.LineMisses, func(l *profile.Line) uint64 { return l.Misses.DCache })
			checkLines(t, r, c.LineMispredictions, func(l *profile.Line) uint64 { return *l.Mispredicted })
		}
	})
}

type pipelineCase struct {
	Name       string
	Forwarding bool
	Delayed    bool   `json:"delayed_branching"`
	Stage      string `json:"branch_stage"`
	Multiply   int    `json:"multiply_latency"`
	Divide     int    `json:"divide_latency"`
	Cycles     uint64
	Stalls     *uint64
	LineCycles map[int]uint64 `json:"line_cycles"`
	Differs    *struct {
		Why    string
		Cycles uint64
	}
}

func (c pipelineCase) settings() map[string]string {
	settings := map[string]string{"delayed-branching": fmt.Sprint(c.Delayed), "branch-stage": c.Stage}
	if !c.Forwarding {
		settings["forwarding"] = "off"
	}
	for name, latency := range map[string]int{"multiply-latency": c.Multiply, "divide-latency": c.Divide} {
		if latency > 0 {
			settings[name] = fmt.Sprint(latency)
		}
	}
	return settings
}

func TestRecordedPipelines(t *testing.T) {
	eachRecorded(t, "pipeline", func(t *testing.T, c pipelineCase, run func(map[string]string) *perf.Result) {
		r := run(c.settings())
		switch {
		case c.Name == "conditional-move/slot/stall/qtmips": // where the two oracles differ, we follow EduMIPS64
			c = pipelineCase{Cycles: 24}
		case c.Differs != nil && c.Differs.Why != "move-ignores-destination":
			c = pipelineCase{Cycles: c.Differs.Cycles}
		}
		var stalls uint64
		for _, cause := range r.Causes {
			if cause.Kind == "data stall" {
				stalls += cause.Cycles
			}
		}
		if r.Cycles != c.Cycles || c.Stalls != nil && stalls != *c.Stalls {
			t.Errorf("%d cycles with %d data stalls, want %+v", r.Cycles, stalls, c)
		}
		checkLines(t, r, c.LineCycles, func(l *profile.Line) uint64 { return l.Cycles })
	})
}
