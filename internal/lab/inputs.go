package lab

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
)

// Space is a set of valid inputs, each a list of numbers, from which a search may choose.
type Space struct {
	Name string

	// Fields has the values that each number may take, the simplest first.
	Fields [][]int

	// Distinct says that no value may appear twice, but for each field's first.
	Distinct bool

	make starlark.Callable
}

func newSpace(c call) (starlark.Value, error) {
	s := &Space{}
	var fields starlark.Value
	if err := c.unpack("name", &s.Name, "fields", &fields, "case", &s.make, "distinct?", &s.Distinct); err != nil {
		return nil, err
	}
	var err error
	s.Fields, err = each(fields, "fields", func(v starlark.Value) ([]int, error) { return each(v, "a field's values", starlark.AsInt32) })
	switch {
	case err != nil:
		return nil, err
	case len(s.Fields) == 0 || slices.ContainsFunc(s.Fields, func(values []int) bool { return len(values) == 0 }):
		return nil, errors.New("there must be a field, and each must have a value")
	case s.Name == "" || strings.Contains(s.Name, ":"):
		return nil, errors.New("the name must be a word with no colon")
	}
	return wrap(c, s, s.make), nil
}

// Literal writes an input as --case takes it: "board:0*3,17" for 0, 0, 0 and 17.
func (s *Space) Literal(input []int) string {
	var runs []string
	for len(input) > 0 {
		length := 1
		for length < len(input) && input[length] == input[0] {
			length++
		}
		run := strconv.Itoa(input[0])
		if length > 2 {
			run += "*" + strconv.Itoa(length)
		} else {
			length = 1
		}
		runs, input = append(runs, run), input[length:]
	}
	return s.Name + ":" + strings.Join(runs, ",")
}

func (s *Space) parse(text string) ([]int, error) {
	var input []int
	for run := range strings.SplitSeq(text, ",") {
		digits, times, repeated := strings.Cut(strings.TrimSpace(run), "*")
		if !repeated {
			times = "1"
		}
		value, err := strconv.Atoi(digits)
		length, lengthErr := strconv.Atoi(times)
		if err != nil || lengthErr != nil || length < 1 {
			return nil, fmt.Errorf("%q is neither a number nor a repeated one, such as 0*4", run)
		}
		if input = append(input, slices.Repeat([]int{value}, min(length, len(s.Fields)+1))...); len(input) > len(s.Fields) {
			break
		}
	}
	if len(input) != len(s.Fields) {
		return nil, fmt.Errorf("it needs exactly %d numbers", len(s.Fields))
	}
	for i, value := range input {
		if !slices.Contains(s.Fields[i], value) {
			return nil, fmt.Errorf("number %d cannot be %d", i+1, value)
		}
		if s.Clash(input, i) >= 0 {
			return nil, fmt.Errorf("%d appears twice", value)
		}
	}
	return input, nil
}

// Clash returns another field that has the value of this one where that is not allowed, or -1.
func (s *Space) Clash(input []int, field int) int {
	if !s.Distinct || input[field] == s.Fields[field][0] {
		return -1
	}
	for other, value := range input {
		if other != field && value == input[field] && value != s.Fields[other][0] {
			return other
		}
	}
	return -1
}

// CaseOf makes the case of an input, named by its literal.
func (l *Lab) CaseOf(s *Space, input []int) (*Case, error) {
	values := make([]starlark.Value, len(input))
	for i, value := range input {
		values[i] = starlark.MakeInt(value)
	}
	made, err := callScript(s.make, starlark.NewList(values))
	if err != nil {
		return nil, fmt.Errorf("%w (for the input %s)", err, s.Literal(input))
	}
	c, ok := unwrap[*Case](made)
	if !ok {
		return nil, l.Blame(fmt.Errorf("the function of the inputs %s gave %s, not a case", s.Name, made.Type()))
	}
	named := *c
	named.Name = s.Literal(input)
	return &named, nil
}

// literalCase returns the case of a literal, or nil if that names none of the lab's spaces.
func (l *Lab) literalCase(literal string) (*Case, error) {
	name, text, found := strings.Cut(literal, ":")
	i := slices.IndexFunc(l.Spaces, func(s *Space) bool { return s.Name == name })
	if !found || i < 0 {
		return nil, nil
	}
	input, err := l.Spaces[i].parse(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid input: %w", literal, err)
	}
	return l.CaseOf(l.Spaces[i], input)
}

// foundCases makes the cases that an instructor has kept from searches.
func (l *Lab) foundCases() ([]*Case, error) {
	return each(l.found, "found", func(v starlark.Value) (*Case, error) {
		literal, _ := starlark.AsString(v)
		c, err := l.literalCase(literal)
		if c == nil && err == nil {
			err = fmt.Errorf("%s does not start with the name of one of the lab's inputs", v)
		}
		return c, err
	})
}
