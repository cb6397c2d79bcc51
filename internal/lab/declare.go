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
	var library, stubs, rubric, figures, submit, inputs starlark.Value
	var points starlark.Value = starlark.MakeInt(0)
	var cycleTable string
	var settings, weights *starlark.Dict
	written, metricName := 1, metrics[0].name
	l.Version, l.maxCycles, l.seed, l.crashesApart = 1, defaultCaseCycles, 1, true
	if err := c.unpack(
		"name", &l.Name, "isa", &l.ISA, "cases", &l.cases, "title?", &l.Title, "version?", &l.Version, "format?", &written,
		"call?", &l.Call, "dialect?", &l.Dialect, "abi?", &l.ABI, "model?", &l.Model, "settings?", &settings,
		"library?", &library, "stubs?", &stubs, "max_cycles?", &l.maxCycles, "seed?", &l.seed,
		"parse?", &l.parse, "show?", &l.show, "metric?", &metricName, "figures?", &figures, "rubric?", &rubric,
		"check?", &l.Check, "submit?", &submit, "points??", &points, "compiler?", &l.compiler, "cycle_table?", &cycleTable, "weights?", &weights,
		"crashes_apart?", &l.crashesApart,
		"inputs?", &inputs, "found?", &l.found, "advice?", &l.telling,
	); err != nil {
		return nil, err
	}
	if err := result.CheckVersion("format", written, format); err != nil {
		return nil, err
	}
	l.declared = append(l.declared, c.values()...)
	l.Title, l.declaredAt = cmp.Or(l.Title, l.Name), c.place()
	return starlark.None, errors.Join(
		into(&l.stubs)(listOf[*stub](stubs, "stubs")),
		into(&l.rubric)(listOf[*item](rubric, "rubric")),
		into(&l.figures)(listOf[*figure](figures, "figures")),
		into(&l.metric)(findMetric(metricName)),
		into(&l.Submit)(each(submit, "submit", asNames)),
		into(&l.Points)(asPoints(points)),
		into(&l.weights)(readWeights(weights)),
		into(&l.Spaces)(listOf[*Space](inputs, "inputs")),
		l.openLibrary(library), l.readSettings(settings), l.readCycleTable(cycleTable), l.checkRubric(), checkTelling(l.telling),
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
			source, err := l.openAssembly(file)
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
	for _, group := range l.known.HiddenGroups {
		groups[group] = true
	}
	var wanted []string
	for _, item := range l.rubric {
		wanted = slices.Concat(wanted, item.groups, slices.DeleteFunc(slices.Clone(item.needs), func(name string) bool { return l.item(name) != nil }))
	}
	for _, figure := range l.figures {
		wanted = append(wanted, figure.groups...)
	}
	if i := slices.IndexFunc(wanted, func(group string) bool { return !groups[group] }); i >= 0 {
		return fmt.Errorf("no case is in the group %q", wanted[i])
	}
	return nil
}

func checkTelling(telling string) error {
	if !slices.Contains([]result.Telling{"", result.TellNothing, result.TellHints, result.TellRewrites}, result.Telling(telling)) {
		return fmt.Errorf(`advice is %q, which is none of "nothing", "hints" and "rewrites"`, telling)
	}
	return nil
}
