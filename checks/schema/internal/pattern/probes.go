package pattern

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// longProbe is longer than any count that a pattern can repeat by.
const longProbe = 1001

// Probes returns texts among which, for all but contrived patterns, one matches and one does not.
func (p *Pattern) Probes() []string {
	example := "x"
	if p.linear != nil {
		example = shortest(p.parse())
	}
	probes := []string{example, "", example + "\n", strings.Repeat("x", longProbe), "é"}
	for c := range rune(utf8.RuneSelf) {
		probes = append(probes, string((c+'!')%utf8.RuneSelf))
	}
	return probes
}

// shortest returns text that the expression is likely to match.
func shortest(expression *syntax.Regexp) string {
	switch expression.Op {
	case syntax.OpLiteral:
		return string(expression.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		for i := 0; i < len(expression.Rune); i += 2 {
			if c := max(expression.Rune[i], '0'); c <= expression.Rune[i+1] || i+2 == len(expression.Rune) {
				return string(min(c, expression.Rune[i+1]))
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortest(expression.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range expression.Sub {
			text.WriteString(shortest(part))
		}
		return text.String()
	}
	return ""
}
