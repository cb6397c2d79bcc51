package lab

import (
	"fmt"
	"regexp"
	"sync"

	"go.starlark.net/starlark"

	"perf/internal/sys/limits"
)

var compiled sync.Map // of *regexp.Regexp, by pattern

func compile(pattern string) (*regexp.Regexp, error) {
	cached, _ := compiled.Load(pattern)
	if expression, ok := cached.(*regexp.Regexp); ok {
		return expression, nil
	}
	expression, err := regexp.Compile(pattern)
	if err == nil {
		compiled.Store(pattern, expression)
	}
	return expression, err
}

// findAll gives each match of a pattern as a record of its text, groups, start and end.
func findAll(c call) (starlark.Value, error) {
	var pattern, text string
	if err := c.unpack("pattern", &pattern, "text", &text); err != nil {
		return nil, err
	}
	expression, err := compile(pattern)
	if err != nil {
		return nil, err
	}
	groupsEach := 1 + expression.NumSubexp()
	found := expression.FindAllStringSubmatchIndex(text, 1+limits.ScriptMatches/groupsEach)
	if len(found)*groupsEach > limits.ScriptMatches {
		return nil, fmt.Errorf("there are more than the limit of %d matches and groups", limits.ScriptMatches)
	}
	var matches []starlark.Value
	for _, at := range found {
		var groups []string
		for i := 0; i < len(at); i += 2 {
			groups = append(groups, text[max(at[i], 0):max(at[i+1], 0)])
		}
		matches = append(matches, record("match", starlark.StringDict{
			"text": starlark.String(groups[0]), "groups": texts(groups[1:]), "start": starlark.MakeInt(at[0]), "end": starlark.MakeInt(at[1]),
		}))
	}
	return starlark.NewList(matches), nil
}
