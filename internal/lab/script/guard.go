package script

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"perf/internal/sys/limits"
)

// A guard stands before an operand. It refuses it, lets it through, or hands on a stand-in that sizes up the operation.
// It is applied as an operator, "guard & operand", which costs a fraction of a call.
type guard func(operand starlark.Value) (starlark.Value, error)

// No script can spell these names.
const (
	wholeGuard    = "<whole>"    // all that it holds will be compared, hashed or written
	copiedGuard   = "<copied>"   // its elements will be copied
	factorGuard   = "<factor>"   // the right of *
	formatGuard   = "<format>"   // the left of %
	inPlaceGuard  = "<in-place>" // the right of x[i] %=, whose left cannot be guarded
	loopGuard     = "<loop>"     // only gives "while True" a line for errors to name
	receiverGuard = "<receiver>" // the left of a costly method's dot
)

var guards = map[string]guard{
	wholeGuard:    func(v starlark.Value) (starlark.Value, error) { return v, Check(v) },
	copiedGuard:   func(v starlark.Value) (starlark.Value, error) { return v, fits(1, ownBytes(v)) },
	factorGuard:   func(v starlark.Value) (starlark.Value, error) { return factor{v}, nil },
	formatGuard:   guardFormat,
	inPlaceGuard:  guardInPlaceFormat,
	loopGuard:     func(v starlark.Value) (starlark.Value, error) { return v, nil },
	receiverGuard: func(v starlark.Value) (starlark.Value, error) { return guardMethods(v), nil },
}

// rightGuards has the guard of each operator's right side. A guard there serves x *= y as well as x * y.
// With x += y, x can grow by no more than one value's limit in a step, and the supervisor sees to the rest.
var rightGuards = map[syntax.Token]string{
	syntax.PLUS: copiedGuard, syntax.PLUS_EQ: copiedGuard,
	syntax.STAR: factorGuard, syntax.STAR_EQ: factorGuard,
	syntax.PERCENT: wholeGuard, syntax.PERCENT_EQ: inPlaceGuard,
	syntax.EQL: wholeGuard, syntax.NEQ: wholeGuard, syntax.LT: wholeGuard, syntax.LE: wholeGuard, syntax.GT: wholeGuard, syntax.GE: wholeGuard,
}

var leftGuards = map[syntax.Token]string{syntax.PLUS: copiedGuard, syntax.PERCENT: formatGuard, syntax.IN: wholeGuard, syntax.NOT_IN: wholeGuard}

// insertGuards also refuses a tree too deep to compile: the parser bounds brackets, but not a chain such as 1 + 1 + ... + 1.
func insertGuards(file *syntax.File) (err error) {
	var open []syntax.Node
	syntax.Walk(file, func(entered syntax.Node) bool {
		switch {
		case entered == nil:
			guardOperands(open[len(open)-1])
			open = open[:len(open)-1]
		case err != nil:
			return false
		case len(open) > limits.ScriptDepth:
			err = at(syntax.Start(entered), fmt.Sprintf("this is nested past the limit of %d deep", limits.ScriptDepth))
			return false
		default:
			open = append(open, entered)
		}
		return true
	})
	return err
}

func guardOperands(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.AssignStmt:
		if target, ok := n.LHS.(*syntax.Ident); ok && n.Op == syntax.PERCENT_EQ { // whose left side needs a guard too
			n.Op, n.RHS = syntax.EQ, &syntax.BinaryExpr{X: new(*target), OpPos: n.OpPos, Op: syntax.PERCENT, Y: n.RHS}
			guardOperands(n.RHS)
		}
		apply(rightGuards[n.Op], &n.RHS, n.OpPos)
	case *syntax.BinaryExpr:
		if _, isLiteral := n.Y.(*syntax.Literal); !isLiteral { // which is small, and no dict
			apply(leftGuards[n.Op], &n.X, n.OpPos)
		}
		apply(rightGuards[n.Op], &n.Y, n.OpPos)
	case *syntax.WhileStmt:
		apply(loopGuard, &n.Cond, n.While)
	case *syntax.IndexExpr:
		apply(wholeGuard, &n.Y, n.Lbrack)
	case *syntax.DictEntry:
		apply(wholeGuard, &n.Key, n.Colon)
	case *syntax.DotExpr:
		if methodChecks[n.Name.Name] != nil {
			apply(receiverGuard, &n.X, n.Dot)
		}
	case *syntax.CallExpr:
		for _, argument := range n.Args {
			if spread, ok := argument.(*syntax.UnaryExpr); ok && spread.Op == syntax.STAR {
				apply(copiedGuard, &spread.X, spread.OpPos)
			}
		}
	}
}

func apply(name string, operand *syntax.Expr, pos syntax.Position) {
	_, isLiteral := (*operand).(*syntax.Literal)
	if harmless := isLiteral && (name == wholeGuard || name == copiedGuard); name != "" && !harmless {
		*operand = &syntax.BinaryExpr{X: &syntax.Ident{NamePos: pos, Name: name}, OpPos: pos, Op: syntax.AMP, Y: *operand}
	}
}

func (guard) String() string        { return "guard" }
func (guard) Type() string          { return "guard" }
func (guard) Freeze()               {}
func (guard) Truth() starlark.Bool  { return true }
func (guard) Hash() (uint32, error) { return 0, errors.New("unhashable: guard") }

func (g guard) Binary(_ syntax.Token, operand starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return g(operand)
}

// factor stands in for the right side of a product. Starlark knows no such product, and so asks it.
type factor struct{ starlark.Value }

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if err := checkProduct(left, f.Value); err != nil {
		return nil, err
	}
	return starlark.Binary(op, left, f.Value)
}

func checkProduct(x, y starlark.Value) error {
	m, xIsInt := x.(starlark.Int)
	n, yIsInt := y.(starlark.Int)
	switch {
	case xIsInt && yIsInt && bitsOf(m)+bitsOf(n) > limits.ScriptNumberBits:
		return errTooWide
	case xIsInt == yIsInt:
		return nil
	case xIsInt:
		x, n = y, m
	}
	times, err := starlark.AsInt32(n)
	if err != nil && n.Sign() > 0 {
		times = limits.ScriptValueBytes + 1
	}
	return fits(times, ownBytes(x))
}

func guardFormat(v starlark.Value) (starlark.Value, error) {
	if text, ok := v.(starlark.String); ok && strings.Contains(string(text), "%(") {
		return template{text}, nil
	}
	return v, nil
}

func guardInPlaceFormat(v starlark.Value) (starlark.Value, error) {
	if _, ok := v.(*starlark.Dict); ok {
		return nil, errors.New("%= takes a dict only after a plain name: write x[i] = x[i] % values")
	}
	return v, Check(v)
}

// template stands in for the string in "%(name)s" % dict, which may write one value many times.
type template struct{ starlark.Value }

func (t template) Binary(op syntax.Token, values starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if dict, ok := values.(*starlark.Dict); ok {
		text, _ := starlark.AsString(t.Value)
		if err := checkRepeated(strings.Count(text, "%("), elements(dict)); err != nil {
			return nil, err
		}
	}
	return starlark.Binary(op, t.Value, values)
}
