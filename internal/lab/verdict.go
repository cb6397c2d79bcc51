package lab

import (
	"cmp"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/core/ir"
	"perf/internal/result"
)

// verdict is a script's own judgement of a case.
type verdict struct {
	passed   starlark.Value // None if it cannot tell
	message  string
	notes    starlark.Value
	expected *canvas
}

func newVerdict(c call) (starlark.Value, error) {
	v := &verdict{}
	var screen starlark.Value
	err := c.unpack("passed", &v.passed, "message?", &v.message, "notes?", &v.notes, "screen?", &screen)
	if err == nil {
		v.expected, err = asCanvas(screen)
	}
	return wrap(c, v, v.notes), err
}

// askScript calls a case's check, however the run ended, and returns what it found wrong.
func (s *Session) askScript(c *Case, outcome *result.Case) (problem string, err error) {
	answer, err := callScript(c.check, s.describeRun(c, outcome))
	if text, isText := starlark.AsString(answer); err != nil || isText || absent(answer) {
		return text, err
	}
	v, ok := unwrap[*verdict](answer)
	if !ok {
		return "", s.lab.blame(fmt.Errorf("a check returns None, a message or a verdict(...), not %s", answer))
	}
	s.notes[outcome] = v.notes
	if outcome.Unsure = absent(v.passed); outcome.Unsure || bool(v.passed.Truth()) {
		outcome.Message = v.message
		return "", nil
	}
	if v.expected != nil {
		if err := v.expected.fits(s.Display); err != nil {
			return "", s.lab.blame(err)
		}
		s.run.wrongPicture = v.expected
	}
	return cmp.Or(v.message, "the lab's check failed"), nil
}

func (s *Session) describeRun(c *Case, outcome *result.Case) starlark.Value {
	fields := starlark.StringDict{
		"status":     starlark.String(s.run.stop.Status),
		"message":    starlark.String(s.run.stop.Message),
		"returned":   starlark.Bool(s.run.stop.Returned),
		"filled":     starlark.Bool(s.run.filled),
		"exit_code":  starlark.MakeInt(s.run.stop.Code),
		"output":     starlark.String(s.run.output.String()),
		"transcript": starlark.String(s.run.transcript.String()),
		"unread":     starlark.String(s.Console.Pending()),
		"slept":      starlark.MakeInt64(s.Console.Slept().Milliseconds()),
		"cycles":     starlark.MakeUint64(outcome.AllCycles()),
		"state":      s.run.scriptState(),
		"about":      orNone(c.about),
	}
	for name, method := range map[string]builtin{
		"register": s.scriptRegister, "read": s.scriptRead, "calls": s.scriptCalls, "screen": s.scriptScreen,
		"changed": func(c call) (starlark.Value, error) { return numbers(s.changed()), c.unpack() },
	} {
		fields[name] = method.named(name)
	}
	return record("run", fields)
}

func orNone(v starlark.Value) starlark.Value {
	if v == nil {
		return starlark.None
	}
	return v
}

func (s *Session) scriptRegister(c call) (starlark.Value, error) {
	var name string
	var signed bool
	if err := c.unpack("name", &name, "signed?", &signed); err != nil {
		return nil, err
	}
	reg, err := s.Register(name)
	if signed {
		return starlark.MakeInt(int(int32(ir.Signed(s.Convention.WordBytes, s.Regs[reg])))), err
	}
	return starlark.MakeUint(uint(s.Regs[reg])), err
}

func (s *Session) scriptRead(c call) (starlark.Value, error) {
	var where starlark.Value
	var count uint32
	size := int(s.Convention.WordBytes)
	if err := cmp.Or(c.unpack("where", &where, "count", &count, "size?", &size), checkSize(size, false)); err != nil {
		return nil, err
	}
	address, err := asScalar(where)
	if err != nil {
		return nil, err
	}
	values, err := s.readData(address, uint8(size), int(count))
	return numbers(values), err
}

func (s *Session) scriptCalls(c call) (starlark.Value, error) {
	var name string
	if err := c.unpack("stub", &name); err != nil {
		return nil, err
	}
	calls, err := s.callsTo(name)
	var lists []starlark.Value
	for _, values := range calls {
		lists = append(lists, numbers(values))
	}
	return starlark.NewList(lists), err
}

func (s *Session) scriptScreen(c call) (starlark.Value, error) {
	if s.Display == nil {
		return starlark.None, c.unpack()
	}
	return &canvas{s.Display.Width, s.Display.Height, s.Pixels()}, c.unpack()
}
