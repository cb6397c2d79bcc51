//go:build !windows && !arm64

package pages

// syncInstructions has nothing to do: an x86's instruction cache follows its data cache.
func syncInstructions([]byte) error { return nil }
