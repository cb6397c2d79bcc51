package guest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	"slices"
	"strings"

	"perf/internal/ir"
)

// Register finds a register by any of its names, in any letter case, with or without % or $.
func (s *System) Register(name string) (ir.Reg, error) {
	bare := func(name string) string { return strings.ToLower(strings.TrimLeft(name, "%$")) }
	var known []string
	for reg, register := range s.Config().Registers {
		if register.Kind != ir.Word && register.Kind != ir.Flag {
			continue
		}
		known = append(known, register.Name)
		if bare(register.Name) == bare(name) || slices.ContainsFunc(register.Aliases, func(alias string) bool { return bare(alias) == bare(name) }) {
			return ir.Reg(reg), nil
		}
	}
	return 0, fmt.Errorf("there is no register %q; there are %s", name, strings.Join(known, " "))
}

// Fit cuts a value down to what a register holds.
func (s *System) Fit(reg ir.Reg, value uint32) uint32 {
	if s.Config().Registers[reg].Kind == ir.Flag {
		return value & 1
	}
	return value & ir.Mask(s.Convention.WordBytes)
}

// Bytes returns the size of the display's memory.
func (d *Display) Bytes() uint32 {
	if d.Canvas != nil {
		return 0
	}
	return uint32(d.Width * d.Height * d.PixelBytes)
}

// Pixels reads the display.
func (s *System) Pixels() []uint32 {
	if s.Display.Canvas != nil {
		return s.Display.Canvas()
	}
	pixels := make([]uint32, s.Display.Width*s.Display.Height)
	size := uint32(s.Display.PixelBytes)
	for i := range pixels {
		pixels[i] = s.Decode(s.Peek(s.Display.Address+uint32(i)*size, size))
	}
	return pixels
}

// Picture draws pixels as the display would show them.
func (d *Display) Picture(pixels []uint32) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, d.Width, d.Height))
	for i, pixel := range pixels {
		picture.SetRGBA(i%d.Width, i/d.Width, d.Color(pixel))
	}
	return picture
}

// Hash is the SHA-256 of pixels, each big-endian.
func (d *Display) Hash(pixels []uint32) string {
	data := make([]byte, 0, len(pixels)*d.PixelBytes)
	for _, pixel := range pixels {
		for i := d.PixelBytes - 1; i >= 0; i-- {
			data = append(data, byte(pixel>>(8*i)))
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
