package author

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/tool/job"
)

// Outcome is how one check of a lab went.
type Outcome string

// The outcomes.
const (
	Passed Outcome = "ok"
	Failed Outcome = "FAILED"
	Warned Outcome = "warning"
	Noted  Outcome = "note"
)

// Finding is one line of a check's report.
type Finding struct {
	Outcome Outcome
	Text    string
}

type checker struct {
	*lab.Lab
	findings []Finding
}

func (c *checker) report(outcome Outcome, format string, args ...any) {
	c.findings = append(c.findings, Finding{outcome, fmt.Sprintf(format, args...)})
}

// Check tries a lab on its own solutions, under its private seed and as many others. An error is a mistake in its script.
func Check(ctx context.Context, l *lab.Lab, seeds int) ([]Finding, error) {
	c := &checker{Lab: l.WithRubric()}
	cases, err := l.Cases()
	if err != nil {
		return nil, err
	}
	hidden := slices.DeleteFunc(slices.Clone(cases), func(c *lab.Case) bool { return !c.Hidden })
	noun, verb := "cases", "are"
	if len(cases) == 1 {
		noun = "case"
	}
	if len(hidden) == 1 {
		verb = "is"
	}
	c.report(Passed, "it loads, with %d %s, of which %d %s hidden", len(cases), noun, len(hidden), verb)
	c.checkPoints()
	if err := judge.CheckLibrary(l); err != nil {
		return c.findings, err
	}
	if err := c.checkFields(l); err != nil {
		return c.findings, err
	}
	if c.Lab, err = judge.Prepare(ctx, c.Lab); err != nil {
		return c.findings, err
	}
	steps := []func(context.Context) error{c.checkReference, c.checkSamples, c.checkExport, func(ctx context.Context) error { return c.varySeed(ctx, seeds) }}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return c.findings, err
		}
	}
	return c.findings, ctx.Err()
}

func (c *checker) checkPoints() {
	var sum result.Points
	for _, mark := range c.Rubric() {
		sum += mark.MaxPoints
	}
	switch c.Points {
	case 0:
		c.report(Noted, "the items add up to %s points; say what they should with lab(points = ...)", sum)
	case sum:
		c.report(Passed, "the items add up to %s points", sum)
	default:
		c.report(Failed, "the items add up to %s points, and the lab says %s", sum, c.Points)
	}
}

func (c *checker) checkFields(l *lab.Lab) error {
	g, err := run.Guest(l.ISA)
	if err != nil {
		return l.Blame(err)
	}
	_, compiles := g.(guest.Compiler)
	warnings, err := l.Unused(lab.Abilities{Title: g.Info().Title, Arguments: g.Info().TakesArguments, Compiles: compiles})
	for _, warning := range warnings {
		c.report(Warned, "%s", warning)
	}
	return err
}

// score runs sources as if they had been handed in under the name that the lab asks for.
func score(ctx context.Context, l *lab.Lab, sources ...*source.File) (*result.Result, error) {
	var renamed []*source.File
	for _, src := range sources {
		names := slices.Concat(l.Submit...)
		extension := src.Name[max(0, strings.LastIndex(src.Name, ".")):]
		if i := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, extension) }); i >= 0 && len(sources) == 1 {
			src = new(*src)
			src.Name = strings.NewReplacer("*", "x", "?", "x").Replace(names[i])
		}
		renamed = append(renamed, src)
	}
	j := job.Job{Program: run.Program{Sources: renamed}, Exam: judge.Exam{Lab: l, Reveal: true}}
	return j.Run(ctx, run.Instruments{})
}

func lost(r *result.Result) (items []string) {
	for _, mark := range r.Rubric {
		if !mark.Open() && mark.Points < mark.MaxPoints {
			items = append(items, mark.Name)
		}
	}
	return items
}

func earned(r *result.Result) (sum result.Points) {
	for _, mark := range r.Rubric {
		sum += mark.Points
	}
	return sum
}

