package lab

import (
	"fmt"
	runtimemetrics "runtime/metrics"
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
		ticker, deadline, before := time.NewTicker(interval), time.Now().Add(limits.ScriptTime), heapBytes()
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case now := <-ticker.C:
				if heapBytes() > before+limits.ScriptBytes {
					thread.Cancel(fmt.Sprintf("the script took more than the limit of %d MiB of memory", limits.ScriptBytes>>20))
				} else if now.After(deadline) {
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

// heapBytes estimates what is in use. The collector's figure lags, but garbage is seldom more than half of the heap.
func heapBytes() uint64 {
	samples := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	runtimemetrics.Read(samples)
	return max(samples[0].Value.Uint64(), samples[1].Value.Uint64()/2)
}

// boundedRange is Starlark's range, of which one step could otherwise make a list that fills the memory.
func boundedRange(c call) (starlark.Value, error) {
	v, err := starlark.Call(c.thread, starlark.Universe["range"], c.args, c.kwargs)
	if err == nil && starlark.Len(v) > limits.LabElements {
		err = fmt.Errorf("it is longer than the limit of %d", limits.LabElements)
	}
	return v, err
}
