package lab

import (
	"errors"
	"fmt"
	"regexp"

	"go.starlark.net/starlark"

	"perf/internal/lab/match"
)

// asTextRule takes what a program should print or write: a string, a rule, a list of them that must all hold,
// or one_of any of those. An absent one is nil.
func asTextRule(v starlark.Value) (match.Rule, error) {
	if absent(v) {
		return nil, nil
	}
	if _, several := unwrap[alternatives](v); several {
		rules, err := each(choices(v), "one_of", asAllRules)
		return match.Any(rules), err
	}
	return asAllRules(v)
}

func asFileRule(v starlark.Value) (match.Rule, error) {
	if absent(v) {
		return nil, errors.New("say what the file should hold")
	}
	return asTextRule(v)
}

func asAllRules(v starlark.Value) (match.Rule, error) {
	if _, several := v.(*starlark.List); several {
		rules, err := each(v, "the list", asOneRule)
		return match.All(rules), err
	}
	return asOneRule(v)
}

func asOneRule(v starlark.Value) (match.Rule, error) {
	if text, ok := starlark.AsString(v); ok {
		return match.Exactly(text), nil
	}
	if rule, ok := unwrap[match.Rule](v); ok {
		return rule, nil
	}
	return nil, fmt.Errorf("%s is not a string, nor made by text, contains, lacks, matches or numbers", v)
}

// asLeniency takes a name, or a list of them.
func asLeniency(v starlark.Value) (match.Leniency, error) {
	names, err := each(listed(v), "ignore", asText)
	if err != nil {
		return match.Leniency{}, err
	}
	return match.Ignoring(names)
}

// listed makes a list of a lone string.
func listed(v starlark.Value) starlark.Value {
	if _, one := v.(starlark.String); one {
		return starlark.Tuple{v}
	}
	return v
}

func newText(c call) (starlark.Value, error) {
	var rule match.Text
	var ignore starlark.Value
	if err := c.unpack("expected", &rule.Want, "ignore?", &ignore); err != nil {
		return nil, err
	}
	err := into(&rule.Leniency)(asLeniency(ignore))
	return wrap(c, rule), err
}

func unpackPieces(c call) (rule match.Contains, err error) {
	var pieces, ignore starlark.Value
	if err := c.unpack("pieces", &pieces, "ignore?", &ignore); err != nil {
		return rule, err
	}
	err = errors.Join(into(&rule.Pieces)(asNames(pieces)), into(&rule.Leniency)(asLeniency(ignore)))
	return rule, err
}

func newContains(c call) (starlark.Value, error) {
	rule, err := unpackPieces(c)
	return wrap(c, rule), err
}

func newLacks(c call) (starlark.Value, error) {
	rule, err := unpackPieces(c)
	return wrap(c, match.Lacks(rule)), err
}

func newMatches(c call) (starlark.Value, error) {
	var rule match.Pattern
	var pattern string
	if err := c.unpack("pattern", &pattern, "meaning?", &rule.Meaning); err != nil {
		return nil, err
	}
	err := into(&rule.Regexp)(regexp.Compile(pattern))
	return wrap(c, rule), err
}

func newNumbers(c call) (starlark.Value, error) {
	var rule match.Numbers
	var values starlark.Value
	var within starlark.Value = starlark.Float(0)
	if err := c.unpack("values", &values, "others?", &rule.Others, "within?", &within); err != nil {
		return nil, err
	}
	err := errors.Join(into(&rule.Want)(each(values, "values", asFloat)), into(&rule.Within)(asFloat(within)))
	return wrap(c, rule), err
}

func asFloat(v starlark.Value) (float64, error) {
	number, ok := starlark.AsFloat(v)
	if !ok {
		return 0, fmt.Errorf("%s is not a number", v)
	}
	return number, nil
}
