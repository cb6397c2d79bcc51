package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"perf/internal/source"
)

// addWildcards expands a command's arguments, which cmd.exe and PowerShell leave to the program.
// It does so on every host, so that a command means the same everywhere.
func addWildcards(command *cobra.Command) {
	if run := command.RunE; run != nil && !command.DisableFlagParsing {
		command.RunE = func(command *cobra.Command, arguments []string) error { return run(command, expand(arguments)) }
	}
}

// expand leaves a pattern that matches nothing for its reader to complain of.
func expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		if found := matching(pattern); len(found) > 0 {
			paths = append(paths, found...)
		} else {
			paths = append(paths, pattern)
		}
	}
	return paths
}

// matching follows Windows: only * and ? are special, and letter case does not matter. As in a shell, they match no leading dot.
func matching(pattern string) (paths []string) {
	if _, err := os.Lstat(pattern); err == nil {
		return []string{pattern}
	}
	if !strings.ContainsAny(pattern[len(filepath.VolumeName(pattern)):], "*?") {
		return nil
	}
	above, name := filepath.Split(filepath.Clean(pattern))
	folders := []string{""}
	if above != "" {
		folders = matching(above)
	}
	name = strings.ToLower(name)
	for _, folder := range folders {
		entries, _ := os.ReadDir(cmp.Or(folder, ".")) // what is no folder has no matches
		for _, entry := range entries {
			matched := source.MatchName(name, strings.ToLower(entry.Name()))
			if matched && (entry.Name()[0] != '.' || name[0] == '.') {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}
