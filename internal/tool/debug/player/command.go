package player

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"perf/internal/core/machine"
	"perf/internal/run"
	"perf/internal/tool/debug"
)

// Command is what a person asks for. Its name says which other fields count.
type Command struct {
	Name string `json:"name"`

	Place debug.Place `json:"place"` // breakpoint, run-to
	Spot  debug.Spot  `json:"spot"`  // watch, writer, set
	Text  string      `json:"text"`  // input, set, case
	Cycle uint64      `json:"cycle"` // seek
	Speed float64     `json:"speed"` // speed
	On    bool        `json:"on"`    // by-instruction

	Events []machine.Event `json:"events"` // input
	End    bool            `json:"end"`    // likewise
}

var motions = map[string]motion{
	"continue":      {run: (*debug.Session).Continue, resumes: true},
	"in":            {run: (*debug.Session).StepIn},
	"over":          {run: (*debug.Session).StepOver},
	"out":           {run: (*debug.Session).StepOut},
	"continue-back": {run: (*debug.Session).ContinueBack},
	"in-back":       {run: (*debug.Session).StepBack},
	"over-back":     {run: (*debug.Session).StepBackOver},
	"out-back":      {run: (*debug.Session).StepBackOut},
}

var errNoProgram = errors.New("the program does not assemble: mend it, and save")

// Do carries out a command. One that runs the machine for long goes on after Do has returned. An error is for the person.
func (p *Player) Do(c Command) error {
	if m := p.motion.Load(); m != nil && c.Name == "pause" {
		m.cancel() // at once, since another command may be waiting for a long search
	}
	p.commands.Lock()
	defer p.commands.Unlock()
	if m, ok := motions[c.Name]; ok {
		return p.move(m)
	}
	switch c.Name {
	case "pause":
		p.halt()
		return nil
	case "seek":
		return p.move(motion{run: func(s *debug.Session, ctx context.Context) { s.Seek(ctx, c.Cycle) }})
	case "run-to":
		return p.move(motion{run: func(s *debug.Session, ctx context.Context) { s.RunTo(ctx, c.Place) }, resumes: true})
	case "writer":
		return p.move(motion{run: func(s *debug.Session, ctx context.Context) {
			if err := s.FindWriter(ctx, c.Spot); err != nil {
				p.notice = err.Error()
			}
		}})
	case "input":
		return p.give(debug.Input{Text: c.Text, Events: c.Events, End: c.End})
	case "breakpoint":
		return p.change(func() error { return p.toggleBreakpoint(c.Place) })
	case "watch":
		return p.change(func() error { return p.toggleWatch(c.Spot) })
	case "set":
		return p.change(func() error { return p.set(c.Spot, c.Text) })
	case "speed":
		return p.change(func() error { return p.setSpeed(c.Speed) })
	case "by-instruction":
		return p.change(func() error {
			p.byInstruction = c.On
			return p.configure()
		})
	case "restart":
		return p.restart()
	case "case":
		p.caseName = c.Text
		return p.reload()
	}
	return fmt.Errorf("there is no command %q", c.Name)
}

// move waits a little for a motion, so that steps which come in quick succession are all made in full.
func (p *Player) move(m motion) error {
	const patience = 200 * time.Millisecond
	p.halt()
	p.mu.Lock()
	p.notice = ""
	broken := p.session == nil
	p.mu.Unlock()
	if broken {
		return errNoProgram
	}
	p.start(m)
	if !m.resumes {
		select {
		case <-p.motion.Load().done:
		case <-time.After(patience):
		}
	}
	return nil
}

func (p *Player) give(input debug.Input) error {
	deliver := func() error {
		if p.session == nil {
			return errNoProgram
		}
		if p.session.Diverts(input) && p.session.HasInput() {
			p.notice = "You have taken over: from here the run follows what you type now."
		}
		p.given++
		return p.session.Give(p.ctx, input)
	}
	p.mu.Lock()
	if p.session != nil && p.session.Diverts(input) {
		p.mu.Unlock()
		return p.change(deliver)
	}
	defer p.mu.Unlock()
	select {
	case p.typed <- struct{}{}:
	default:
	}
	defer p.publish()
	return deliver()
}

// configure gives the session the settings that outlast it.
func (p *Player) configure() error {
	if p.session == nil {
		return nil
	}
	p.session.Host = host{p}
	p.session.ByInstruction = p.byInstruction
	p.session.SetBreakpoints(p.breakpoints)
	return p.session.SetWatches(p.watches)
}

func toggle[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(slices.Clone(list), i, i+1)
	}
	return append(slices.Clone(list), item)
}

func (p *Player) toggleBreakpoint(place debug.Place) error {
	if !slices.Contains(p.breakpoints, place) {
		var ok bool
		if place, ok = p.codeFrom(place); !ok {
			return errors.New("there is no instruction on that line or below it")
		}
	}
	p.breakpoints = toggle(p.breakpoints, place)
	return p.configure()
}

// codeFrom returns the first line with an instruction, from a line on. Without a program, any line will do.
func (p *Player) codeFrom(place debug.Place) (debug.Place, bool) {
	for lines := len(p.linesOf(place.File)); place.Line >= 1 && place.Line <= lines; place.Line++ {
		if p.session == nil || p.session.CodeOn(place) != nil {
			return place, true
		}
	}
	return place, false
}

func (p *Player) toggleWatch(spot debug.Spot) error {
	if p.session == nil {
		return errNoProgram
	}
	watches := toggle(p.watches, spot)
	if err := p.session.SetWatches(watches); err != nil {
		return err
	}
	p.watches = watches
	return nil
}

func (p *Player) setSpeed(speed float64) error {
	if speed != Automatic && speed != FullSpeed && speed < 1 {
		return errors.New("a speed is at least one cycle a second")
	}
	p.speed = speed
	return nil
}

func (p *Player) set(spot debug.Spot, text string) error {
	if p.session == nil {
		return errNoProgram
	}
	size := spot.Size
	if spot.Kind == debug.Register {
		size = int(p.session.Convention.WordBytes)
	}
	bits, err := p.parse(strings.TrimSpace(text), size)
	if err != nil {
		return err
	}
	if spot.Kind == debug.Register && p.isFlag(spot) && bits > 1 {
		return errors.New("a flag is 0 or 1")
	}
	p.given++
	p.stops++
	return p.session.Set(p.ctx, spot, bits)
}

// parse reads a value of so many bytes: a label, a number, a character in quotes, or a float with its point.
func (p *Player) parse(text string, size int) (uint64, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		var value uint32
		var ok bool
		if value, ok = run.ParseValue(p.session.Target.Program, text); ok {
			number, err = int64(value), nil
		}
	}
	if character, notQuoted := strconv.Unquote(text); notQuoted == nil && len([]rune(character)) == 1 {
		number, err = int64([]rune(character)[0]), nil
	}
	if err == nil {
		if bits := 8 * size; bits > 0 && bits < 64 && (number >= 1<<bits || number < -1<<(bits-1)) {
			return 0, fmt.Errorf("%s does not fit in %d bits", text, bits)
		}
		return uint64(number), nil
	}
	switch fraction, err := strconv.ParseFloat(text, 64); {
	case err == nil && size == 4:
		return uint64(math.Float32bits(float32(fraction))), nil
	case err == nil && size == 8:
		return math.Float64bits(fraction), nil
	}
	return 0, fmt.Errorf("%q is no value: write a number such as 45, -1 or 0x2d, a character such as 'A', or a label", text)
}
