//go:build !amd64 && !arm64

package jit

var backend hostBackend
