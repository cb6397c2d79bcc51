package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"
)

// finishing is locked by a command that must no longer be cut short, such as one that is moving its results into place.
var finishing sync.Mutex

// leaveSoonAfter ends the process if an interrupted command does not end by itself, as in the middle of a script or a huge file.
// Outputs are written whole or not at all, so none is harmed.
func leaveSoonAfter(ctx context.Context) (stop func() bool) {
	const grace = 800 * time.Millisecond
	return context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		finishing.Lock()
		fmt.Fprintf(os.Stderr, "\n%s: interrupted\n", ownName())
		os.Exit(2)
	})
}
