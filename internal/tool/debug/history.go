package debug

import (
	"slices"
	"sort"
	"time"

	"perf/internal/core/machine"
	"perf/internal/sys/limits"
	"perf/internal/tool/debug/screen"
)

// Checkpoints are spaced by the time that the host took, and not by cycles, since that is what going back will cost.

// leastInterval is the running between checkpoints, unless they are so large that taking them would slow the run.
const leastInterval = 12 * time.Millisecond

// GCPercent suits a process that debugs. Its heap is mostly checkpoints' pages, which cost the collector next to nothing,
// so there is no reason to let garbage double it.
const GCPercent = 30

type history struct {
	checkpoints []*checkpoint // in order; the first is the start
	interval    time.Duration
	unsaved     time.Duration // of running, since the checkpoint before the present
	near        *machine.Checkpoint
}

type checkpoint struct {
	at      Moment
	machine *machine.Checkpoint
	screen  screen.Screen
	cost    time.Duration // of running here from the one before
	bytes   int           // beyond what it shares with that one
}

// indexAt returns the position of the last checkpoint at or before a moment.
func (h *history) indexAt(at Moment) int {
	return sort.Search(len(h.checkpoints), func(i int) bool { return at.Before(h.checkpoints[i].at) }) - 1
}

func (s *Session) restore(c *checkpoint) {
	s.Restore(c.machine)
	s.Screen = c.screen.Clone()
	s.stop = nil
	s.stepped = false
	s.near = c.machine
	s.unsaved = 0
}

// passed follows each stretch of running, and takes a checkpoint if one is due.
func (s *Session) passed(from Moment, took time.Duration) {
	s.unsaved += took
	if last := s.checkpoints[s.indexAt(s.Now())]; from.Before(last.at) {
		s.near = last.machine
		s.unsaved = 0
	}
	if s.unsaved > s.interval {
		s.remember()
	}
}

// remember takes a checkpoint of the present, unless there is one.
func (s *Session) remember() {
	now, started := s.Now(), time.Now()
	i := s.indexAt(now) + 1
	if s.stop != nil || i > 0 && s.checkpoints[i-1].at == now {
		return
	}
	c := &checkpoint{at: now, machine: s.Checkpoint(s.near), screen: s.Screen.Clone(), cost: s.unsaved}
	if i > 0 && i < len(s.checkpoints) { // it divides a stretch whose cost is known
		previous, next := s.checkpoints[i-1], s.checkpoints[i]
		share := float64(now.Cycle-previous.at.Cycle) / float64(max(next.at.Cycle-previous.at.Cycle, 1))
		c.cost = time.Duration(share * float64(next.cost))
		next.cost -= c.cost
	}
	s.checkpoints = slices.Insert(s.checkpoints, i, c)
	s.near = c.machine
	s.unsaved = 0
	s.measure(i)
	s.measure(i + 1)
	s.thin(c)
	if s.interval != untimed {
		const overhead = 10 // the least running for each unit of time that checkpoints take
		s.interval = min(max(overhead*time.Since(started), leastInterval), 4*leastInterval)
	}
}

// untimed is the interval of a session that never goes back.
const untimed = time.Duration(1<<63 - 1)

func (s *Session) measure(i int) {
	if i == 0 || i >= len(s.checkpoints) {
		return
	}
	c := s.checkpoints[i]
	c.bytes = c.machine.BytesBeyond(s.checkpoints[i-1].machine) + c.screen.Bytes()
	if d := s.Display; d != nil && d.Canvas != nil && !d.Assumed {
		c.bytes += 2 * 4 * d.Width * d.Height // the processor's state, with a second buffer
	}
}

// thin drops checkpoints until they fit the limits. It keeps the start, and the newest.
func (s *Session) thin(newest *checkpoint) {
	for len(s.checkpoints) > 2 && (len(s.checkpoints) > limits.Checkpoints || s.HistoryBytes() > limits.CheckpointBytes) {
		i := s.leastUseful(slices.Index(s.checkpoints, newest))
		if i+1 < len(s.checkpoints) {
			s.checkpoints[i+1].cost += s.checkpoints[i].cost
		}
		s.checkpoints = slices.Delete(s.checkpoints, i, i+1)
		s.measure(i)
	}
}

// leastUseful returns the checkpoint whose loss leaves the shortest gap, for its distance from the present.
// So the last few seconds are covered evenly, and what lies further off thins out with age.
func (h *history) leastUseful(present int) int {
	const recent = 5 * time.Second
	times := make([]time.Duration, len(h.checkpoints)+1)
	for i, c := range h.checkpoints[1:] {
		times[i+1] = times[i] + c.cost
	}
	times[len(h.checkpoints)] = times[len(h.checkpoints)-1] + recent // nothing would stand in for the last
	best, least := 0, 0.0
	for i := 1; i < len(h.checkpoints); i++ {
		use := float64(times[i+1]-times[i-1]) / float64(recent+(times[i]-times[present]).Abs())
		if i != present && (best == 0 || use < least) {
			best, least = i, use
		}
	}
	return best
}

// HistoryBytes estimates the memory that the checkpoints take.
func (s *Session) HistoryBytes() (bytes int) {
	for _, c := range s.checkpoints {
		bytes += c.bytes
	}
	return bytes
}

// dropCheckpoints forgets all from a position on.
func (h *history) dropCheckpoints(from int) {
	h.checkpoints = slices.Delete(h.checkpoints, from, len(h.checkpoints))
}
