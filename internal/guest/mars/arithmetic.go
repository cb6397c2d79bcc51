package mars

import (
	"strconv"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// foldArithmetic replaces each constant expression, of + - * / and parentheses, with its value.
// Whatever is no such expression is left for the statement to take or refuse.
func (u *unit) foldArithmetic(l *line, tokens []token, isList bool) []token {
	var folded []token
	for len(tokens) > 0 {
		e := expression{rest: tokens, isList: isList}
		t := tokens[0]
		value, ok := e.sum(0)
		afterLabel := len(folded) > 0 && folded[len(folded)-1].kind == nameToken && t.kind == markToken
		switch {
		case e.problem != nil:
			u.report(l, t, e.problem)
			l.broken = true
			return nil
		case ok && !afterLabel && len(tokens)-len(e.rest) > 1:
			t.kind, t.value = integerToken, uint32(value)
			t.text = strconv.Itoa(int(value))
			tokens = e.rest
		case !ok && t.is("("): // and so would every suffix fail, at a cost that grows with the square
			return append(folded, tokens...)
		default:
			tokens = tokens[1:]
		}
		folded = append(folded, t)
	}
	return folded
}

type expression struct {
	rest    []token
	isList  bool // commas count for nothing, so in "1, -2" the sign starts the next item
	problem *source.Diagnostic
}

func (e *expression) take(mark string) bool {
	found := len(e.rest) > 0 && e.rest[0].is(mark)
	if found {
		e.rest = e.rest[1:]
	}
	return found
}

func (e *expression) startsItem() bool {
	return e.isList && len(e.rest) > 1 && e.rest[0].is("-") && !e.rest[0].glued && e.rest[1].glued
}

func (e *expression) sum(depth int) (int32, bool) {
	total, ok := e.product(depth)
	for ok && (depth > 0 || !e.startsItem()) {
		before, sign := e.rest, int32(1)
		if e.take("-") {
			sign = -1
		} else if !e.take("+") {
			break
		}
		term, found := e.product(depth)
		if !found {
			e.rest = before
			break
		}
		total += sign * term
	}
	return total, ok
}

func (e *expression) product(depth int) (int32, bool) {
	total, ok := e.factor(depth)
	for ok {
		before := e.rest
		divides := e.take("/")
		if !divides && !e.take("*") {
			break
		}
		factor, found := e.factor(depth)
		switch {
		case !found:
			e.rest = before
			return total, true
		case !divides:
			total *= factor
		case factor == 0:
			e.problem = source.Errorf(source.Pos{}, "this divides by zero")
			return 0, false
		default:
			total /= factor
		}
	}
	return total, ok
}

func (e *expression) factor(depth int) (int32, bool) {
	switch {
	case depth > limits.ExpressionDepth:
		e.problem = asm.ExpressionTooDeep()
	case e.take("-"):
		value, ok := e.factor(depth + 1)
		return -value, ok
	case e.take("("):
		value, ok := e.sum(depth + 1)
		return value, ok && e.take(")")
	case len(e.rest) > 0 && e.rest[0].kind == integerToken:
		value := int32(e.rest[0].value)
		e.rest = e.rest[1:]
		return value, true
	}
	return 0, false
}
