//go:build !unix && !windows

package pages

import "errors"

// Map falls back to Go's heap, which serves the interpreter.
func Map(size int) ([]byte, error) { return make([]byte, size), nil }

// Unmap leaves the memory to the garbage collector.
func Unmap([]byte) error { return nil }

// protect refuses: the heap cannot hold code.
func protect([]byte, bool) error { return errors.ErrUnsupported }
