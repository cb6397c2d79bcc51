//go:build unix

package pages

import "golang.org/x/sys/unix"

// Map reserves writable memory.
func Map(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

// Unmap gives back all that Map returned.
func Unmap(memory []byte) error { return unix.Munmap(memory) }

func protect(memory []byte, executable bool) error {
	if executable {
		return unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC)
	}
	return unix.Mprotect(memory, unix.PROT_READ|unix.PROT_WRITE)
}
