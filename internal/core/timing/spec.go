// Package timing has the hardware that guests share in their cycle models: caches, branch predictors,
// and the textbook's single-cycle, multicycle and five-stage processors. docs/reference/caches.md and docs/reference/pipeline.md describe them.
package timing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"perf/internal/source"
)

// spec reads a setting such as "size=1K,block=32". It keeps its first error.
type spec struct {
	values map[string]string
	err    error
}

// readSpec expands presets, and lets a later value of a key replace an earlier one. A key alone is true.
func readSpec(text string, keys []string, presets map[string]string) *spec {
	s := &spec{values: map[string]string{}}
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		key, value, hasValue := strings.Cut(part, "=")
		key = strings.TrimSpace(key)
		switch {
		case key == "" && !hasValue:
		case presets[key] != "" && !hasValue:
			maps.Copy(s.values, readSpec(presets[key], keys, nil).values)
		case !slices.Contains(keys, key):
			s.refuseKey(key, keys, presets)
		case hasValue:
			s.values[key] = strings.TrimSpace(value)
		default:
			s.values[key] = "true"
		}
	}
	return s
}

func (s *spec) refuseKey(key string, keys []string, presets map[string]string) {
	// Whole words of a name are more likely meant than a name that is one letter away.
	completions := slices.DeleteFunc(slices.Sorted(maps.Keys(presets)), func(name string) bool {
		return !strings.HasPrefix(name, key+"-")
	})
	if len(completions) > 0 {
		s.failf("there is no %q; did you mean %s?", key, alternatives(completions))
		return
	}
	if closest := source.Closest(key, slices.Values(keys), maps.Keys(presets)); closest != "" {
		s.failf("there is no %q; did you mean %s?", key, closest)
		return
	}
	s.failf("there is no %q; the keys are %s, and the presets %s",
		key, strings.Join(keys, ", "), strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
}

func (s *spec) failf(format string, args ...any) {
	s.err = cmp.Or(s.err, fmt.Errorf(format, args...))
}

// choice returns the position of a key's value among the options, of which the first is the default.
func (s *spec) choice(key string, options ...string) int {
	value, given := s.values[key]
	i := slices.Index(options, value)
	if given && i < 0 {
		s.failf("%s is %s, not %q", key, alternatives(options), value)
	}
	return max(i, 0)
}

func (s *spec) isOn(key string, usual bool) bool {
	switch value, given := s.values[key]; {
	case !given:
		return usual
	case value == "true" || value == "on" || value == "yes":
		return true
	case value != "false" && value != "off" && value != "no":
		s.failf("%s is true or false, not %q", key, value)
	}
	return false
}

var multiples = []struct {
	suffix string
	factor uint64
}{{"kib", 1 << 10}, {"kb", 1 << 10}, {"k", 1 << 10}, {"mib", 1 << 20}, {"mb", 1 << 20}, {"m", 1 << 20}}

// number reads a whole number, in which K is 1,024 and M its square.
func (s *spec) number(key string, usual, least, most uint32) uint32 {
	value, given := s.values[key]
	if !given {
		return usual
	}
	digits, factor := value, uint64(1)
	for _, multiple := range multiples {
		if rest, ok := strings.CutSuffix(value, multiple.suffix); ok {
			digits, factor = strings.TrimSpace(rest), multiple.factor
		}
	}
	n, err := strconv.ParseUint(digits, 10, 32)
	n *= factor
	if err != nil || n < uint64(least) || n > uint64(most) {
		s.failf("%s is a whole number from %d to the limit of %d, not %q", key, least, most, value)
		return max(usual, least)
	}
	return uint32(n)
}

// alternatives writes "a, b or c".
func alternatives[T any](options []T) string {
	words := make([]string, len(options))
	for i, option := range options {
		words[i] = fmt.Sprint(option)
	}
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
