package run

import (
	"context"
	"errors"
	"sync"

	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run/engine"
	"perf/internal/source"
	"perf/profile"
)

// Execute runs a request. Whatever is wrong with the program is in the result; an error is the request's fault.
func Execute(ctx context.Context, request Request) (*result.Result, error) {
	j, err := request.settle()
	if err != nil {
		return nil, err
	}
	a, err := j.assembleForLab()
	if err != nil {
		return nil, err
	}
	switch {
	case j.Lab != nil && (j.Call != "" || len(j.Set) > 0):
		return nil, errors.New("--call and --set do not go with a lab, whose cases make the calls")
	case j.Lab == nil && j.Case != "" && a.Program != nil:
		return nil, errors.New("--case needs a lab: name one with --lab")
	case j.Lab == nil && j.Call == "" && a.Program != nil && !a.Program.HasEntry:
		a.Result.Log.Errorf(source.Pos{Source: j.Sources[0]}, "the program has no entry point").
			WithHint("label its first instruction main, run one subroutine with --call NAME, or name a lab with --lab")
		a.reject()
	}
	a.Result.Engine = engine.Reported(j.Engine)
	defer conclude(a.Result)
	if j.Lab != nil {
		return a.Result, j.runLab(ctx, a)
	}
	if a.Program == nil {
		return a.Result, nil
	}
	return a.Result, j.withSystem(a, func(s *guest.System, g *gauges) error { return j.runProgram(ctx, s, g, a.Result) })
}

// withSystem boots the program, lets use run it, and then takes the profile.
func (j *job) withSystem(a *Assembly, use func(*guest.System, *gauges) error) (err error) {
	system, err := j.guest.Boot(a.Program, a.Options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, system.Close()) }()
	if err := engine.Attach(system.Machine, j.Engine); err != nil {
		return err
	}
	a.applyTable(system)
	g := &gauges{system: system, observers: j.observe(system)}
	g.record = sync.OnceFunc(func() { j.record(a, g) })
	g.install(j.Detailed, j.Lab != nil && j.Lab.MeasuresStack())
	if err := use(system, g); err != nil {
		return err
	}
	g.record()
	return nil
}

func (j *job) record(a *Assembly, g *gauges) {
	r, system, totals := a.Result, g.system, g.system.Totals()
	r.Model, r.Work, r.Library = system.Model, totals.Own, totals.Library
	r.SetProfile(profile.Build(system.Machine, j.guest.Disassemble))
	for _, span := range a.Program.Spans {
		if span.Code && (span.Pos.Source == nil || !span.Pos.Source.Library) {
			r.CodeBytes += int(span.Size * system.Config().Unit)
		}
	}
	g.read(r)
	g.observers.record(r)
}
