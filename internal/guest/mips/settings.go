package mips

import (
	"strings"

	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
)

var settingList = []guest.Setting{
	{Name: "delayed-branching", Switch: true, Usage: "run the instruction after each branch and jump, as MARS's option db does"},
	{Name: "start-at-main", Switch: true, Usage: "start at the global label main, as MARS's option sm does"},
	{Name: "forwarding", Usage: "whether the pipeline forwards results: `on|off` (default on)"},
	{Name: "branch-policy", Usage: "what the pipeline fetches after a branch: `not-taken|stall|perfect` (default not-taken)"},
	{Name: "branch-stage", Usage: "where the pipeline decides a branch: `id|ex|mem` (default id)"},
	{Name: "multiply-latency", Usage: "the `cycles` that a multiply takes (default 12)"},
	{Name: "divide-latency", Usage: "the `cycles` that a divide takes (default 35)"},
	{Name: "self-modifying", Switch: true, Usage: "let the program read and write its code, and run its data, as MARS's option smc does"},
	{Name: mapSetting, Usage: "MARS's memory configuration: `default|data-at-zero|text-at-zero`"},
	{Name: "mmio", Usage: "the keyboard and display at 0xffff0000: `auto|on|off` (default auto: from when the program first asks for them)"},
	{Name: "bitmap", Usage: "MARS's bitmap display, as `WIDTHxHEIGHT[/UNIT][@BASE]` (default: as the comments say, or 512x256/1@0x10010000)"},
}

func readModel(s *guest.SettingReader, name string) model {
	const longest = 100
	latency := func(setting string, class isa.Class) uint8 {
		return uint8(s.Number(setting, int(timings[class].latency), longest))
	}
	m := model{
		name:        name,
		delayed:     s.IsOn("delayed-branching"),
		multiply:    latency("multiply-latency", isa.Multiply),
		divide:      latency("divide-latency", isa.Divide),
		forwarding:  s.Choice("forwarding", "on", "off") == 0,
		policy:      branchPolicy(s.Choice("branch-policy", "not-taken", "stall", "perfect")),
		branchStage: uint8(s.Choice("branch-stage", "id", "ex", "mem")),
	}
	switch {
	case name != pipelineModel && (!m.forwarding || m.policy != predictNotTaken || m.branchStage > 0):
		s.Failf("the %s model has no forwarding or branch settings: they belong to --model pipeline", name)
	case m.delayed && m.branchStage > 0:
		s.Failf("one delay slot covers a branch only if it is decided in ID: leave out --branch-stage")
	}
	return m
}

// title names the model with the settings that change its counts.
func (m model) title(values map[string]string) string {
	parts := []string{m.name}
	for _, setting := range []struct {
		name    string
		unusual bool
	}{
		{"forwarding", !m.forwarding},
		{"branch-policy", m.policy != predictNotTaken},
		{"branch-stage", m.branchStage > 0},
		{"multiply-latency", m.multiply != timings[isa.Multiply].latency},
		{"divide-latency", m.divide != timings[isa.Divide].latency},
	} {
		if setting.unusual {
			parts = append(parts, setting.name+"="+strings.ToLower(values[setting.name]))
		}
	}
	if m.delayed {
		parts = append(parts, "delayed-branching")
	}
	return strings.Join(parts, ", ")
}

const mapSetting = "memory-map"

func readMemoryMap(s *guest.SettingReader, dialect string) *isa.MemoryMap {
	maps := []*isa.MemoryMap{isa.DefaultMap, isa.DataAtZero, isa.TextAtZero}
	chosen := maps[s.Choice(mapSetting, maps[0].Name, maps[1].Name, maps[2].Name)]
	if chosen.IsCompact() && dialect == spimDialect {
		s.Failf("--%s belongs to MARS: SPIM has only the default one", mapSetting)
	}
	return chosen
}
