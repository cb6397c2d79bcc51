// Package release says which build of perf this is. Its tests make the release archives and install them.
package release

import "runtime/debug"

// Version returns the tag that was built, or else the commit's time and hash, as Go records them from git.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
