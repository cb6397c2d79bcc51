package inspect

import (
	"cmp"
	"math"
	"strconv"

	"perf/internal/guest"
)

// Read returns the bits of up to eight bytes of memory.
func (i *Inspector) Read(address uint32, size int) (bits uint64, ok bool) {
	data := i.Bytes(address, size)
	for n := range data {
		bits |= uint64(data[n]) << i.shift(n, size)
	}
	return bits, data != nil
}

// Encode returns the bytes that memory would have for some bits.
func (i *Inspector) Encode(bits uint64, size int) []byte {
	data := make([]byte, size)
	for n := range data {
		data[n] = byte(bits >> i.shift(n, size))
	}
	return data
}

func (i *Inspector) shift(n, size int) int {
	if i.system.Config().BigEndian {
		return 8 * (size - 1 - n)
	}
	return 8 * n
}

// Format writes bits as a type. What has no meaning in that type is written in hexadecimal.
func (i *Inspector) Format(bits uint64, t guest.DataType) string {
	switch {
	case t.Form == guest.Signed:
		spare := 64 - 8*t.Size
		return strconv.FormatInt(int64(bits<<spare)>>spare, 10)
	case t.Form == guest.Unsigned:
		return strconv.FormatUint(bits, 10)
	case t.Form == guest.Character && bits == 0:
		return `'\0'`
	case t.Form == guest.Character && bits <= math.MaxUint8:
		return strconv.QuoteRuneToASCII(rune(bits))
	case t.Form == guest.Real && t.Size == 4:
		return FormatFloat(guest.Float{Value: float64(math.Float32frombits(uint32(bits))), Single: true})
	case t.Form == guest.Real && t.Size == 8:
		return FormatFloat(guest.Float{Value: math.Float64frombits(bits)})
	}
	return i.Hex(bits, t.Size)
}

// FormatFloat writes the fewest digits that tell a number from its neighbours, and a point even if it is whole.
func FormatFloat(f guest.Float) string {
	bits := 64
	if f.Single {
		bits = 32
	}
	if f.Value == math.Trunc(f.Value) && math.Abs(f.Value) < 1e15 {
		return strconv.FormatFloat(f.Value, 'f', 1, bits)
	}
	return strconv.FormatFloat(f.Value, 'g', -1, bits)
}

// Guess writes a value whose type nobody has said: as a small number, a label, or else in hexadecimal.
func (i *Inspector) Guess(value uint32, size int) string {
	const small = 4096
	signed := guest.DataType{Size: size, Form: guest.Signed}
	if spare := 32 - 8*size; value < leastPointer || int32(value<<spare)>>spare < 0 && int32(value<<spare)>>spare > -small {
		return i.Format(uint64(value), signed)
	}
	if value < small {
		return cmp.Or(i.Label(value), i.Format(uint64(value), signed))
	}
	return cmp.Or(i.Label(value), i.Hex(uint64(value), size))
}
