package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// The help's tables name flags by text, so nothing else would notice one that was added or renamed.
func TestHelpPlacesEveryFlag(t *testing.T) {
	known := []string{"help"}
	for _, command := range rootCommand().Commands() {
		common, grouped := commonFlags[command.Name()]
		if !grouped {
			continue
		}
		for name := range strings.FieldsSeq(common) {
			if command.Flags().Lookup(name) == nil {
				t.Errorf("%s has no flag %s", command.Name(), name)
			}
		}
		groups := append([]flagGroup{{names: common}}, flagGroups...)
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			known = append(known, flag.Name)
			placed := slices.ContainsFunc(groups, func(group flagGroup) bool { return group.place(flag) >= 0 })
			if !placed && flag.Annotations[forGuest] == nil {
				t.Errorf("%s --%s is in no group", command.Name(), flag.Name)
			}
		})
	}
	for _, group := range flagGroups {
		for name := range strings.FieldsSeq(group.names) {
			if !slices.Contains(known, name) {
				t.Errorf("no command has the flag %s of %q", name, group.title)
			}
		}
	}
}
