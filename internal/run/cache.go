package run

import (
	"fmt"
	"slices"

	"perf/internal/analysis/locality"
	"perf/internal/core/machine"
	"perf/internal/core/outcome"
	"perf/internal/core/timing"
	"perf/internal/guest"
	"perf/internal/result"
)

// Settings are those that every guest has.
var Settings = []guest.Setting{
	{Name: outcome.DCache.String(), Usage: "the `SPEC` of a data cache, such as size=1K,block=32,ways=2, or mars"},
	{Name: outcome.ICache.String(), Usage: "the `SPEC` of an instruction cache"},
	{Name: outcome.L2.String(), Usage: "the `SPEC` of a second level of cache, behind both"},
}

// HasSetting reports whether a guest's programs take a setting.
func HasSetting(info *guest.Info, name string) bool {
	return slices.ContainsFunc(slices.Concat(Settings, info.Settings), func(s guest.Setting) bool { return s.Name == name })
}

// addCaches gives the machine those that its settings ask for. A report wants every miss classified and placed.
func (m *Machine) addCaches(settings map[string]string, detailed bool) error {
	specs, err := timing.ParseCaches(settings)
	if specs == nil || err != nil {
		return err
	}
	for _, spec := range specs {
		if spec != nil {
			spec.Classify = spec.Classify || detailed
			m.Model += fmt.Sprintf(", %s(%s)", spec.Level, spec)
		}
	}
	var watcher machine.AccessWatcher
	if detailed && specs[outcome.DCache] != nil {
		var stack uint32
		if m.Convention.KeepsStack {
			stack = m.Regs[m.Convention.StackPointer]
		}
		m.locality = locality.New(m.Config().Program, stack)
		watcher = m.locality.Watch
	}
	m.UseCaches(specs, watcher)
	return nil
}

func (m *Machine) recordCaches() {
	caches := m.Caches()
	if caches == nil {
		return
	}
	m.result.Caches = &result.Caches{DCache: caches.Counts(outcome.DCache), ICache: caches.Counts(outcome.ICache), L2: caches.Counts(outcome.L2)}
	if m.locality == nil {
		return
	}
	l := m.locality.Result()
	l.Block = caches.Levels[outcome.DCache].Block
	l.Unit = "byte"
	if m.Config().Unit > 1 {
		l.Unit = "word"
	}
	m.result.Locality = l
}
