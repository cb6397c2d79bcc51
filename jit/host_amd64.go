package jit

import "perf/jit/internal/amd64"

var backend = hostBackend{supported: amd64.Supported(), newHost: amd64.New, enter: amd64.Enter}
