package cc_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"perf/internal/asm"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/m68k"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
)

// caller calls the helpers on a machine.
type caller struct {
	t       *testing.T
	program *asm.Program
	system  *guest.System
}

func newCaller(t *testing.T, engine, text string) caller {
	for _, name := range []string{
		"__mulsi3", "__udivsi3", "__umodsi3", "__divsi3", "__modsi3", "memcpy", "memmove", "memset", "memcmp", "strlen", "strcpy", "strcmp",
	} {
		text += fmt.Sprintf("\n.text; call%s: jmp %[1]s", name)
	}
	options := guest.Options{ABI: "gcc"} // the convention that preserves more
	program := guesttest.Assemble(t, m68k.Guest{}, options, source.New("a.s", text))
	system := guesttest.Boot(t, m68k.Guest{}, program, options, engine)
	t.Cleanup(func() { guesttest.Close(t, system) })
	return caller{t, program, system}
}

func (c caller) call(name string, arguments ...guest.Argument) uint32 {
	c.t.Helper()
	convention, regs := c.system.Convention, c.system.Regs
	for _, reg := range convention.Preserved {
		regs[reg] = 0x01010101 * uint32(reg)
	}
	top := regs[convention.StackPointer]
	entry, _ := c.program.Lookup("call"+name, false)
	stack, err := convention.Call(entry.Address, arguments)
	if err != nil {
		c.t.Fatal(err)
	}
	if outcome := guesttest.Run(c.t, c.system.Machine, "", 100_000); outcome.Status != machine.OK || regs[convention.StackPointer] != stack {
		c.t.Fatalf("%s%x did not return properly: %s", name, arguments, outcome.Message)
	}
	for _, reg := range convention.Preserved {
		if regs[reg] != 0x01010101*uint32(reg) {
			c.t.Fatalf("%s%x changed register %d", name, arguments, reg)
		}
	}
	regs[convention.StackPointer] = top
	return regs[convention.Result]
}

func long(n uint32) guest.Argument { return guest.Argument{Size: 4, Value: n} }

func TestArithmeticHelpers(t *testing.T) {
	operations := map[string]func(a, b uint32) uint32{
		"__mulsi3":  func(a, b uint32) uint32 { return a * b },
		"__udivsi3": func(a, b uint32) uint32 { return a / b },
		"__umodsi3": func(a, b uint32) uint32 { return a % b },
		"__divsi3":  func(a, b uint32) uint32 { return uint32(int32(a) / int32(b)) },
		"__modsi3":  func(a, b uint32) uint32 { return uint32(int32(a) % int32(b)) },
	}
	values := []uint32{0, 1, 2, 0x7fff, 0x8000, 0xffff, 0x10000, 0x10001, 0x7fffffff, 0x80000000, 0x80000001, 0xffff0000, 0xfffffffe, 0xffffffff}
	random := rand.New(rand.NewPCG(1, 2))
	for bits := range 32 {
		values = append(values, random.Uint32()>>bits, -(random.Uint32() >> bits))
	}
	guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
		c := newCaller(t, engine, "")
		for name, want := range operations {
			for _, a := range values {
				for _, b := range values {
					if b == 0 && name != "__mulsi3" {
						continue
					}
					if got := c.call(name, long(a), long(b)); got != want(a, b) {
						t.Fatalf("%s(%#x, %#x) = %#x, want %#x", name, a, b, got, want(a, b))
					}
				}
			}
		}
	})
}

func TestMemoryHelpers(t *testing.T) {
	const before = "abcabd\x00\xffij"
	for marks, sizeBytes := range map[string]uint8{"": 2, "gcc2_compiled.:": 4} {
		size := func(n uint32) guest.Argument { return guest.Argument{Size: sizeBytes, Value: n} }
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			c := newCaller(t, engine, marks+"\n.data; buffer: .space 10")
			buffer, _ := c.program.Lookup("buffer", false)
			at := func(i uint32) guest.Argument { return long(buffer.Address + i) }
			for _, row := range []struct {
				name      string
				arguments []guest.Argument
				result    uint32
				after     string
			}{
				{"memcpy", []guest.Argument{at(7), at(1), size(2)}, at(7).Value, "abcabd\x00bcj"},
				{"memcpy", []guest.Argument{at(7), at(1), size(0)}, at(7).Value, before},
				{"memmove", []guest.Argument{at(1), at(0), size(4)}, at(1).Value, "aabcad\x00\xffij"},
				{"memmove", []guest.Argument{at(0), at(1), size(4)}, at(0).Value, "bcabbd\x00\xffij"},
				{"memset", []guest.Argument{at(1), {Size: 2, Value: 'z'}, size(3)}, at(1).Value, "azzzbd\x00\xffij"},
				{"memcmp", []guest.Argument{at(0), at(3), size(2)}, 0, before},
				{"memcmp", []guest.Argument{at(0), at(3), size(3)}, 0xffffffff, before},
				{"memcmp", []guest.Argument{at(7), at(6), size(1)}, 255, before},
				{"strlen", []guest.Argument{at(1)}, 5, before},
				{"strcmp", []guest.Argument{at(3), at(0)}, 1, before},
				{"strcmp", []guest.Argument{at(3), at(3)}, 0, before},
				{"strcpy", []guest.Argument{at(0), at(4)}, at(0).Value, "bd\x00abd\x00\xffij"},
			} {
				after := make([]byte, len(before))
				for i := range after {
					if err := c.system.Store(buffer.Address+uint32(i), 1, uint32(before[i])); err != nil {
						t.Fatal(err)
					}
				}
				result := c.call(row.name, row.arguments...)
				for i := range after {
					b, err := c.system.Load(buffer.Address+uint32(i), 1)
					if err != nil {
						t.Fatal(err)
					}
					after[i] = byte(b)
				}
				if result != row.result || !bytes.Equal(after, []byte(row.after)) {
					t.Errorf("%s%x gave %#x and %q, want %#x and %q", row.name, row.arguments, result, after, row.result, row.after)
				}
			}
		})
	}
}

func TestCompiledCodeRuns(t *testing.T) {
	const text = `#include <string.h>
		struct block { char bytes[201]; } a, b;
		volatile long x = -1234567, y = 89;
		long main(void) {
			memset(&a, (int)y, (size_t)y);
			b = a;
			return x / y * y + x % y + (long)strlen(b.bytes);
		}`
	const want = -1234567 + 89
	for _, level := range []string{"0", "1", "2", "3", "s"} {
		program, log := build(t, level, "a.c", text)
		if program == nil {
			t.Fatal(log)
		}
		main, _ := program.Lookup("main", false)
		program.Entry, program.HasEntry = main.Address, true
		guesttest.OnEachEngine(t, func(t *testing.T, engine string) {
			system := guesttest.Boot(t, m68k.Guest{}, program, guest.Options{}, engine)
			defer guesttest.Close(t, system)
			outcome := guesttest.Run(t, system.Machine, "", 100_000)
			if got := int32(system.Regs[system.Convention.Result]); outcome.Status != machine.OK || got != want || outcome.Library.Cycles == 0 {
				t.Errorf("-O%s: got %d, want %d; %s", level, got, want, outcome.Message)
			}
		})
	}
}
