package lab

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math/rand/v2"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/sys/limits"
)

// canvas is a picture in a script. It never changes: its methods return new ones.
type canvas struct {
	width, height int
	pixels        []uint32
}

func newCanvas(c call) (starlark.Value, error) {
	var width, height int
	var fill uint32
	if err := c.unpack("width", &width, "height", &height, "color?", &fill); err != nil {
		return nil, err
	}
	if width < 1 || height < 1 || width > limits.LabElements/height {
		return nil, fmt.Errorf("no screen is %d by %d", width, height)
	}
	return &canvas{width, height, slices.Repeat([]uint32{fill}, width*height)}, nil
}

func asCanvas(v starlark.Value) (*canvas, error) {
	made, ok := v.(*canvas)
	if !ok && !absent(v) {
		return nil, fmt.Errorf("%s is not a canvas", v)
	}
	return made, nil
}

func (p *canvas) String() string      { return fmt.Sprintf("canvas(%d, %d)", p.width, p.height) }
func (*canvas) Type() string          { return "canvas" }
func (*canvas) Freeze()               {}
func (*canvas) Truth() starlark.Bool  { return true }
func (*canvas) Hash() (uint32, error) { return 0, errors.New("unhashable: canvas") }

func (p *canvas) methods() map[string]builtin {
	return map[string]builtin{"at": p.at, "crop": p.crop, "fill": p.fill, "paste": p.paste, "speckle": p.speckle, "differences": p.differences}
}

func (p *canvas) AttrNames() []string { return slices.Sorted(maps.Keys(p.methods())) }

func (p *canvas) Attr(name string) (starlark.Value, error) {
	if method := p.methods()[name]; method != nil {
		return method.named(name), nil
	}
	return nil, starlark.NoSuchAttrError("a canvas has no ." + name)
}

func (p *canvas) clone() *canvas { return &canvas{p.width, p.height, slices.Clone(p.pixels)} }

// within returns the indexes of a rectangle's pixels, row by row.
func (p *canvas) within(x, y, width, height int) ([]int, error) {
	if min(x, y, width, height) < 0 || width > p.width-x || height > p.height-y {
		return nil, fmt.Errorf("%d by %d at (%d, %d) is not inside %s", width, height, x, y, p)
	}
	indexes := make([]int, 0, width*height)
	for i := range width * height {
		indexes = append(indexes, (y+i/width)*p.width+x+i%width)
	}
	return indexes, nil
}

func (p *canvas) at(c call) (starlark.Value, error) {
	var x, y int
	if err := c.unpack("x", &x, "y", &y); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, 1, 1)
	if err != nil {
		return nil, err
	}
	return starlark.MakeUint(uint(p.pixels[indexes[0]])), nil
}

func (p *canvas) crop(c call) (starlark.Value, error) {
	var x, y, width, height int
	if err := c.unpack("x", &x, "y", &y, "width", &width, "height", &height); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, width, height)
	values := make([]uint32, len(indexes))
	for i, index := range indexes {
		values[i] = p.pixels[index]
	}
	return numbers(values), err
}

func (p *canvas) fill(c call) (starlark.Value, error) {
	var x, y, width, height int
	var fill uint32
	if err := c.unpack("x", &x, "y", &y, "width", &width, "height", &height, "color", &fill); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, width, height)
	filled := p.clone()
	for _, index := range indexes {
		filled.pixels[index] = fill
	}
	return filled, err
}

func (p *canvas) paste(c call) (starlark.Value, error) {
	var x, y, width int
	var given starlark.Value
	if err := c.unpack("x", &x, "y", &y, "width", &width, "pixels", &given); err != nil {
		return nil, err
	}
	values, err := each(given, "pixels", asWord)
	if err != nil || width < 1 || len(values)%width != 0 {
		return nil, errors.Join(fmt.Errorf("the pixels must make whole rows of %d", width), err)
	}
	indexes, err := p.within(x, y, width, len(values)/width)
	pasted := p.clone()
	for i, index := range indexes {
		pasted.pixels[index] = values[i]
	}
	return pasted, err
}

// speckle gives every pixel one of some colours at random, so that a pixel that was not written shows.
func (p *canvas) speckle(c call) (starlark.Value, error) {
	var given starlark.Value
	var seed uint64
	if err := c.unpack("colors", &given, "seed?", &seed); err != nil {
		return nil, err
	}
	colors, err := each(given, "colors", asWord)
	if len(colors) == 0 {
		return nil, errors.Join(errors.New("it needs at least one colour"), err)
	}
	speckled, source := p.clone(), rand.NewPCG(seed, 0)
	for i := range speckled.pixels {
		speckled.pixels[i] = colors[source.Uint64()%uint64(len(colors))]
	}
	return speckled, nil
}

func (p *canvas) differences(c call) (starlark.Value, error) {
	var other *canvas
	if err := c.unpack("other", &other); err != nil {
		return nil, err
	}
	if other.width != p.width || other.height != p.height {
		return nil, fmt.Errorf("%s and %s differ in size", p, other)
	}
	var points []starlark.Value
	for _, i := range differing(p.pixels, other.pixels) {
		points = append(points, starlark.Tuple{starlark.MakeInt(i % p.width), starlark.MakeInt(i / p.width)})
	}
	return starlark.NewList(points), nil
}

func differing(a, b []uint32) []int {
	var indexes []int
	for i := range a {
		if a[i] != b[i] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (p *canvas) fits(display *guest.Display) error {
	if display == nil || display.Width != p.width || display.Height != p.height {
		return fmt.Errorf("this machine has no screen the size of %s", p)
	}
	return nil
}

// compare draws the wrong pixels in a bright colour, over a dimmed copy of the right picture.
func (p *canvas) compare(display *guest.Display, actual []uint32) *result.Pictures {
	c := &result.Pictures{Expected: display.Picture(p.pixels), Actual: display.Picture(actual)}
	c.Difference = image.NewRGBA(c.Expected.Rect)
	for i, pixel := range p.pixels {
		right := display.Color(pixel)
		grey := uint8((int(right.R) + int(right.G) + int(right.B)) / 9)
		shown := color.RGBA{grey, grey, grey, 0xff}
		if actual[i] != pixel {
			shown = color.RGBA{0xff, 0x30, 0xc0, 0xff}
		}
		c.Difference.SetRGBA(i%p.width, i/p.width, shown)
	}
	return c
}
