package peers_test

import (
	"testing"
	"time"

	guests "perf/internal/guest"
	"perf/internal/guest/lc3"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
)

// The LC-3 has no QEMU. Its baseline is the same loop in Go, storing one word at a time.

const corner, pattern, yellow, video, pixels = 0xc285, 0xa000, 0x7fed, 0xc000, 15872

//go:noinline
func clearInGo(memory *[1 << 16]uint16, at, count, color uint16) {
	for ; count > 0; count-- {
		memory[at] = color
		at++
	}
}

//go:noinline
func drawbInGo(memory *[1 << 16]uint16, at, from, color uint16) {
	for range 20 {
		for range 20 {
			pixel := memory[from]
			if pixel != 0 {
				pixel = color
			}
			memory[at] = pixel
			at, from = at+1, from+1
		}
		at += 108
	}
}

func BenchmarkLC3(b *testing.B) {
	for task, inGo := range map[string]func(*[1 << 16]uint16){
		"clear": func(memory *[1 << 16]uint16) { clearInGo(memory, video, pixels, 0) },
		"drawb": func(memory *[1 << 16]uint16) { drawbInGo(memory, corner, pattern, yellow) },
	} {
		b.Run(task, func(b *testing.B) {
			source := guesttest.Open(b, testkit.Root("benchmarks", "lc3", task), "pointer.asm")
			program := guesttest.Assemble(b, lc3.Guest{}, guests.Options{}, source...)
			system := guesttest.Boot(b, lc3.Guest{}, program, guests.Options{}, "auto")
			defer guesttest.Close(b, system)
			var memory [1 << 16]uint16
			for row := range uint32(20) { // an X
				for _, at := range []uint32{pattern + 21*row, pattern + 19*row + 19} {
					memory[at] = 1
					must(b, system.Store(2*at, 2, 1))
				}
			}
			arguments := []guests.Argument{{Size: 2, Value: corner}, {Size: 2, Value: pattern}, {Size: 2, Value: yellow}}
			ctx := b.Context()
			var ratios []float64
			for b.Loop() {
				ours := timeMany(func() {
					_, err := system.Convention.Call(program.Entry, arguments)
					if err == nil {
						_, err = system.Run(ctx, 0)
					}
					if err != nil {
						b.Fatal(err)
					}
				})
				ratios = append(ratios, ours/timeMany(func() { inGo(&memory) }))
			}
			screen := memory[video:]
			for i, pixel := range system.Pixels() {
				if want := screen[i]; pixel != uint32(want) {
					b.Fatalf("pixel %d is %#x, and in Go %#x", i, pixel, want)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(ratios), "time/go")
		})
	}
}

func timeMany(work func()) (seconds float64) {
	start := time.Now()
	for range 5000 {
		work()
	}
	return time.Since(start).Seconds()
}
