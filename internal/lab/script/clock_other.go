//go:build !unix

package script

import "time"

func processorTime() time.Duration { return wallTime() }
