package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/result"
)

// rule turns a figure, of which less is better, into points. All of it is exact, and it shows its working.
type rule interface {
	apply(worth result.Points, figure *big.Rat) (points result.Points, working string)
}

func asRule(v starlark.Value, worth result.Points) (rule, error) {
	r, ok := unwrap[rule](v)
	if !ok {
		return nil, errors.New("a rule is made by linear, ratio, tiers or rank")
	}
	var most result.Points
	switch r := r.(type) {
	case tiers:
		most = r[0].points
	case rank:
		most = r.least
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

func decimal(number *big.Rat) string {
	return strings.TrimSuffix(strings.TrimRight(number.FloatString(3), "0"), ".")
}

func exact(m result.Measure) *big.Rat {
	return new(big.Rat).SetFrac(new(big.Int).SetUint64(m.Numerator), new(big.Int).SetUint64(m.Denominator))
}

func share(worth result.Points, part, whole *big.Rat) result.Points {
	fraction := new(big.Rat).Quo(part, whole)
	return result.Rounded(fraction.Mul(fraction, worth.Exact()))
}

type linear struct{ full, zero *big.Rat }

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
	return wrap(c, linear{limits[0], limits[1]}), nil
}

func (l linear) apply(worth result.Points, figure *big.Rat) (result.Points, string) {
	full, zero := decimal(l.full), decimal(l.zero)
	stated := fmt.Sprintf("full marks up to %s, none from %s", full, zero)
	switch {
	case figure.Cmp(l.full) <= 0:
		return worth, stated
	case figure.Cmp(l.zero) >= 0:
		return 0, stated
	}
	points := share(worth, new(big.Rat).Sub(l.zero, figure), new(big.Rat).Sub(l.zero, l.full))
	return points, fmt.Sprintf("%s: %s × (%s − %s) / (%s − %s) = %s", stated, worth, zero, decimal(figure), zero, full, points)
}

type ratio struct {
	reference *big.Rat // nil for the figure of the lab's solution
	within    *big.Rat
}

func newRatio(c call) (starlark.Value, error) {
	var reference starlark.Value
	var within starlark.Value = starlark.MakeInt(1)
	if err := c.unpack("reference??", &reference, "within?", &within); err != nil {
		return nil, err
	}
	var r ratio
	err := into(&r.within)(asExact(within))
	if reference != nil {
		err = errors.Join(err, into(&r.reference)(asExact(reference)))
	}
	return wrap(c, r), err
}

func (r ratio) apply(worth result.Points, figure *big.Rat) (result.Points, string) {
	allowed := new(big.Rat).Mul(r.reference, r.within)
	stated := fmt.Sprintf("full marks up to %s, which is %s × the reference's %s", decimal(allowed), decimal(r.within), decimal(r.reference))
	if figure.Cmp(allowed) <= 0 {
		return worth, stated
	}
	points := share(worth, allowed, figure)
	return points, fmt.Sprintf("%s: %s × %s / %s = %s", stated, worth, decimal(allowed), decimal(figure), points)
}

type tier struct {
	most   *big.Rat
	points result.Points
}

type tiers []tier

func newTiers(c call) (starlark.Value, error) {
	var given *starlark.Dict
	if err := c.unpack("points", &given); err != nil {
		return nil, err
	}
	listed, err := pairs(given, "the tiers", asExact, asPoints)
	var t tiers
	for _, p := range listed {
		t = append(t, tier{p.key, p.value})
	}
	slices.SortFunc(t, func(x, y tier) int { return x.most.Cmp(y.most) })
	if err == nil && (len(t) == 0 || !slices.IsSortedFunc(t, func(x, y tier) int { return cmp.Compare(y.points, x.points) })) {
		err = errors.New("give a dict from the most that a figure may be to its points, with fewer points for a larger figure")
	}
	return wrap(c, t), err
}

func (t tiers) apply(_ result.Points, figure *big.Rat) (points result.Points, working string) {
	var stated []string
	for _, each := range t {
		if stated = append(stated, fmt.Sprintf("%s points up to %s", each.points, decimal(each.most))); figure.Cmp(each.most) <= 0 {
			points = max(points, each.points)
		}
	}
	return points, strings.Join(stated, ", ") + ", else none"
}

type rank struct{ least result.Points }

func newRank(c call) (starlark.Value, error) {
	var least starlark.Value = starlark.MakeInt(0)
	if err := c.unpack("least?", &least); err != nil {
		return nil, err
	}
	points, err := asPoints(least)
	return wrap(c, rank{points}), err
}

func (r rank) apply(worth result.Points, _ *big.Rat) (result.Points, string) {
	return 0, fmt.Sprintf("by rank in the class, from %s for the best to %s for the last", worth, r.least)
}

// Rank settles a mark that was waiting for the class, given how many others qualified and how many of them did better.
func (l *Lab) Rank(mark *result.Mark, others, better int) {
	mark.Later, mark.Points = false, mark.MaxPoints
	if r, ok := l.item(mark.Name).rule.(rank); ok && others > 0 {
		spread := mark.MaxPoints - r.least
		mark.Points = r.least + spread.Share(int64(others-better), int64(others))
		mark.Message += fmt.Sprintf(": %d of %d others did better, so %s + %s × %d / %d = %s",
			better, others, r.least, spread, others-better, others, mark.Points)
	}
}
