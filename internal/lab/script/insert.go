package script

import (
	"fmt"
	"slices"

	"go.starlark.net/syntax"

	"perf/internal/sys/limits"
)

// This file puts the guards of guard.go into a script's syntax tree, before it is compiled.

// rightGuards has the guard of each operator's right side. A guard there serves x *= y as well as x * y.
var rightGuards = map[syntax.Token]string{
	syntax.PLUS: copiedGuard, syntax.PLUS_EQ: appendedGuard, syntax.PIPE: copiedGuard,
	syntax.STAR: factorGuard, syntax.STAR_EQ: factorGuard,
	syntax.PERCENT: wholeGuard, syntax.PERCENT_EQ: inPlaceGuard,
	syntax.IN: visitedGuard, syntax.NOT_IN: visitedGuard,
	syntax.EQL: wholeGuard, syntax.NEQ: wholeGuard, syntax.LT: wholeGuard, syntax.LE: wholeGuard, syntax.GT: wholeGuard, syntax.GE: wholeGuard,
}

var leftGuards = map[syntax.Token]string{syntax.PLUS: copiedGuard, syntax.PERCENT: formatGuard, syntax.IN: keyGuard, syntax.NOT_IN: keyGuard}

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
		if _, isElement := n.LHS.(*syntax.IndexExpr); isElement && n.Op == syntax.EQ {
			apply(keptGuard, &n.RHS, n.OpPos)
		}
		apply(rightGuards[n.Op], &n.RHS, n.OpPos)
	case *syntax.Comprehension:
		if entry, ok := n.Body.(*syntax.DictEntry); ok {
			apply(keptGuard, &entry.Value, entry.Colon)
		} else {
			apply(keptGuard, &n.Body, n.Lbrack)
		}
	case *syntax.SliceExpr: // only a node's children can be replaced, so x[a:b] becomes guard(x[a:b])[:]
		*n = syntax.SliceExpr{X: new(*n), Lbrack: n.Lbrack, Rbrack: n.Rbrack}
		apply(visitedGuard, &n.X, n.Lbrack)
	case *syntax.BinaryExpr:
		if _, isLiteral := n.Y.(*syntax.Literal); !isLiteral { // which is small, and no dict
			apply(leftGuards[n.Op], &n.X, n.OpPos)
		}
		apply(rightGuards[n.Op], &n.Y, n.OpPos)
	case *syntax.WhileStmt:
		apply(loopGuard, &n.Cond, n.While)
	case *syntax.IndexExpr:
		apply(keyGuard, &n.Y, n.Lbrack)
	case *syntax.DictEntry:
		apply(keyGuard, &n.Key, n.Colon)
	case *syntax.DotExpr:
		if methodChecks[n.Name.Name] != nil || slices.Contains(scanningMethods, n.Name.Name) {
			apply(receiverGuard, &n.X, n.Dot)
		}
	case *syntax.CallExpr:
		guardArguments(n)
	}
}

// scanningMethods go through a whole string, and need no check.
var scanningMethods = []string{"count", "find", "rfind", "lower", "upper", "title", "partition", "rpartition"}

func guardArguments(call *syntax.CallExpr) {
	adder := ""
	if method, ok := call.Fn.(*syntax.DotExpr); ok {
		adder = map[string]string{"append": keptGuard, "add": keptGuard, "insert": keptGuard, "setdefault": keptGuard, "extend": appendedGuard}[method.Name.Name]
	}
	for i, argument := range call.Args {
		unary, _ := argument.(*syntax.UnaryExpr)
		binary, _ := argument.(*syntax.BinaryExpr)
		switch {
		case unary != nil && unary.Op == syntax.STAR:
			apply(copiedGuard, &unary.X, unary.OpPos)
		case unary != nil && unary.Op == syntax.STARSTAR, binary != nil && binary.Op == syntax.EQ:
		default:
			apply(adder, &call.Args[i], call.Lparen)
		}
	}
}

func apply(name string, operand *syntax.Expr, pos syntax.Position) {
	_, isLiteral := (*operand).(*syntax.Literal)
	function := &syntax.Ident{NamePos: pos, Name: name}
	switch {
	case name == "", isLiteral && slices.Contains([]string{keyGuard, wholeGuard, copiedGuard, visitedGuard}, name):
	case name == keyGuard, name == formatGuard, name == loopGuard:
		*operand = &syntax.BinaryExpr{X: function, OpPos: pos, Op: syntax.AMP, Y: *operand}
	default:
		*operand = &syntax.CallExpr{Fn: function, Lparen: pos, Args: []syntax.Expr{*operand}, Rparen: pos}
	}
}
