package judge

import (
	"fmt"
	"image"
	"image/color"

	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/result"
)

func fits(p *lab.Canvas, display *guest.Display) error {
	if display == nil || display.Width != p.Width || display.Height != p.Height {
		return fmt.Errorf("this machine has no screen the size of %s", p)
	}
	return nil
}

// comparePictures draws the wrong pixels in a bright colour, over a dimmed copy of the right picture.
func comparePictures(p *lab.Canvas, display *guest.Display, actual []uint32) *result.Pictures {
	c := &result.Pictures{Expected: display.Picture(p.Pixels), Actual: display.Picture(actual)}
	c.Difference = image.NewRGBA(c.Expected.Rect)
	for i, pixel := range p.Pixels {
		right := display.Color(pixel)
		grey := uint8((int(right.R) + int(right.G) + int(right.B)) / 9)
		shown := color.RGBA{grey, grey, grey, 0xff}
		if actual[i] != pixel {
			shown = color.RGBA{0xff, 0x30, 0xc0, 0xff}
		}
		c.Difference.SetRGBA(i%p.Width, i/p.Width, shown)
	}
	return c
}
