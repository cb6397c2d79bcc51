package main

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"perf/internal/sys/terminal"
)

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func init() {
	cobra.EnableCommandSorting = false // they are listed as they are needed
	cobra.AddTemplateFunc("byGuest", describeFlags)
}

func arrangeHelp(root *cobra.Command) {
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), ".LocalFlags.FlagUsages", ".LocalFlags | byGuest", 1))
}

// forGuest is the annotation that names the guests that a flag is for.
const forGuest = "guest"

// describeFlags lists the common flags, and then those of each guest or group of guests.
func describeFlags(flags *pflag.FlagSet) string {
	var groups [][]string
	flags.VisitAll(func(flag *pflag.Flag) { groups = append(groups, flag.Annotations[forGuest]) })
	slices.SortFunc(groups, slices.Compare)
	text := describeFlagsFor(flags, nil)
	for _, group := range slices.CompactFunc(groups, slices.Equal) {
		if group != nil {
			text += fmt.Sprintf("\nFlags for %s:\n%s", strings.Join(group, " and "), describeFlagsFor(flags, group))
		}
	}
	return text
}

// optionalValue matches pflag's "--report FILE[=default]", which hides that the = is needed.
var optionalValue = regexp.MustCompile(` ([A-Z]+)\[=\S+\]`)

func describeFlagsFor(flags *pflag.FlagSet, guest []string) string {
	const usualWidth = 120
	chosen := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.VisitAll(func(flag *pflag.Flag) {
		if slices.Equal(flag.Annotations[forGuest], guest) {
			chosen.AddFlag(flag)
		}
	})
	return optionalValue.ReplaceAllStringFunc(chosen.FlagUsagesWrapped(cmp.Or(terminal.Width(os.Stdout), usualWidth)), func(usage string) string {
		return fmt.Sprintf("%-*s", len(usage), optionalValue.ReplaceAllString(usage, "[=$1]"))
	})
}
