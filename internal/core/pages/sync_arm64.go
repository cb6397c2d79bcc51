//go:build !windows

package pages

// syncInstructions makes instruction fetches see what was written: Arm's caches do not follow each other.
func syncInstructions(code []byte) error {
	syncCaches(code)
	return nil
}

//go:noescape
func syncCaches(code []byte)
