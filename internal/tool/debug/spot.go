package debug

import (
	"errors"

	"perf/internal/core/ir"
)

// Spot is something that has a value.
type Spot struct {
	Kind SpotKind `json:"kind"`
	Reg  ir.Reg   `json:"reg"`

	Address uint32 `json:"address"` // of a cell, in the guest's unit
	Size    int    `json:"size"`    // in bytes

	X int `json:"x"` // of a pixel
	Y int `json:"y"`
}

// SpotKind says which of a spot's fields apply.
type SpotKind uint8

// The kinds of spot.
const (
	Register SpotKind = iota
	Cell
	Pixel
)

func (s *Session) validate(spot Spot) error {
	d, registers := s.Display, s.Config().Registers
	switch {
	case spot.Kind > Pixel:
		return errors.New("that is no register, cell or pixel")
	case spot.Kind == Register && (int(spot.Reg) >= len(registers) || registers[spot.Reg].Kind > ir.Flag):
		return errors.New("there is no such register")
	case spot.Kind == Cell && (spot.Size < 1 || spot.Size > 8 || s.Inspector().Bytes(spot.Address, spot.Size) == nil):
		return errors.New("there is no memory at that address")
	case spot.Kind == Pixel && (d == nil || spot.X < 0 || spot.X >= d.Width || spot.Y < 0 || spot.Y >= d.Height):
		return errors.New("the display has no such pixel")
	}
	return nil
}

// inMemory turns a pixel of a display that lies in memory into its cell.
func (s *Session) inMemory(spot Spot) Spot {
	d := s.Display
	if spot.Kind != Pixel || d.Canvas != nil {
		return spot
	}
	address := d.Address + uint32((spot.Y*d.Width+spot.X)*d.PixelBytes)
	return Spot{Kind: Cell, Address: address / s.Config().Unit, Size: d.PixelBytes}
}

func (s *Session) byteAddress(cell Spot) uint32 { return s.OnBus(cell.Address * s.Config().Unit) }

// read returns a spot's value. A canvas's pixel is read as it has been drawn, shown or not.
func (s *Session) read(spot Spot) uint64 {
	switch d := s.Display; {
	case spot.Kind == Register:
		return uint64(s.Regs[spot.Reg])
	case spot.Kind == Cell:
		bits, _ := s.Inspector().Read(spot.Address, spot.Size)
		return bits
	case d.Drawn != nil:
		return uint64(d.Drawn(spot.X, spot.Y))
	case spot.X < d.Width && spot.Y < d.Height: // it may have been smaller once
		return uint64(s.Pixels()[spot.Y*d.Width+spot.X])
	}
	return 0
}
