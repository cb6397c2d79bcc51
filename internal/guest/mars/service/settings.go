package service

import (
	"perf/internal/guest"
	"perf/internal/guest/mars"
)

// The names of the settings that guests refer to.
const (
	MapSetting      = "memory-map"
	BitmapSetting   = "bitmap"
	TerminalSetting = "mmio"
	MainSetting     = "start-at-main"
)

// SettingList has the settings of both MARS and RARS, and those of the pipeline.
var SettingList = append([]guest.Setting{
	{Name: MainSetting, Switch: true, Usage: "start at the global label main, as option sm of MARS and RARS does"},
	{Name: "self-modifying", Switch: true, Usage: "let the program read and write its code, and run its data, as their option smc does"},
	{Name: MapSetting, Usage: "their memory configuration: `default|data-at-zero|text-at-zero`"},
	{Name: TerminalSetting, Usage: "the keyboard and display at 0xffff0000: `auto|on|off` (default auto: from when the program first asks for them)"},
	{Name: BitmapSetting, Usage: "the bitmap display, as `WIDTHxHEIGHT[/UNIT][@BASE]` (default: as the comments say, or 512x256/1@0x10010000)"},
}, guest.PipelineSettings...)

// ReadMemoryMap returns the map that is chosen.
func ReadMemoryMap(s *guest.SettingReader) *mars.MemoryMap {
	maps := []*mars.MemoryMap{mars.DefaultMap, mars.DataAtZero, mars.TextAtZero}
	return maps[s.Choice(MapSetting, maps[0].Name, maps[1].Name, maps[2].Name)]
}

// Settings are those that shape the machine.
type Settings struct {
	OpenCode bool // code is memory like any other
	Display  *guest.Display

	hasTerminal, attached bool
}

// ReadSettings reads them for a memory map.
func ReadSettings(s *guest.SettingReader, memory *mars.MemoryMap) Settings {
	const on, off = 1, 2
	display, mmio := readDisplay(s, memory), s.Choice(TerminalSetting, "auto", "on", "off")
	covered := display != nil && display.Address-memory.Devices.Base < terminalSize // the bitmap may take the terminal's place
	return Settings{OpenCode: s.IsOn("self-modifying"), Display: display, hasTerminal: mmio != off && !covered, attached: mmio == on}
}
