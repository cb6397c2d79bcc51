// Package player drives a debugging session in real time for a person: it takes commands, keeps a game's pace,
// assembles again when a source is saved, and describes the whole as frames. It knows no protocol.
package player

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"perf/internal/tool/debug"
	"perf/internal/tool/job"
)

// Options say what to debug.
type Options struct {
	// Load reads the sources afresh.
	Load func() (job.Job, error)

	Check bool
	Input debug.Recording
}

// Player is safe for any number of goroutines. It must be closed.
type Player struct {
	options    Options
	ctx        context.Context
	quit       context.CancelFunc
	background sync.WaitGroup

	commands sync.Mutex             // held by whoever may start or end a motion
	motion   atomic.Pointer[motion] // the latest
	typed    chan struct{}

	// mu guards the session, and all below. A motion holds it except while it keeps pace or awaits input.
	mu      sync.Mutex
	session *debug.Session // nil while the program does not assemble
	moving  bool
	version uint64
	changed chan struct{} // closed at the next version
	stops   uint64        // how often the machine has come to rest
	notice  string

	breakpoints   []debug.Place
	watches       []debug.Spot
	byInstruction bool
	pacer
	program
}

// motion is a command that runs the machine, on a goroutine of its own.
type motion struct {
	run     func(*debug.Session, context.Context)
	resumes bool // it can be taken up again after an interruption
	cancel  context.CancelFunc
	done    chan struct{}
}

// Open assembles the program, and starts to watch its files.
func Open(ctx context.Context, options Options) (*Player, error) {
	p := &Player{options: options, typed: make(chan struct{}, 1), changed: make(chan struct{}), version: 1}
	p.ctx, p.quit = context.WithCancel(ctx)
	p.recording = options.Input
	if err := p.reload(); err != nil {
		p.quit()
		return nil, err
	}
	p.background.Go(p.watchFiles)
	return p, nil
}

// Close ends whatever is running.
func (p *Player) Close() error {
	p.quit()
	p.commands.Lock()
	p.halt()
	p.commands.Unlock()
	p.background.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closeSession()
}

func (p *Player) closeSession() error {
	session := p.session
	if session == nil {
		return nil
	}
	p.session = nil
	return session.Close()
}

// publish wakes those who wait for a frame.
func (p *Player) publish() {
	p.version++
	close(p.changed)
	p.changed = make(chan struct{})
}

// start begins a motion. There must be none.
func (p *Player) start(m motion) {
	ctx, cancel := context.WithCancel(p.ctx)
	m.cancel, m.done = cancel, make(chan struct{})
	p.motion.Store(&m)
	p.mu.Lock() // here, so that no frame shows the time before the motion
	p.moving = true
	p.due = time.Time{}
	go func() {
		defer close(m.done)
		defer cancel()
		defer p.mu.Unlock()
		if p.session != nil {
			m.run(p.session, ctx)
		}
		p.moving = false
		p.stops++
		p.publish()
	}()
}

// halt ends the motion. It returns it if it was cut short, and can be taken up again.
func (p *Player) halt() (unfinished *motion) {
	m := p.motion.Swap(nil)
	if m == nil {
		return nil
	}
	select {
	case <-m.done:
		return nil
	default:
	}
	m.cancel()
	<-m.done
	p.mu.Lock()
	defer p.mu.Unlock()
	if !m.resumes || p.session == nil || p.session.Why.Kind != debug.Paused {
		return nil
	}
	return m
}

// change does something to a session that is at rest. A run that was going on then goes on.
func (p *Player) change(do func() error) error {
	unfinished := p.halt()
	p.mu.Lock()
	err := do()
	p.publish()
	p.mu.Unlock()
	if unfinished != nil {
		p.start(*unfinished)
	}
	return err
}
