package mips

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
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

// settings reads the values of a run's settings, and keeps the errors.
type settings struct {
	values map[string]string
	err    error
}

func (s *settings) refuse(name, wanted string) {
	s.err = errors.Join(s.err, fmt.Errorf("--%s takes %s, not %q", name, wanted, s.values[name]))
}

// choice returns the position of a setting's value among the options, of which the first is the default.
func (s *settings) choice(name string, options ...string) int {
	i := slices.Index(options, strings.ToLower(cmp.Or(s.values[name], options[0])))
	if i < 0 {
		s.refuse(name, strings.Join(options, " or "))
	}
	return max(i, 0)
}

func (s *settings) isOn(name string) bool { return s.choice(name, "false", "true") == 1 }

func (s *settings) latency(name string, usual uint8) uint8 {
	const longest = 100
	if s.values[name] == "" {
		return usual
	}
	cycles, err := strconv.Atoi(s.values[name])
	if err != nil || cycles < 1 || cycles > longest {
		s.refuse(name, fmt.Sprintf("a number from 1 to %d", longest))
	}
	return uint8(cycles)
}

var bitmapSyntax = regexp.MustCompile(`^(\d{1,4})x(\d{1,4})(?:/(\d{1,2})(?:x(\d{1,2}))?)?(?:@(0x[[:xdigit:]]{8}))?$`)

// display returns the bitmap, with one pixel for each of MARS's units.
func (s *settings) display() *guest.Display {
	parts := bitmapSyntax.FindStringSubmatch(cmp.Or(s.values["bitmap"], "512x256"))
	if parts == nil {
		s.refuse("bitmap", "a size in pixels, a unit's size and a base address, such as 256x256/8@0x10008000")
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
		Address: uint32(base), PixelBytes: 4, Color: rgb, Assumed: s.values["bitmap"] == "",
		Width: number(parts[1]) / number(parts[3]), Height: number(parts[2]) / number(cmp.Or(parts[4], parts[3])),
	}
	if size := uint32(4 * d.Width * d.Height); size == 0 || d.Address%4 != 0 || !isa.FitsData(d.Address, size) {
		s.refuse("bitmap", "a display that lies in data memory, four bytes to a unit")
	}
	return d
}
