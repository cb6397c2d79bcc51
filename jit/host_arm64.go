package jit

import "perf/jit/internal/arm64"

var backend = hostBackend{supported: true, newHost: arm64.New, enter: arm64.Enter}
