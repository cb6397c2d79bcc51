package player

import (
	"cmp"
	"context"
	"math"
	"time"
)

// Two speeds that are no number of cycles a second.
const (
	Automatic = 0  // as fast as it goes until the program shows itself to be a game, and then its own tool's pace
	FullSpeed = -1 // always as fast as it goes
)

type pacer struct {
	speed float64   // in cycles a second
	due   time.Time // when what has run so far should have ended
}

func (p *Player) hertz() float64 {
	const usual = 10_000_000
	return float64(cmp.Or(p.session.Hertz, usual))
}

// rate returns the cycles a second, or 0 for no limit.
func (p *Player) rate() float64 {
	if p.speed == Automatic && p.session.Animated {
		return p.hertz()
	}
	return max(p.speed, 0)
}

// host is the player as its session sees it.
type host struct{ *Player }

func (h host) Pace(ctx context.Context, cycles uint64, slept time.Duration) uint64 {
	const (
		slicesASecond = 250
		mostOwed      = 50 * time.Millisecond // a host that was busy must not make a game race afterwards
		slowestSleep  = 4                     // times as long as the program asked for
	)
	rate, now := h.rate(), time.Now()
	if rate == 0 || h.due.IsZero() {
		h.due = now
	} else {
		// Some guests sleep for the cycles that they have spent waiting, so the two are not added.
		computing := time.Duration(float64(cycles) / rate * float64(time.Second))
		sleeping := time.Duration(float64(slept) * min(h.hertz()/rate, slowestSleep))
		h.due = now.Add(max(h.due.Sub(now), -mostOwed) + max(computing, sleeping))
	}
	wait := h.due.Sub(now)
	h.publish()
	h.mu.Unlock()
	if wait > time.Millisecond {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	h.mu.Lock()
	return uint64(math.Ceil(rate / slicesASecond))
}

func (h host) Await(ctx context.Context) {
	h.stops++
	h.publish()
	h.mu.Unlock()
	select {
	case <-h.typed:
	case <-ctx.Done():
	}
	h.mu.Lock()
	h.due = time.Time{}
}
