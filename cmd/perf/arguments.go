package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
)

// optionalValues are the flags whose value needs an "=", with what such a value looks like.
var optionalValues = []struct {
	flag  string
	value *regexp.Regexp
}{
	{"report", regexp.MustCompile(`(?i)\.html?$`)},
	{"trace", regexp.MustCompile(`^\d+$`)},
}

func needFiles(command *cobra.Command, files []string) error {
	if len(files) == 0 {
		return fmt.Errorf("a file is missing: %s", command.UseLine())
	}
	for _, optional := range optionalValues {
		flag, stray := command.Flags().Lookup(optional.flag), slices.IndexFunc(files[1:], optional.value.MatchString)
		if flag != nil && flag.Value.String() == flag.NoOptDefVal && stray >= 0 {
			return fmt.Errorf("--%[1]s takes its value after an =, as in --%[1]s=%s", flag.Name, files[1+stray])
		}
	}
	return nil
}

func needArguments(count int) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) != count {
			return fmt.Errorf("it is used as: %s", command.UseLine())
		}
		return nil
	}
}

// explainStranger improves on the error for a first argument that is no command.
func explainStranger(err error, arguments []string) error {
	if len(arguments) == 0 {
		return err
	}
	if info, missing := os.Stat(arguments[0]); missing == nil && !info.IsDir() {
		return fmt.Errorf(`a command comes before the file, as in "perf run %s"`, arguments[0])
	}
	if slices.Contains([]string{"stat", "record", "top", "annotate"}, arguments[0]) {
		return fmt.Errorf("there is no command %q: this perf is for assembly coursework, and Linux's profiler is usually /usr/bin/perf", arguments[0])
	}
	return err
}
