package contracts

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/scanner"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts/crossing"
	"github.com/validator/validator/reports"
)

// longestChain bounds the labels of a: b: c: and the operators of a | b | c. CUE's parser
// bounds the nesting of brackets alone, and a chain of millions overflows its stack.
const longestChain = 100_000

// parseFile parses CUE, and refuses what CUE would crash on or misread.
func parseFile(name string, content []byte) (*ast.File, error) {
	if err := checkChains(name, content); err != nil {
		return nil, err
	}
	file, err := crossing.Parse(name, content)
	if err != nil {
		return nil, Problems(err, name)
	}
	ast.Walk(file, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && err == nil && isHuge(literal) {
			const message = "this number's length or exponent is past the limit of %d digits"
			err = reports.Problemf(position(literal.Pos()), message, data.MaxDigits).
				WithHint("write it as text if it is not meant for arithmetic")
		}
		return err == nil
	}, nil)
	return file, err
}

// isHuge reports whether a literal is a number past the limit. CUE drops an exponent that it cannot hold, and
// reads 1e999999999 as 1.
func isHuge(literal *ast.BasicLit) bool {
	if literal.Kind != token.INT && literal.Kind != token.FLOAT {
		return false
	}
	_, written, scaled := strings.Cut(strings.ToLower(literal.Value), "e")
	exponent, _ := strconv.Atoi(strings.ReplaceAll(written, "_", "")) // out of range, it is the nearest int
	return len(literal.Value) > data.MaxDigits ||
		literal.Kind == token.FLOAT && scaled && (exponent > data.MaxDigits || exponent < -data.MaxDigits)
}

func checkChains(name string, content []byte) error {
	if len(content) <= longestChain {
		return nil
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFile(name, -1, len(content)), content, nil, 0)
	// opened holds the length of the chain at each open bracket; inText marks those of interpolations.
	type bracket struct {
		length int
		inText bool
	}
	opened := []bracket{{}}
	length := 0
	interpolating := false
	for {
		at, kind, _ := tokens.Scan()
		last := opened[len(opened)-1]
		switch kind {
		case token.EOF:
			return nil
		case token.COMMA:
			length = last.length
		case token.INTERPOLATION:
			interpolating = true
		case token.LPAREN, token.LBRACK, token.LBRACE:
			length++
			opened = append(opened, bracket{length, interpolating})
			interpolating = false
		case token.RPAREN, token.RBRACK, token.RBRACE:
			length = last.length
			opened = opened[:max(len(opened)-1, 1)]
			interpolating = last.inText && strings.HasSuffix(tokens.ResumeInterpolation(), "(")
		default:
			if kind.IsOperator() {
				length++
			}
		}
		if length > longestChain {
			const message = "this chain of labels or operators is past the limit of %d"
			return reports.Problemf(position(at), message, longestChain).
				WithHint("put a long list of values in a lookup")
		}
	}
}
