package mips

import (
	"perf/internal/guest"
	"perf/internal/guest/mips/isa"
)

var settingList = append([]guest.Setting{
	{Name: "delayed-branching", Switch: true, Usage: "run the instruction after each branch and jump, as MARS's option db does"},
	{Name: "start-at-main", Switch: true, Usage: "start at the global label main, as MARS's option sm does"},
	{Name: "self-modifying", Switch: true, Usage: "let the program read and write its code, and run its data, as MARS's option smc does"},
	{Name: mapSetting, Usage: "MARS's memory configuration: `default|data-at-zero|text-at-zero`"},
	{Name: "mmio", Usage: "the keyboard and display at 0xffff0000: `auto|on|off` (default auto: from when the program first asks for them)"},
	{Name: "bitmap", Usage: "MARS's bitmap display, as `WIDTHxHEIGHT[/UNIT][@BASE]` (default: as the comments say, or 512x256/1@0x10010000)"},
}, guest.PipelineSettings...)

const mapSetting = "memory-map"

func readMemoryMap(s *guest.SettingReader, dialect string) *isa.MemoryMap {
	maps := []*isa.MemoryMap{isa.DefaultMap, isa.DataAtZero, isa.TextAtZero}
	chosen := maps[s.Choice(mapSetting, maps[0].Name, maps[1].Name, maps[2].Name)]
	if chosen.IsCompact() && dialect == spimDialect {
		s.Failf("--%s belongs to MARS: SPIM has only the default one", mapSetting)
	}
	return chosen
}
