package player

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"perf/internal/analysis/inspect"
	"perf/internal/source"
	"perf/internal/tool/debug"
)

// program is what the player knows of the sources, as they were last saved.
type program struct {
	target   *debug.Target
	files    []*source.File
	build    uint64 // changes with all that a frame's Program has
	caseName string // chosen on the page; guarded by commands

	lastGood  *debug.Target   // the last that assembled
	recording debug.Recording // for the next session, while there is none
	named     []namedWatch    // likewise
	given     int             // inputs and edits so far
	endSurvey context.CancelFunc
	gains     *Gains

	stamps map[string]string // of the files, when they were read
}

// namedWatch is a watch in terms that outlast a change of the source.
type namedWatch struct {
	spot     debug.Spot
	variable string
	offset   uint32
}

// reload assembles the sources and starts their run, which will replay the last one's input. It holds commands.
func (p *Player) reload() error {
	stamps := stampsOf(slices.Collect(maps.Keys(p.stamps))) // before the reading, so that no later save is missed
	j, err := p.options.Load()
	var target *debug.Target
	if err == nil {
		target, err = debug.Open(p.ctx, j, debug.Options{Check: p.options.Check, UsualCase: p.caseName})
	}
	p.halt()
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.publish()
	p.stamps = stamps
	if err != nil {
		p.notice = fmt.Sprintf("This is still the program as it was before: %v.", err)
		return err
	}
	if target.Case != nil {
		p.caseName = target.Case.Name
	}
	if p.session != nil {
		p.recording, p.named = p.session.Recording(), p.nameWatches()
	}
	old, previous := p.files, p.lastGood
	p.target, p.files = target, filesOf(target)
	for _, file := range old {
		if target.Program == nil && p.linesOf(file.Name) == nil { // an include, which the assembler has not told us of
			p.files = append(p.files, file)
		}
	}
	p.stamps = stampsOf(p.names())
	for name := range p.stamps {
		p.stamps[name] = cmp.Or(stamps[name], p.stamps[name])
	}
	p.moveBreakpoints(old)
	p.gains = nil
	if err := p.begin(previous); err != nil || p.session == nil {
		return err
	}
	p.lastGood = target
	if previous != nil && p.session.HasInput() && target.Case == nil {
		p.notice = "Assembled again. Continue replays what you typed before; type to take over, or Restart to forget it."
	} else if previous != nil {
		p.notice = "Assembled again."
	}
	return nil
}

// restart begins the run again, and forgets what was typed and set.
func (p *Player) restart() error {
	p.halt()
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.publish()
	if p.session == nil {
		return errNoProgram
	}
	p.recording, p.named = p.options.Input, p.nameWatches()
	return p.begin(nil)
}

// begin replaces the session with one of the target. It is compared with the previous target, if there is one.
func (p *Player) begin(previous *debug.Target) (err error) {
	p.build++
	p.stops++
	p.notice = ""
	if p.endSurvey != nil {
		p.endSurvey()
	}
	if err := p.closeSession(); err != nil || p.target.Program == nil {
		return err
	}
	if p.session, err = debug.Start(p.target, p.recording); err != nil {
		p.notice = err.Error()
		return err
	}
	var breakpoints []debug.Place
	for _, place := range p.breakpoints {
		if place, ok := p.codeFrom(place); ok && !slices.Contains(breakpoints, place) {
			breakpoints = append(breakpoints, place)
		}
	}
	p.breakpoints, p.watches = breakpoints, p.findWatches()
	p.survey(previous)
	return p.configure()
}

// filesOf lists the user's sources: those named, what they include, and any other with an error.
func filesOf(t *debug.Target) (files []*source.File) {
	all := slices.Clone(t.Sources)
	if t.Program != nil {
		all = append(all, t.Program.Sources...)
		for _, listing := range t.Program.Listings {
			if !listing.Compiled {
				all = append(all, listing.Source)
			}
		}
	}
	for _, diagnostic := range t.Result.Log.Errors {
		all = append(all, diagnostic.Pos.Source)
	}
	for _, file := range all {
		isKnown := func(known *source.File) bool { return known.Name == file.Name }
		if file != nil && !file.Library && !file.Object && !slices.ContainsFunc(files, isKnown) {
			files = append(files, file)
		}
	}
	return files
}

func linesOf(files []*source.File, name string) []string {
	if i := slices.IndexFunc(files, func(file *source.File) bool { return file.Name == name }); i >= 0 {
		return files[i].Lines()
	}
	return nil
}

func (p *program) linesOf(name string) []string { return linesOf(p.files, name) }

func (p *Player) moveBreakpoints(old []*source.File) {
	moves := newMoves(old, p.files)
	p.breakpoints = slices.Clone(p.breakpoints)
	for i, place := range p.breakpoints {
		p.breakpoints[i] = moves.of(place)
	}
}

func (p *Player) nameWatches() (named []namedWatch) {
	for _, spot := range p.watches {
		watch := namedWatch{spot: spot}
		variables := p.session.Inspector().Variables()
		i := slices.IndexFunc(variables, func(v inspect.Variable) bool {
			return spot.Kind == debug.Cell && spot.Address-v.Address < uint32(v.Count*v.Type.Size)/p.session.Config().Unit
		})
		if i >= 0 {
			watch.variable, watch.offset = variables[i].Name, spot.Address-variables[i].Address
		}
		named = append(named, watch)
	}
	return named
}

// findWatches drops those whose variables have gone.
func (p *Player) findWatches() (spots []debug.Spot) {
	for _, watch := range p.named {
		variable, found := p.session.Inspector().Variable(watch.variable)
		if found {
			watch.spot.Address = variable.Address + watch.offset
		}
		if (found || watch.variable == "") && p.session.SetWatches([]debug.Spot{watch.spot}) == nil {
			spots = append(spots, watch.spot)
		}
	}
	return spots
}
