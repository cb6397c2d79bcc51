package reports

import (
	"image"
	"image/color"

	"perf/internal/result"
)

// heatMap shows how often each pixel was written.
type heatMap struct {
	Picture *image.RGBA
	Pixels  [len(heatColors)]int // how many have each colour
	Writes  uint64
}

// For 0, 1, 2, 3 and more writes. Brightness rises with the count, so the order survives any colour blindness.
var heatColors = [...]color.RGBA{{0x14, 0x14, 0x1e, 0xff}, {0x3b, 0x52, 0x8b, 0xff}, {0x21, 0x91, 0x8c, 0xff}, {0x5e, 0xc9, 0x62, 0xff}, {0xfd, 0xe7, 0x25, 0xff}}

func newHeatMap(screen *result.Screen) *heatMap {
	h := &heatMap{Picture: image.NewRGBA(screen.Picture.Rect)}
	width := h.Picture.Rect.Dx()
	for i, writes := range screen.Writes {
		level := min(int(writes), len(heatColors)-1)
		h.Picture.SetRGBA(i%width, i/width, heatColors[level])
		h.Pixels[level]++
		h.Writes += uint64(writes)
	}
	return h
}
