package script

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"go.starlark.net/starlark"

	"perf/internal/sys/limits"
)

// timeLimit is a variable for a test's sake.
var timeLimit = limits.ScriptTime

// supervise runs a script, and cancels it if it takes too much memory or time, which its count of steps cannot show:
// one step may sort or copy a long list. If even that step does not end, it is left behind, and name is blamed.
func supervise(thread *starlark.Thread, name string, run func() error) error {
	const (
		interval = 10 * time.Millisecond // most calls are over before the first look
		grace    = time.Second
	)
	finished := inBackground(run)
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var taken func() time.Duration
	var heapBefore uint64
	for {
		select {
		case outcome := <-finished:
			return outcome()
		case <-ticker.C:
		}
		switch {
		case taken == nil:
			taken, heapBefore = stopwatch(), heapBytes()
		case taken() > timeLimit+grace:
			thread.Cancel("it was left behind")
			return locatedError(fmt.Sprintf("%s: one step of the script ran past the limit of %v", name, timeLimit))
		case taken() > timeLimit:
			thread.Cancel(fmt.Sprintf("the script ran past the limit of %v", timeLimit))
		case exceeds(heapBefore + limits.ScriptBytes):
			thread.Cancel(fmt.Sprintf("the script took more than the limit of %d MiB of memory", limits.ScriptBytes>>20))
		}
	}
}

// inBackground sends a function that ends as run did: with its error, or with its panic, which the grader must catch.
func inBackground(run func() error) <-chan func() error {
	finished := make(chan func() error, 1)
	go func() {
		defer func() {
			if failure := recover(); failure != nil {
				finished <- func() error { panic(failure) }
			}
		}()
		err := run()
		finished <- func() error { return err }
	}()
	return finished
}

// stopwatch goes by the slower of two clocks: the wall's runs on while other programs have the processor,
// and the process's counts every student who is being graded at once.
func stopwatch() (elapsed func() time.Duration) {
	wall, processor := wallTime(), processorTime()
	return func() time.Duration { return min(wallTime()-wall, processorTime()-processor) }
}

var started = time.Now()

func wallTime() time.Duration { return time.Since(started) }

// exceeds collects the garbage before it says yes. It gives that back too, since a list that grows can reuse none of it.
func exceeds(most uint64) bool {
	if heapBytes() > most {
		debug.FreeOSMemory()
	}
	return heapBytes() > most
}

func heapBytes() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
