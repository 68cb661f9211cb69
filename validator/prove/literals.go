package prove

import (
	"regexp/syntax"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// literals are the values that an expression names, and their neighbours.
type literals struct {
	values           []data.Value
	hasText, hasNull bool
}

func literalsOf(expression string) (found literals) {
	parsed, err := expr.Parse(expression)
	if err != nil {
		return found
	}
	ast.Walk(parsed, func(node ast.Node) bool {
		if written, ok := node.(*ast.BasicLit); ok {
			found.add(written)
		}
		return true
	}, nil)
	return found
}

func (l *literals) add(written *ast.BasicLit) {
	l.hasNull = l.hasNull || written.Kind == token.NULL
	if n, ok := data.ParseNumber(strings.ReplaceAll(written.Value, "_", "")); ok {
		one := data.NewDecimal(1, 0)
		for _, near := range []data.Decimal{n, n.Neg(), n.Add(one), n.Sub(one), n.Neg().Sub(one)} {
			l.values = append(l.values, near.Value())
		}
	}
	if text, err := literal.Unquote(written.Value); err == nil {
		l.hasText = true
		l.values = append(l.values, data.NewText(text))
		if pattern, err := syntax.Parse(text, syntax.Perl); err == nil {
			l.values = append(l.values, data.NewText(matching(pattern)))
		}
	}
}

// matching returns a short text that a pattern is likely to match.
func matching(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return string(pattern.Rune[:min(len(pattern.Rune), 1)])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return matching(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(matching(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(matching(part))
		}
		return text.String()
	default:
		return ""
	}
}
