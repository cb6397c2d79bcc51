package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/result"
)

// Rule says how a figure, of which less is better, earns points: a [Linear], a [Ratio], [Tiers] or a [Rank].
type Rule interface{ isRule() }

func (Linear) isRule() {}
func (Ratio) isRule()  {}
func (Tiers) isRule()  {}
func (Rank) isRule()   {}

func asRule(v starlark.Value, worth result.Points) (Rule, error) {
	r, ok := unwrap[Rule](v)
	if !ok {
		return nil, errors.New("a rule is made by linear, ratio, tiers or rank")
	}
	var most result.Points
	switch r := r.(type) {
	case Tiers:
		most = r[0].Points
	case Rank:
		most = r.Least
	}
	if most > worth {
		return nil, fmt.Errorf("its rule gives %s points, and it has only %s", most, worth)
	}
	return r, nil
}

// asExact takes a float as the decimal that was written, not as the binary fraction nearest to it.
func asExact(v starlark.Value) (*big.Rat, error) {
	_, isNumber := starlark.AsFloat(v)
	number, ok := new(big.Rat).SetString(v.String())
	if !isNumber || !ok || number.Sign() < 0 {
		return nil, fmt.Errorf("%s is not a number from 0 up", v)
	}
	return number, nil
}

// Linear gives full marks up to one figure and none from another, in a straight line between.
type Linear struct{ Full, Zero *big.Rat }

func newLinear(c call) (starlark.Value, error) {
	var full, zero starlark.Value
	if err := c.unpack("full", &full, "zero", &zero); err != nil {
		return nil, err
	}
	limits, err := each(starlark.Tuple{full, zero}, "the thresholds", asExact)
	if err != nil {
		return nil, err
	}
	if limits[0].Cmp(limits[1]) >= 0 {
		return nil, errors.New("full must be less than zero: the smaller figure is the better")
	}
	return wrap(c, Linear{limits[0], limits[1]}), nil
}

// Ratio gives full marks up to a multiple of a reference figure, and then falls in inverse proportion.
type Ratio struct {
	Reference *big.Rat // nil for the figure of the lab's solution
	Within    *big.Rat
}

func newRatio(c call) (starlark.Value, error) {
	var reference starlark.Value
	var within starlark.Value = starlark.MakeInt(1)
	if err := c.unpack("reference??", &reference, "within?", &within); err != nil {
		return nil, err
	}
	var r Ratio
	err := into(&r.Within)(asExact(within))
	if reference != nil {
		err = errors.Join(err, into(&r.Reference)(asExact(reference)))
	}
	return wrap(c, r), err
}

// Tier is the points for any figure up to Most.
type Tier struct {
	Most   *big.Rat
	Points result.Points
}

// Tiers are in order, the smallest figure first.
type Tiers []Tier

func newTiers(c call) (starlark.Value, error) {
	var given *starlark.Dict
	if err := c.unpack("points", &given); err != nil {
		return nil, err
	}
	listed, err := pairs(given, "the tiers", asExact, asPoints)
	var t Tiers
	for _, p := range listed {
		t = append(t, Tier{p.Key, p.Value})
	}
	slices.SortFunc(t, func(x, y Tier) int { return x.Most.Cmp(y.Most) })
	if err == nil && (len(t) == 0 || !slices.IsSortedFunc(t, func(x, y Tier) int { return cmp.Compare(y.Points, x.Points) })) {
		err = errors.New("give a dict from the most that a figure may be to its points, with fewer points for a larger figure")
	}
	return wrap(c, t), err
}

// Rank gives points by place in the class, down to Least for the last.
type Rank struct{ Least result.Points }

func newRank(c call) (starlark.Value, error) {
	var least starlark.Value = starlark.MakeInt(0)
	if err := c.unpack("least?", &least); err != nil {
		return nil, err
	}
	points, err := asPoints(least)
	return wrap(c, Rank{points}), err
}
