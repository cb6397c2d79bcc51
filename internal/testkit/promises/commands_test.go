package promises

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// A flag's line in the help has its short name, its long one, and a sign of whether it takes a value.
	flagLine    = regexp.MustCompile(`^  (?:(-\w), |    )(--[\w-]+)(\[=| \S)?`)
	commandLine = regexp.MustCompile(`^  ([a-z]+) +[A-Z]`)
)

// namedValues are the flags whose values are names that the shell's completion lists.
var namedValues = []string{"--isa", "--dialect", "--model", "--abi", "--engine", "--lab", "--kind", "--attempt"}

func listCommands(t *testing.T) []string {
	t.Helper()
	return describeCommand(t, nil)
}

// describeCommand reads a command's help, and that of each command below it.
func describeCommand(t *testing.T, path []string) []string {
	t.Helper()
	name := strings.Join(append([]string{"perf"}, path...), " ")
	list := []string{name}
	_, help, _ := strings.Cut(perf(t, slices.Concat(path, []string{"--help"})...), "Usage:")
	for line := range strings.Lines(help) {
		if match := commandLine.FindStringSubmatch(line); match != nil && match[1] != "perf" {
			list = append(list, describeCommand(t, slices.Concat(path, match[1:]))...)
		}
		match := flagLine.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		short, long := match[1], match[2]
		value := ""
		if match[3] == "[=" {
			value = "[=VALUE]"
		} else if match[3] != "" {
			value = " VALUE"
		}
		list = append(list, name+" "+long+value)
		if short != "" {
			list = append(list, name+" "+short+" is "+long)
		}
		if slices.Contains(namedValues, long) {
			for _, named := range completions(t, slices.Concat(path, []string{long})) {
				list = append(list, name+" "+long+"="+named)
			}
		}
	}
	return list
}

func completions(t *testing.T, words []string) (names []string) {
	t.Helper()
	for line := range strings.Lines(perf(t, slices.Concat([]string{"__complete"}, words, []string{""})...)) {
		if !strings.HasPrefix(line, ":") { // the last line is a directive to the shell
			names = append(names, strings.Fields(line)[0])
		}
	}
	return names
}
