package guest

import (
	"crypto/sha256"
	"encoding/hex"
	"image"
	"image/color"
)

// Display is a bitmap in the guest's memory, row by row from the top left.
type Display struct {
	Address       uint32 // in bytes
	Width, Height int
	PixelBytes    int
	Color         func(pixel uint32) color.RGBA

	// Zoom is the size at which its own tool shows each pixel. Zero means 1 by 1.
	Zoom image.Point

	// Canvas, if set, gives the pixels of a display that services draw on. It then has no place in memory.
	Canvas func() []uint32

	// Drawn gives one pixel of a canvas as it has been drawn, which double buffering may not show yet.
	// It may be nil, and the debugger then searches the whole Canvas for who drew a pixel.
	Drawn func(x, y int) uint32

	// Assumed says that nobody has asked for it, so its memory more likely holds ordinary data than a picture.
	Assumed bool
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

// RGB is the Color of a display whose pixels are 0x00RRGGBB.
func RGB(pixel uint32) color.RGBA {
	return color.RGBA{R: uint8(pixel >> 16), G: uint8(pixel >> 8), B: uint8(pixel), A: 0xff}
}
