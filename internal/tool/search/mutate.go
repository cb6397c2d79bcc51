package search

import (
	"slices"

	"perf/internal/lab"
)

// Every input that is made here is valid.

func simplest(space *lab.Space) []int {
	input := make([]int, len(space.Fields))
	for field, values := range space.Fields {
		input[field] = values[0]
	}
	return input
}

// set gives a field a value. Another field that had it, and may not share it, gets this one's old value, or else its simplest.
func (e *explorer) set(input []int, field, value int) {
	old := input[field]
	input[field] = value
	if other := e.space.Clash(input, field); other >= 0 {
		if input[other] = old; !slices.Contains(e.space.Fields[other], old) || e.space.Clash(input, other) >= 0 {
			input[other] = e.space.Fields[other][0]
		}
	}
}

func (e *explorer) anyValue(field int) int {
	values := e.space.Fields[field]
	return values[e.random.IntN(len(values))]
}

// draw makes an input that is anything from nearly simplest to wholly random.
func (e *explorer) draw() []int {
	input := simplest(e.space)
	density := 1 + e.random.IntN(len(input))
	for field := range input {
		if e.random.IntN(len(input)) < density {
			e.set(input, field, e.anyValue(field))
		}
	}
	return input
}

// mutate returns an input with a few fields changed, copied or exchanged, or with a stretch of them made alike.
func (e *explorer) mutate(original []int) []int {
	input := slices.Clone(original)
	for range 1 + e.random.IntN(3) {
		field, other := e.random.IntN(len(input)), e.random.IntN(len(input))
		switch e.random.IntN(4) {
		case 0:
			e.spread(input, other, other, input[field])
		case 1:
			e.spread(input, min(field, other), max(field, other), e.anyValue(field))
		default:
			e.set(input, field, e.anyValue(field))
		}
	}
	return input
}

// spread gives a value to those fields from first to last that can take it.
func (e *explorer) spread(input []int, first, last, value int) {
	for field := first; field <= last; field++ {
		if slices.Contains(e.space.Fields[field], value) {
			e.set(input, field, value)
		}
	}
}

// neighbours returns the inputs that differ by one field's value, or a sample of them if there are more than most.
func (e *explorer) neighbours(original []int, most int) [][]int {
	var inputs [][]int
	add := func(field, value int) {
		input := slices.Clone(original)
		e.set(input, field, value)
		inputs = append(inputs, input)
	}
	all := 0
	for _, values := range e.space.Fields {
		all += len(values)
	}
	if all > most {
		for range most {
			field := e.random.IntN(len(original))
			add(field, e.anyValue(field))
		}
		return inputs
	}
	for field, values := range e.space.Fields {
		for _, value := range values {
			add(field, value)
		}
	}
	return inputs
}
