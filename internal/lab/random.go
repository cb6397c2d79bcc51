package lab

import (
	"errors"
	"math/rand/v2"

	"go.starlark.net/starlark"
)

func seededRandom(c call) (starlark.Value, error) {
	var seed uint64
	err := c.unpack("seed", &seed)
	return newRandom(seed), err
}

// newRandom makes a script's generator. Grades depend on its sequence, so it uses only PCG's raw output, which is fixed.
func newRandom(seed uint64) starlark.Value {
	source := rand.NewPCG(seed, 0)
	below := func(c call) (starlark.Value, error) {
		var n uint64
		if err := c.unpack("n", &n); err != nil || n == 0 {
			return nil, errors.Join(errors.New("n must be at least 1"), err)
		}
		return starlark.MakeUint64(source.Uint64() % n), nil
	}
	shuffled := func(c call) (starlark.Value, error) {
		var list starlark.Value
		if err := c.unpack("list", &list); err != nil {
			return nil, err
		}
		elements, err := each(list, "the list", func(v starlark.Value) (starlark.Value, error) { return v, nil })
		for i := len(elements) - 1; i > 0; i-- {
			j := source.Uint64() % uint64(i+1)
			elements[i], elements[j] = elements[j], elements[i]
		}
		return starlark.NewList(elements), err
	}
	return record("random", starlark.StringDict{"below": builtin(below).named("below"), "shuffled": builtin(shuffled).named("shuffled")})
}
