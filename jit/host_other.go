//go:build !amd64

package jit

var backend hostBackend