func (c *checker) wantFullMarks(what string, r *result.Result) {
	var flaws []string
	if r.Error != nil {
		flaws = append(flaws, fmt.Sprintf("line %d: %s", r.Error.Line, r.Error.Message))
	}
	for _, mark := range r.Rubric {
		if slices.Contains(lost(r), mark.Name) {
			flaws = append(flaws, fmt.Sprintf("%s: %s of %s: %s", mark.Name, mark.Points, mark.MaxPoints, mark.Message))
		}
	}
	if len(flaws) > 0 {
		c.report(Failed, "%s does not get full marks\n%s", what, strings.Join(flaws, "\n"))
	} else {
		c.report(Passed, "%s gets all %s points that the lab can give by itself", what, earned(r))
	}
}

func (c *checker) checkReference(ctx context.Context) error {
	if len(c.Solution) == 0 {
		c.report(Noted, "there is no reference, so nothing shows that full marks can be had: name one in private/staff.star")
		return nil
	}
	r, err := score(ctx, c.Lab, c.Solution...)
	if err == nil {
		c.wantFullMarks(c.Solution[0].Name, r)
		err = c.checkBudgets(r)
	}
	return err
}

// checkBudgets warns of a budget that a right program could run past. Students' often take ten times the staff's cycles.
func (c *checker) checkBudgets(reference *result.Result) error {
	const leastRoom = 20
	cases, err := c.Cases()
	for i, outcome := range reference.Cases {
		budget := cmp.Or(cases[i].MaxCycles, c.MaxCycles)
		if outcome.Passed && budget != 0 && !slices.Contains(cases[i].Ends, machine.Limit) && outcome.AllCycles() > budget/leastRoom {
			c.report(Warned, "in the case %s the reference takes %d of the %d cycles allowed, so a right but slow program may fail: raise max_cycles",
				outcome.Name, outcome.AllCycles(), budget)
			break
		}
	}
	return err
}

func (c *checker) checkSamples(ctx context.Context) error {
	for _, sample := range c.Samples {
		r, err := score(ctx, c.Lab, sample.Source)
		if err != nil {
			return err
		}
		if got := lost(r); slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(sample.Loses))) {
			c.report(Passed, "%s loses points on %q, and gets %s", sample.Source.Name, got, earned(r))
		} else {
			c.report(Failed, "%s should lose points on %q, and loses them on %q", sample.Source.Name, sample.Loses, got)
		}
	}
	return nil
}

func (c *checker) checkExport(ctx context.Context) error {
	files, err := Export(ctx, c.Lab)
	if err != nil {
		c.report(Noted, "it cannot be exported: %v", err)
		return nil
	}
	exported, err := lab.Load(files.folder(), c.Name)
	if err != nil || len(c.Solution) == 0 {
		return err
	}
	r, err := score(ctx, exported.WithRubric(), c.Solution...)
	if err == nil {
		c.wantFullMarks("on the students' copy, the reference", r)
	}
	return err
}

// varySeed shows how much of a score is the luck of the draw.
func (c *checker) varySeed(ctx context.Context, seeds int) error {
	solutions := slices.DeleteFunc([][]*source.File{c.Solution}, func(s []*source.File) bool { return len(s) == 0 })
	for _, sample := range c.Samples {
		solutions = append(solutions, []*source.File{sample.Source})
	}
	if !c.Seeded() || len(solutions) == 0 || seeds < 1 {
		return nil
	}
	points, figures := make([][]result.Points, len(solutions)), make([][]float64, len(solutions))
	for seed := range uint64(seeds) {
		l, err := judge.Prepare(ctx, c.WithSeed(c.PrivateSeed+seed+1))
		if err != nil {
			return err
		}
		for i, sources := range solutions {
			r, err := score(ctx, l, sources...)
			if err != nil {
				return err
			}
			if points[i] = append(points[i], earned(r)); r.Error == nil && r.Metric != nil {
				figures[i] = append(figures[i], r.Metric.Value)
			}
		}
	}
	for i, sources := range solutions {
		text := fmt.Sprintf("over %d other seeds, %s gets from %s to %s points", seeds, sources[0].Name, slices.Min(points[i]), slices.Max(points[i]))
		if len(figures[i]) > 0 {
			text += fmt.Sprintf(", and its metric is from %.1f to %.1f", slices.Min(figures[i]), slices.Max(figures[i]))
		}
		c.report(Noted, "%s", text)
	}
	return nil
}
