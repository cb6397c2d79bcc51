package mips

import (
	"perf/internal/guest"
	"perf/internal/guest/mars"
	"perf/internal/guest/mars/service"
)

var settingList = append([]guest.Setting{
	{Name: "delayed-branching", Switch: true, Usage: "run the instruction after each branch and jump, as MARS's option db does"},
}, service.SettingList...)

func readMemoryMap(s *guest.SettingReader, dialect string) *mars.MemoryMap {
	chosen := service.ReadMemoryMap(s)
	if chosen.Compact && dialect == spimDialect {
		s.Failf("--%s belongs to MARS: SPIM has only the default one", service.MapSetting)
	}
	return chosen
}
