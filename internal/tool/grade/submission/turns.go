package submission

import (
	"context"

	"golang.org/x/sync/semaphore"

	"perf/internal/sys/limits"
)

// Few submissions need much memory, and those take turns, so that many workers hold little more than two.
// Waiting changes no result.
var largeAtOnce = semaphore.NewWeighted(limits.LargeSubmissions)

// turn is one submission's place among them.
type turn struct{ taken bool }

// take waits, unless the submission has its turn already or the run is interrupted.
func (t *turn) take(ctx context.Context) {
	t.taken = t.taken || largeAtOnce.Acquire(ctx, 1) == nil
}

func (t *turn) end() {
	if t.taken {
		largeAtOnce.Release(1)
	}
}
