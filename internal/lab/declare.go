package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/asm"
	"perf/internal/limits"
)

const defaultCaseCycles = 1_000_000

// declare is the script's lab(...).
func (l *Lab) declare(c call) (starlark.Value, error) {
	if l.Name != "" {
		return nil, errors.New("a script declares only one lab")
	}
	var library, stubs, rubric, figures starlark.Value
	var settings *starlark.Dict
	written, metricName := 1, metrics[0].name
	l.Version, l.maxCycles, l.seed = 1, defaultCaseCycles, 1
	if err := c.unpack(
		"name", &l.Name, "isa", &l.ISA, "cases", &l.cases, "title?", &l.Title, "version?", &l.Version, "format?", &written,
		"call?", &l.Call, "dialect?", &l.Dialect, "abi?", &l.ABI, "model?", &l.Model, "settings?", &settings,
		"library?", &library, "stubs?", &stubs, "max_cycles?", &l.maxCycles, "seed?", &l.seed,
		"parse?", &l.parse, "show?", &l.show, "metric?", &metricName, "figures?", &figures, "rubric?", &rubric,
	); err != nil {
		return nil, err
	}
	if written > format {
		return nil, fmt.Errorf("it is in format %d, and this perf reads up to %d: get a newer one", written, format)
	}
	l.Title = cmp.Or(l.Title, l.Name)
	var errs [6]error
	l.stubs, errs[0] = listOf[*stub](stubs, "stubs")
	l.rubric, errs[1] = listOf[*item](rubric, "rubric")
	l.figures, errs[2] = listOf[*figure](figures, "figures")
	l.metric, errs[3] = findMetric(metricName)
	errs[4], errs[5] = l.openLibrary(library), l.readSettings(settings)
	return starlark.None, errors.Join(errs[:]...)
}

func (l *Lab) readSettings(settings *starlark.Dict) error {
	given, err := pairs(settings, "settings", asText, asText)
	l.Settings = map[string]string{}
	for _, setting := range given {
		l.Settings[setting.key] = setting.value
	}
	return err
}

// openLibrary takes a list of files, or a dict of such lists by calling convention.
func (l *Lab) openLibrary(library starlark.Value) error {
	asFiles := func(v starlark.Value) ([]string, error) { return each(v, "library", asText) }
	byABI := make([]pair[string, []string], 1)
	var err error
	if dict, ok := library.(*starlark.Dict); ok {
		byABI, err = pairs(dict, "library", asText, asFiles)
	} else {
		byABI[0].value, err = asFiles(library)
	}
	if err != nil {
		return err
	}
	for _, files := range byABI {
		for _, file := range files.value {
			source, err := asm.Open(l.Folder, file, l.pathOf(file))
			if err != nil {
				return err
			}
			source.Library, source.ABI = true, files.key
			l.Library = append(l.Library, source)
		}
	}
	return nil
}

func (l *Lab) checkCases(cases []*Case) error {
	if len(cases) == 0 || len(cases) > limits.LabCases {
		return fmt.Errorf("a lab needs from 1 to %d cases, and this has %d", limits.LabCases, len(cases))
	}
	names, groups := map[string]bool{}, map[string]bool{}
	for _, c := range cases {
		if names[c.Name] {
			return fmt.Errorf("two cases are named %q", c.Name)
		}
		names[c.Name], groups[c.Group] = true, true
	}
	var wanted []string
	for _, item := range l.rubric {
		wanted = append(wanted, item.groups...)
	}
	for _, figure := range l.figures {
		wanted = append(wanted, figure.groups...)
	}
	if i := slices.IndexFunc(wanted, func(group string) bool { return !groups[group] }); i >= 0 {
		return fmt.Errorf("no case is in the group %q", wanted[i])
	}
	return nil
}
