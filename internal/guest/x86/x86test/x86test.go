// Package x86test runs an assembled program outside, on QEMU or on the processor, so that tests can compare.
package x86test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/x86/isa"
	"perf/internal/testkit"
)

const (
	imageBase   = 0x00400000
	headerBytes = 0x100
	pageSize    = 0x1000
)

// ForLinux writes an executable with the same code and data as a program, which must have both.
// It calls entry, and then prints all the data, followed by EAX.
func ForLinux(t testing.TB, program *asm.Program, entry uint32) (path string) {
	t.Helper()
	var image []byte
	data := ^uint32(0)
	for _, section := range program.Sections {
		offset := int(section.Address - imageBase)
		image = append(image, make([]byte, max(offset+len(section.Bytes)-len(image), 0))...)
		if copy(image[offset:], section.Bytes); !section.Code {
			data = min(data, section.Address)
		}
	}
	image = append(image, 0, 0, 0, 0)
	end := imageBase + uint32(len(image))

	const write, exit, standardOutput = 4, 1, 1
	start := Coder{T: t, Base: imageBase + headerBytes}
	start.Add("call", isa.Operand{Kind: isa.Target, Size: 4, Value: int64(entry)})
	start.Add("mov", At(end-4, 4), isa.R(isa.EAX, 4))
	for _, call := range [][4]uint32{{isa.EAX: write, isa.EBX: standardOutput, isa.ECX: data, isa.EDX: end - data}, {isa.EAX: exit}} {
		for r, value := range call {
			start.Add("mov", isa.R(isa.Reg(r), 4), isa.Imm(int64(value)))
		}
		start.Add("int", isa.Imm(0x80))
	}
	copy(image[headerBytes:], start.Code)

	segment := func(from, to uint32, flags elf.ProgFlag) elf.Prog32 {
		return elf.Prog32{Type: uint32(elf.PT_LOAD), Off: from - imageBase, Vaddr: from, Filesz: to - from, Memsz: to - from, Flags: uint32(flags), Align: pageSize}
	}
	header := struct {
		elf.Header32
		code, data elf.Prog32
	}{
		elf.Header32{
			Ident: [16]byte{0x7F, 'E', 'L', 'F', 1, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_386), Version: 1,
			Entry: start.Base, Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: 2,
		},
		segment(imageBase, data, elf.PF_R|elf.PF_X), segment(data, end, elf.PF_R|elf.PF_W),
	}
	path = filepath.Join(t.TempDir(), "program")
	if _, err := binary.Encode(image, binary.LittleEndian, header); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, image, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// Oracle runs what ForLinux wrote, and returns what it prints.
type Oracle func(t testing.TB, path string) []byte

// QEMU is the oracle qemu-i386.
func QEMU(t testing.TB, path string) []byte {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), testkit.Program(t, "qemu-i386"), path).Output()
	if err != nil {
		t.Fatal(err)
	}
	return printed
}

// Processor is the host itself as an oracle. It skips the test on a host that cannot be one.
func Processor(t testing.TB, path string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), path)
	var printed bytes.Buffer
	if command.Stdout = &printed; runtime.GOOS != "linux" || runtime.GOARCH != "amd64" || command.Start() != nil {
		t.Skip("this host cannot run a 32-bit x86 Linux program")
	}
	if err := command.Wait(); err != nil {
		t.Fatal(err)
	}
	return printed.Bytes()
}

// Coder encodes instructions one after another.
type Coder struct {
	T    testing.TB
	Base uint32
	Code []byte
}

// Here returns the address of the next instruction.
func (c *Coder) Here() uint32 { return c.Base + uint32(len(c.Code)) }

// Add adds an instruction.
func (c *Coder) Add(mnemonic string, args ...isa.Operand) {
	c.T.Helper()
	var err error
	if c.Code, err = isa.Encode(c.Code, c.Here(), mnemonic, args...); err != nil {
		c.T.Fatal(mnemonic, args, err)
	}
}

// Listing disassembles the instructions that start within a range.
func (c *Coder) Listing(from, to uint32) string {
	var lines []byte
	for from < to {
		inst, _ := isa.Decode(c.Code[from-c.Base:], from)
		lines, from = append(lines, inst.String()+"\n"...), from+uint32(max(inst.Len, 1))
	}
	return string(lines)
}

// At is the operand at an address.
func At(address uint32, size int) isa.Operand {
	return isa.Operand{Kind: isa.Memory, Base: isa.NoReg, Index: isa.NoReg, Size: size, Value: int64(address)}
}
