// Package riscvtest lets tests run our machine code under QEMU.
package riscvtest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/mars"
)

// ForLinux saves a program for RARS as an executable, and returns its path.
// Linux has RARS's numbers for write and exit, so one that uses only those runs on both.
func ForLinux(t testing.TB, program *asm.Program) string {
	t.Helper()
	const page, hardFloatABI = 4096, 4
	header := elf.Header32{
		Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_RISCV), Version: 1, Entry: program.Entry, Flags: hardFloatABI, Phnum: 2,
		Ehsize: uint16(binary.Size(elf.Header32{})), Phentsize: uint16(binary.Size(elf.Prog32{})),
	}
	header.Phoff = uint32(header.Ehsize)
	copy(header.Ident[:], elf.ELFMAG+"\x01\x01\x01") // 32 bits, little-endian, version 1
	file := make([]byte, page)
	var segments []elf.Prog32
	for i, base := range []uint32{mars.TextBase, mars.DataBase} {
		image := imageAt(program, base)
		segments = append(segments, elf.Prog32{
			Type: uint32(elf.PT_LOAD), Off: uint32(len(file)), Vaddr: base, Align: page,
			Filesz: uint32(len(image)), Memsz: mars.SegmentSize, Flags: uint32(elf.PF_R | [...]elf.ProgFlag{elf.PF_X, elf.PF_W}[i]),
		})
		file = append(append(file, image...), make([]byte, page-len(image)%page)...)
	}
	segments[0].Memsz = segments[0].Filesz
	var headers bytes.Buffer
	path := filepath.Join(t.TempDir(), "twin")
	err := errors.Join(binary.Write(&headers, binary.LittleEndian, header), binary.Write(&headers, binary.LittleEndian, segments))
	copy(file, headers.Bytes())
	if err := errors.Join(err, os.WriteFile(path, file, 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// imageAt returns the bytes of the segment that starts at an address.
func imageAt(program *asm.Program, base uint32) (image []byte) {
	for _, section := range program.Sections {
		if offset := section.Address - base; offset < mars.SegmentSize {
			image = append(image, make([]byte, max(int(offset)+len(section.Bytes)-len(image), 0))...)
			copy(image[offset:], section.Bytes)
		}
	}
	return image
}
