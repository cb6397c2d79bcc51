package tasks

import (
	"image"
	"math/bits"
	"slices"

	"perf/internal/core/ir"
)

// rgb turns Windows' $00BBGGRR into a pixel, $00RRGGBB, and back.
func rgb(bgr uint32) uint32 { return bits.ReverseBytes32(bgr) >> 8 }

// point reads the low words of a register and the next.
func (s *Simulator) point(x ir.Reg) image.Point {
	return image.Pt(int(int16(s.m.Regs[x])), int(int16(s.m.Regs[x+1])))
}

func drawing(draw func(c *canvas, p, q image.Point)) func(*Simulator) error {
	return func(s *Simulator) error {
		s.display.Assumed = false
		draw(&s.canvas, s.point(d1), s.point(d3))
		return nil
	}
}

func (s *Simulator) visible() []uint32 {
	shown := s.pixels
	if s.buffered {
		shown = s.shown
	}
	pixels := make([]uint32, s.size.X*s.size.Y)
	copy(pixels, shown)
	return pixels
}

func (s *Simulator) readPixel() error {
	s.m.Regs[d0] = rgb(s.at(s.point(d1)))
	return nil
}

func (s *Simulator) penPosition() error {
	s.set(d1, 2, uint32(s.position.X))
	s.set(d2, 2, uint32(s.position.Y))
	return nil
}

func (s *Simulator) setFont() error {
	s.ink = rgb(s.m.Regs[d1])
	return nil
}

func (s *Simulator) drawText() error {
	text, err := s.m.LoadString(s.m.Regs[a1])
	if err == nil {
		s.display.Assumed = false
		s.text(s.point(d1), text)
	}
	return err
}

func (s *Simulator) setMode() error {
	const direct, buffered = 16, 17
	switch mode := uint8(s.m.Regs[d1]); {
	case mode < direct:
		s.mode = mode
	case mode == direct:
		s.buffered = false
	case mode == buffered && !s.buffered:
		s.buffered = true
		return s.showBuffer()
	}
	return nil
}

func (s *Simulator) showBuffer() error {
	s.shown, s.painted = slices.Clone(s.pixels), s.painted+len(s.pixels)
	return nil
}

// windowSize has the width in the high word of D1, and the height in the low.
func (s *Simulator) windowSize() error {
	const report, windowed, fullScreen, widest = 0, 1, 2, 4096
	switch size := s.m.Regs[d1]; size {
	case report:
		s.m.Regs[d1] = uint32(s.size.X<<16 | s.size.Y)
	case windowed, fullScreen:
	default:
		s.resize(image.Pt(min(max(int(size>>16), smallest.X), widest), min(max(int(uint16(size)), smallest.Y), widest)))
		s.display.Width, s.display.Height = s.size.X, s.size.Y
	}
	return nil
}
