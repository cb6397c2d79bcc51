package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/sys/limits"
	"perf/internal/tool/job"
	"perf/reports"
)

// variation is one --vary: a setting, or one key of its spec, and the values to run with.
type variation struct {
	name   string // as it was given: "forwarding", or "dcache.size"
	values []string
}

const varyExamples = "--vary forwarding=on,off or --vary dcache.size=128,256 or --vary dcache=size=1K,block=16,size=4K,block=32"

// wholeSpecs joins KEY=VALUE pairs into specs, each of which starts with the same key.
// It returns nil if a part is no pair, or a spec has a key twice: it is then unclear where one ends.
func wholeSpecs(pairs []string) (specs []string) {
	var keys []string // of the spec in hand
	for _, pair := range pairs {
		key, _, isPair := strings.Cut(pair, "=")
		switch {
		case !isPair || slices.Index(keys, key) > 0:
			return nil
		case keys == nil || key == keys[0]:
			specs = append(specs, pair)
			keys = []string{key}
		default:
			specs[len(specs)-1] += "," + pair
			keys = append(keys, key)
		}
	}
	return specs
}

func parseVariations(given []string) ([]variation, error) {
	var variations []variation
	runs := 1
	for _, text := range given {
		name, list, _ := strings.Cut(text, "=")
		v := variation{name: strings.TrimLeft(strings.TrimSpace(name), "-")}
		for value := range strings.SplitSeq(list, ",") {
			v.values = append(v.values, strings.TrimSpace(value))
		}
		if strings.Contains(list, "=") {
			v.values = wholeSpecs(v.values)
		}
		runs *= len(v.values)
		switch setting, _, _ := strings.Cut(v.name, "."); {
		case slices.Contains(v.values, "") || strings.Contains(list, "=") && (len(v.values) < 2 || !isSetting(v.name)):
			return nil, fmt.Errorf("--vary %s: give one name and its values, as in %s", text, varyExamples)
		case !isSetting(setting) && jobFields[v.name] == nil:
			return nil, fmt.Errorf("--vary %s: there is no setting %q; name a flag, such as forwarding or model, or a key, such as dcache.size", text, setting)
		case slices.ContainsFunc(variations, func(other variation) bool { return other.name == v.name }):
			return nil, fmt.Errorf("--vary names %s twice: list all its values in one", v.name)
		case runs > limits.Variants:
			return nil, fmt.Errorf("--vary asks for more than the limit of %d runs of each file", limits.Variants)
		}
		variations = append(variations, v)
	}
	return variations, nil
}

// jobFields are the flags other than settings that can be varied.
var jobFields = map[string]func(*job.Job) *string{
	"model":   func(j *job.Job) *string { return &j.Options.Model },
	"dialect": func(j *job.Job) *string { return &j.Options.Dialect },
	"abi":     func(j *job.Job) *string { return &j.Options.ABI },
}

// applyTo returns a job with one of the values. A key is added to the rest of its spec, which may be the lab's.
func (v variation) applyTo(j job.Job, value string) job.Job {
	if field := jobFields[v.name]; field != nil {
		*field(&j) = value
		return j
	}
	setting, key, isKey := strings.Cut(v.name, ".")
	if isKey {
		spec := j.Options.Settings[setting]
		if j.Lab != nil {
			spec = cmp.Or(spec, j.Lab.Settings[setting])
		}
		value = strings.TrimPrefix(spec+","+key+"="+value, ",")
	}
	j.Options.Settings = maps.Clone(j.Options.Settings)
	j.Options.Settings[setting] = value
	return j
}

// variant is a job, and the words that tell it from the others.
type variant struct {
	job   job.Job
	words []string
}

// series names a variant's result. A curve runs along the first variation.
func (v variant) series(r *result.Result, variations []variation) reports.Series {
	s := reports.Series{Result: r, Variant: strings.Join(v.words, " ")}
	if len(variations) > 0 {
		setting, last := variations[0].name, len(v.words)-1
		s.Varied = reports.Varied{
			Setting: setting,
			Value:   strings.TrimPrefix(v.words[last], setting+"="),
			Curve:   strings.Join(v.words[:last], " "),
		}
	}
	return s
}

// makesCurve reports whether the first variation's values are sizes or counts, which a curve shows better than bars.
func makesCurve(variations []variation) bool {
	isName := func(value string) bool {
		return value != "full" && (value[0] < '0' || value[0] > '9' || strings.Contains(value, "-"))
	}
	return len(variations) > 0 && len(variations[0].values) > 2 && !slices.ContainsFunc(variations[0].values, isName)
}

// multiply returns each variant once for each value. word names a value.
func (v variation) multiply(variants []variant, word func(value string) string) (all []variant) {
	for _, before := range variants {
		for _, value := range v.values {
			all = append(all, variant{v.applyTo(before.job, value), append(slices.Clip(before.words), word(value))})
		}
	}
	return all
}
