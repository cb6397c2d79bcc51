package all

import (
	"path"
	"slices"
	"strings"

	"perf/internal/guest"
)

// IsSourceName reports whether a file is named as some guest's programs are.
func IsSourceName(name string) bool {
	return hasExtension(name, func(info *guest.Info) []string { return info.Sources })
}

// IsHeaderName reports whether a file is named as those are that some guest's programs include.
func IsHeaderName(name string) bool {
	return hasExtension(name, func(info *guest.Info) []string { return info.Headers })
}

// IsObjectName reports whether a file is named as the output of some guest's assembler is.
func IsObjectName(name string) bool {
	return hasExtension(name, func(info *guest.Info) []string { return info.ObjectFiles })
}

func hasExtension(name string, list func(*guest.Info) []string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.ContainsFunc(Guests, func(g guest.Guest) bool { return slices.Contains(list(g.Info()), extension) })
}
