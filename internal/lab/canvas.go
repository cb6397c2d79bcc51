package lab

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/sys/limits"
)

// Canvas is a picture in a script. It never changes: its methods return new ones.
type Canvas struct {
	Width, Height int
	Pixels        []uint32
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
	return &Canvas{width, height, slices.Repeat([]uint32{fill}, width*height)}, nil
}

func asCanvas(v starlark.Value) (*Canvas, error) {
	made, ok := v.(*Canvas)
	if !ok && !absent(v) {
		return nil, fmt.Errorf("%s is not a canvas", v)
	}
	return made, nil
}

func (p *Canvas) String() string { return fmt.Sprintf("canvas(%d, %d)", p.Width, p.Height) }

// Type is for [starlark.Value].
func (*Canvas) Type() string { return "canvas" }

// Freeze has nothing to do.
func (*Canvas) Freeze() {}

// Truth is for [starlark.Value].
func (*Canvas) Truth() starlark.Bool { return true }

// Hash is for [starlark.Value].
func (*Canvas) Hash() (uint32, error) { return 0, errors.New("unhashable: canvas") }

func (p *Canvas) methods() map[string]builtin {
	return map[string]builtin{"at": p.at, "crop": p.crop, "fill": p.fill, "paste": p.paste, "speckle": p.speckle, "differences": p.differences}
}

// AttrNames lists the methods that scripts can call.
func (p *Canvas) AttrNames() []string { return slices.Sorted(maps.Keys(p.methods())) }

// Attr returns one of them.
func (p *Canvas) Attr(name string) (starlark.Value, error) {
	if method := p.methods()[name]; method != nil {
		return method.named(name), nil
	}
	return nil, starlark.NoSuchAttrError("a canvas has no ." + name)
}

func (p *Canvas) clone() *Canvas { return &Canvas{p.Width, p.Height, slices.Clone(p.Pixels)} }

// within returns the indexes of a rectangle's pixels, row by row.
func (p *Canvas) within(x, y, width, height int) ([]int, error) {
	if min(x, y, width, height) < 0 || width > p.Width-x || height > p.Height-y {
		return nil, fmt.Errorf("%d by %d at (%d, %d) is not inside %s", width, height, x, y, p)
	}
	indexes := make([]int, 0, width*height)
	for i := range width * height {
		indexes = append(indexes, (y+i/width)*p.Width+x+i%width)
	}
	return indexes, nil
}

func (p *Canvas) at(c call) (starlark.Value, error) {
	var x, y int
	if err := c.unpack("x", &x, "y", &y); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, 1, 1)
	if err != nil {
		return nil, err
	}
	return starlark.MakeUint(uint(p.Pixels[indexes[0]])), nil
}

func (p *Canvas) crop(c call) (starlark.Value, error) {
	var x, y, width, height int
	if err := c.unpack("x", &x, "y", &y, "width", &width, "height", &height); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, width, height)
	values := make([]uint32, len(indexes))
	for i, index := range indexes {
		values[i] = p.Pixels[index]
	}
	return numbers(values), err
}

func (p *Canvas) fill(c call) (starlark.Value, error) {
	var x, y, width, height int
	var fill uint32
	if err := c.unpack("x", &x, "y", &y, "width", &width, "height", &height, "color", &fill); err != nil {
		return nil, err
	}
	indexes, err := p.within(x, y, width, height)
	filled := p.clone()
	for _, index := range indexes {
		filled.Pixels[index] = fill
	}
	return filled, err
}

func (p *Canvas) paste(c call) (starlark.Value, error) {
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
		pasted.Pixels[index] = values[i]
	}
	return pasted, err
}

// speckle gives every pixel one of some colours at random, so that a pixel that was not written shows.
func (p *Canvas) speckle(c call) (starlark.Value, error) {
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
	for i := range speckled.Pixels {
		speckled.Pixels[i] = colors[source.Uint64()%uint64(len(colors))]
	}
	return speckled, nil
}

func (p *Canvas) differences(c call) (starlark.Value, error) {
	var other *Canvas
	if err := c.unpack("other", &other); err != nil {
		return nil, err
	}
	if other.Width != p.Width || other.Height != p.Height {
		return nil, fmt.Errorf("%s and %s differ in size", p, other)
	}
	var points []starlark.Value
	for _, i := range Differing(p.Pixels, other.Pixels) {
		points = append(points, starlark.Tuple{starlark.MakeInt(i % p.Width), starlark.MakeInt(i / p.Width)})
	}
	return starlark.NewList(points), nil
}

// Differing returns the indexes at which two lists of one length differ.
func Differing(a, b []uint32) []int {
	var indexes []int
	for i := range a {
		if a[i] != b[i] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
