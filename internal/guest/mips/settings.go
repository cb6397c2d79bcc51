package mips

import (
	"cmp"
	"regexp"
	"strconv"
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
	{Name: "mmio", Usage: "the keyboard and display at 0xffff0000: `auto|on|off` (default auto: from when the program first asks for them)"},
	{Name: "bitmap", Usage: "MARS's bitmap display, as `WIDTHxHEIGHT[/UNIT][@BASE]` (default 512x256/1@0x10010000)"},
}

var bitmapSyntax = regexp.MustCompile(`^(\d{1,4})x(\d{1,4})(?:/(\d{1,2})(?:x(\d{1,2}))?)?(?:@(0x[[:xdigit:]]{8}))?$`)

// readDisplay returns the bitmap, with one pixel for each of MARS's units.
func readDisplay(s *guest.SettingReader) *guest.Display {
	parts := bitmapSyntax.FindStringSubmatch(cmp.Or(s.Values["bitmap"], "512x256"))
	if parts == nil {
		s.Refuse("bitmap", "a size in pixels, a unit's size and a base address, such as 256x256/8@0x10008000")
		return nil
	}
	number := func(text string) int {
		n, _ := strconv.Atoi(cmp.Or(text, "1")) // the syntax allows only digits
		return max(n, 1)
	}
	base, err := strconv.ParseUint(parts[5], 0, 32)
	if err != nil {
		base = isa.DataBase
	}
	d := &guest.Display{
		Address: uint32(base), PixelBytes: 4, Color: guest.RGB, Assumed: s.Values["bitmap"] == "",
		Width: number(parts[1]) / number(parts[3]), Height: number(parts[2]) / number(cmp.Or(parts[4], parts[3])),
	}
	if size := uint32(4 * d.Width * d.Height); size == 0 || d.Address%4 != 0 || !isa.FitsData(d.Address, size) {
		s.Refuse("bitmap", "a display that lies in data memory, four bytes to a unit")
	}
	return d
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
