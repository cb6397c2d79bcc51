package rubric

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
)

func decimal(number *big.Rat) string {
	return source.Grouped(strings.TrimSuffix(strings.TrimRight(number.FloatString(3), "0"), "."))
}

func exact(m result.Measure) *big.Rat {
	return new(big.Rat).SetFrac(new(big.Int).SetUint64(m.Numerator), new(big.Int).SetUint64(m.Denominator))
}

func share(worth result.Points, part, whole *big.Rat) result.Points {
	fraction := new(big.Rat).Quo(part, whole)
	return result.Rounded(fraction.Mul(fraction, worth.Exact()))
}

func linear(l lab.Linear, worth result.Points, figure *big.Rat) (result.Points, string) {
	full, zero := decimal(l.Full), decimal(l.Zero)
	stated := fmt.Sprintf("full marks up to %s, none from %s", full, zero)
	switch {
	case figure.Cmp(l.Full) <= 0:
		return worth, stated
	case figure.Cmp(l.Zero) >= 0:
		return 0, stated
	}
	points := share(worth, new(big.Rat).Sub(l.Zero, figure), new(big.Rat).Sub(l.Zero, l.Full))
	return points, fmt.Sprintf("%s: %s × (%s − %s) / (%s − %s) = %s", stated, worth, zero, decimal(figure), zero, full, points)
}

func ratio(r lab.Ratio, worth result.Points, figure *big.Rat) (result.Points, string) {
	allowed := new(big.Rat).Mul(r.Reference, r.Within)
	stated := fmt.Sprintf("full marks up to %s, which is %s × the reference's %s", decimal(allowed), decimal(r.Within), decimal(r.Reference))
	if figure.Cmp(allowed) <= 0 {
		return worth, stated
	}
	points := share(worth, allowed, figure)
	return points, fmt.Sprintf("%s: %s × %s / %s = %s", stated, worth, decimal(allowed), decimal(figure), points)
}

func tiers(t lab.Tiers, figure *big.Rat) (points result.Points, working string) {
	var stated []string
	for _, tier := range t {
		stated = append(stated, fmt.Sprintf("%s points up to %s", tier.Points, decimal(tier.Most)))
		if figure.Cmp(tier.Most) <= 0 {
			points = max(points, tier.Points)
		}
	}
	return points, strings.Join(stated, ", ") + ", else none"
}

// Rank decides a mark that was waiting for the class, given how many others qualified and how many of them did better.
func Rank(l *lab.Lab, mark *result.Mark, others, better int) {
	mark.Later = false
	mark.Points = mark.MaxPoints
	if r, ok := l.Item(mark.Name).Rule.(lab.Rank); ok && others > 0 {
		spread := mark.MaxPoints - r.Least
		mark.Points = r.Least + spread.Share(int64(others-better), int64(others))
		mark.Message += fmt.Sprintf(": %d of %d others did better, so %s + %s × %d / %d = %s",
			better, others, r.Least, spread, others-better, others, mark.Points)
	}
}

// Measures returns the figure of each item for efficiency, whether or not the program qualifies for it.
func Measures(l *lab.Lab, cases []*result.Case, e *Evidence) map[string]result.Measure {
	figures := map[string]result.Measure{}
	for _, it := range l.Items {
		if own := inGroups(cases, it.Groups); it.Rule != nil && len(own) > 0 {
			figures[it.Name] = measure(cmp.Or(it.Metric, l.Metric), l.Weights, measured(l, own), e)
		}
	}
	return figures
}

func (s scorer) byRule(it *lab.Item, cases []*result.Case) (result.Mark, error) {
	const onlyIfRight = "efficiency counts only where the program is right, and "
	if flaw := disqualification(it, s.result); flaw != "" {
		return result.Mark{Message: onlyIfRight + flaw}, nil
	}
	if result.Unsure(needed(it, s.result)) > 0 {
		return result.Mark{ForPerson: true, Message: onlyIfRight + "the lab could not judge every case"}, nil
	}
	metric := cmp.Or(it.Metric, s.lab.Metric)
	cases = measured(s.lab, cases)
	figure := measure(metric, s.lab.Weights, cases, s.evidence)
	points, working, err := s.apply(it, exact(figure))
	if err != nil {
		return result.Mark{}, err
	}
	stated := decimal(exact(figure)) + " " + metric.Title
	if metric.Quantity != lab.CodeBytes && metric.Quantity != lab.RegistersUsed && len(cases) > 1 {
		stated += fmt.Sprintf(", over %s cases", source.Grouped(len(cases)))
	}
	_, ranks := it.Rule.(lab.Rank)
	return result.Mark{Points: points, Later: ranks, Message: stated + "; " + working, Figure: &figure}, nil
}

// apply turns a figure into points by an item's rule, and shows the working.
func (s scorer) apply(it *lab.Item, figure *big.Rat) (points result.Points, working string, err error) {
	switch rule := it.Rule.(type) {
	case lab.Linear:
		points, working = linear(rule, it.Points, figure)
	case lab.Ratio:
		if rule.Reference == nil {
			reference, err := s.lab.ReferenceFigure(it)
			if err != nil {
				return 0, "", err
			}
			rule.Reference = exact(reference)
		}
		points, working = ratio(rule, it.Points, figure)
	case lab.Tiers:
		points, working = tiers(rule, figure)
	case lab.Rank:
		working = fmt.Sprintf("by rank in the class, from %s for the best to %s for the last", it.Points, rule.Least)
	}
	return points, working, nil
}

// disqualification says why a program cannot earn an item for efficiency, or returns "".
func disqualification(it *lab.Item, r *result.Result) string {
	for _, mark := range r.Rubric {
		if slices.Contains(it.Needs, mark.Name) && !mark.Open() && mark.Points < mark.MaxPoints {
			return fmt.Sprintf("it lost points on %q", mark.Name)
		}
	}
	cases := needed(it, r)
	if wrong := filter(cases, failed); len(wrong) > 0 {
		return fmt.Sprintf("%s of the %s cases that this needs did not pass", source.Grouped(len(wrong)), source.Grouped(len(cases)))
	}
	return ""
}

// needed returns the cases that must pass for an item of efficiency.
func needed(it *lab.Item, r *result.Result) []*result.Case {
	if len(it.Groups) == 0 {
		return r.Cases
	}
	return inGroups(r.Cases, slices.Concat(it.Groups, it.Needs))
}
