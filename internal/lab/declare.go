package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/core/cycletable"
	"perf/internal/result"
	"perf/internal/sys/limits"
)

const defaultCaseCycles = 1_000_000

// declare is the script's lab(...).
func (l *Lab) declare(c call) (starlark.Value, error) {
	if l.Name != "" {
		return nil, errors.New("a script declares only one lab")
	}
	var library, stubs, rubric, figures, submit, inputs, headers, replacements starlark.Value
	var points starlark.Value = starlark.MakeInt(0)
	var cycleTable, driver string
	var settings, weights *starlark.Dict
	written, metricName := 1, metrics[0].Name
	l.Version = 1
	l.MaxCycles = defaultCaseCycles
	l.seed = 1
	l.CrashesApart = true
	if err := c.unpack(
		"name", &l.Name, "isa", &l.ISA, "cases", &l.cases, "title?", &l.Title, "version?", &l.Version, "format?", &written,
		"call?", &l.Call, "dialect?", &l.Dialect, "abi?", &l.ABI, "model?", &l.Model, "settings?", &settings,
		"library?", &library, "stubs?", &stubs, "max_cycles?", &l.MaxCycles, "seed?", &l.seed,
		"parse?", &l.parse, "show?", &l.show, "metric?", &metricName, "figures?", &figures, "rubric?", &rubric,
		"check?", &l.Check, "submit?", &submit, "points??", &points, "compiler?", &l.compiler, "cycle_table?", &cycleTable, "weights?", &weights,
		"crashes_apart?", &l.CrashesApart,
		"inputs?", &inputs, "found?", &l.found, "advice?", &l.disclosure,
		"driver?", &driver, "headers?", &headers, "replace?", &replacements,
	); err != nil {
		return nil, err
	}
	if err := result.CheckVersion("format", written, format); err != nil {
		return nil, err
	}
	l.declared = append(l.declared, c.values()...)
	l.Title, l.declaredAt = cmp.Or(l.Title, l.Name), c.place()
	l.weighted = weights != nil
	return starlark.None, errors.Join(
		into(&l.Stubs)(listOf[*Stub](stubs, "stubs")),
		into(&l.Items)(listOf[*Item](rubric, "rubric")),
		into(&l.Figures)(listOf[*Figure](figures, "figures")),
		into(&l.Metric)(findMetric(metricName)),
		into(&l.Submit)(each(submit, "submit", asNames)),
		into(&l.Points)(asPoints(points)),
		into(&l.Weights)(readWeights(weights)),
		into(&l.Spaces)(listOf[*Space](inputs, "inputs")),
		l.openKit(driver, headers, replacements),
		l.openLibrary(library), l.readSettings(settings), l.readCycleTable(cycleTable), l.checkRubric(), checkDisclosure(l.disclosure),
	)
}

// asNames takes a string, or a list of one or more.
func asNames(v starlark.Value) ([]string, error) {
	if name, ok := starlark.AsString(v); ok {
		return []string{name}, nil
	}
	names, err := each(v, "the names", asText)
	if err == nil && len(names) == 0 {
		err = errors.New("there is no name")
	}
	return names, err
}

func (l *Lab) readCycleTable(file string) error {
	if file == "" {
		return nil
	}
	source, err := l.open(file)
	if err == nil {
		l.CycleTable, err = cycletable.Parse(source.Name, []byte(source.Text))
	}
	return err
}

func (l *Lab) readSettings(settings *starlark.Dict) error {
	given, err := pairs(settings, "settings", asText, asText)
	l.Settings = map[string]string{}
	for _, setting := range given {
		l.Settings[setting.Key] = setting.Value
	}
	return err
}

// openLibrary takes a list of files, or a dict of such lists by calling convention.
func (l *Lab) openLibrary(library starlark.Value) error {
	asFiles := func(v starlark.Value) ([]string, error) { return each(v, "library", asText) }
	byABI := make([]Pair[string, []string], 1)
	var err error
	if dict, ok := library.(*starlark.Dict); ok {
		byABI, err = pairs(dict, "library", asText, asFiles)
	} else {
		byABI[0].Value, err = asFiles(library)
	}
	if err != nil {
		return err
	}
	for _, files := range byABI {
		for _, file := range files.Value {
			source, err := l.openAssembly(file)
			if err != nil {
				return err
			}
			source.Library, source.ABI = true, files.Key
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
	for _, group := range l.key.HiddenGroups {
		groups[group] = true
	}
	var wanted []string
	for _, item := range l.Items {
		wanted = slices.Concat(wanted, item.Groups, slices.DeleteFunc(slices.Clone(item.Needs), func(name string) bool { return l.Item(name) != nil }))
	}
	for _, figure := range l.Figures {
		wanted = append(wanted, figure.Groups...)
	}
	if i := slices.IndexFunc(wanted, func(group string) bool { return !groups[group] }); i >= 0 {
		return fmt.Errorf("no case is in the group %q", wanted[i])
	}
	return nil
}

func checkDisclosure(given string) error {
	switch result.Disclosure(given) {
	case "", result.DiscloseNothing, result.DiscloseHints, result.DiscloseRewrites:
		return nil
	}
	return fmt.Errorf(`advice is %q, which is none of "nothing", "hints" and "rewrites"`, given)
}
