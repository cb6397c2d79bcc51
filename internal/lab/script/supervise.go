package script

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"go.starlark.net/starlark"

	"perf/internal/limits"
)

// supervise cancels a script that takes too much memory or time, which its count of steps cannot show:
// one step may sort or copy a long list. Call the result when the script has finished.
func supervise(thread *starlark.Thread) (finished func()) {
	const interval = 10 * time.Millisecond // most calls are over before the first look, and cost only a timer
	done := make(chan struct{})
	timer := time.AfterFunc(interval, func() {
		ticker, taken, before := time.NewTicker(interval), stopwatch(), heapBytes()
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if exceeds(before + limits.ScriptBytes) {
					thread.Cancel(fmt.Sprintf("the script took more than the limit of %d MiB of memory", limits.ScriptBytes>>20))
				} else if taken() > limits.ScriptTime {
					thread.Cancel(fmt.Sprintf("the script ran past the limit of %v", limits.ScriptTime))
				}
			}
		}
	})
	return func() {
		timer.Stop()
		close(done)
	}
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
