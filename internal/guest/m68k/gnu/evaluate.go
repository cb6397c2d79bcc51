package gnu

import (
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// result is a value worked out under the present layout.
type result struct {
	number  int64
	section *section // that it is an address in, or nil for a plain number
	missing *symbol  // with an error, the undefined symbol that it waits for
}

func evaluate(v value, depth int) (r result, err *source.Diagnostic) {
	switch {
	case depth > limits.SymbolChain:
		err = errorf("this value goes through more than the limit of %d operators and symbols", limits.SymbolChain)
	case v.symbol != nil:
		r, err = v.symbol.evaluate(depth + 1)
	case v.operation != nil:
		r, err = v.operation.evaluate(depth + 1)
	}
	r.number += v.number
	return r, err
}

func (s *symbol) evaluate(depth int) (result, *source.Diagnostic) {
	switch {
	case s.binding != nil:
		return s.binding.evaluate(depth)
	case s.kind == label:
		return result{number: s.address(), section: s.fragment.section}, nil
	case s.kind != equate:
		return result{missing: s}, &source.Diagnostic{Message: s.name + " is not defined"}
	case s.evaluating:
		return result{}, errorf("%s is defined in terms of itself", s.name).WithNote(s.pos, "the definition")
	case s.memoEpoch != s.unit.epoch:
		s.evaluating = true
		s.memo, s.memoErr = evaluate(s.value, depth)
		s.evaluating = false
		s.memoEpoch = s.unit.epoch
	}
	return s.memo, s.memoErr
}

func (o *operation) evaluate(depth int) (result, *source.Diagnostic) {
	a, err := evaluate(o.left, depth)
	if err != nil {
		return result{missing: a.missing}, err
	}
	b, err := evaluate(o.right, depth)
	if err != nil {
		return result{missing: b.missing}, err
	}
	if o.operator.dividesByZero(b.number) && b.section == nil {
		return result{}, errorf("division by zero")
	}
	var section *section
	switch op := o.operator; {
	case a.section == nil && b.section == nil, op == fromEnd:
	case (op == plus || op == minus) && b.section == nil:
		section = a.section
	case op == plus && a.section == nil:
		section = b.section
	case (op == minus || op.rank == comparing) && a.section != nil && b.section != nil:
	default:
		return result{}, errorf("%s cannot be applied to an address", op.text).
			WithHint("a number can be added to a label, and one label taken from another; compute the rest with instructions")
	}
	return result{number: o.operator.apply(a.number, b.number), section: section}, nil
}

// anchor rewrites v as a label and a distance from it. If it is no such thing, the result has no symbol.
func anchor(v value) value {
	for range limits.ExpressionDepth {
		if v.symbol == nil || v.symbol.kind == label {
			return v
		}
		v = value{number: v.number + v.symbol.value.number, symbol: v.symbol.value.symbol}
	}
	return value{}
}
