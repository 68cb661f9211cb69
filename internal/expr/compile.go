package expr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"cuelang.org/go/cue/ast"
	cueerrors "cuelang.org/go/cue/errors"
	cueliteral "cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// maxLength bounds an expression, and so how deep it nests.
const maxLength = 64 << 10

// Path returns the value at a path within the record. Text that is no path is the name of a field.
func (c Compiler) Path(text string) *Expr {
	path, err := data.ParsePath(text)
	if err != nil || path[0].Index != data.Named || path.HasWildcard() {
		path = data.FieldPath(text)
	}
	return c.load(text, path)
}

func (c Compiler) load(text string, path data.Path) *Expr {
	field := c.field(text, path)
	nulls := c.of(field).NullValues
	if len(nulls) == 0 {
		return &Expr{Reads: []*Field{field}, slot: field.slot + 1}
	}
	return &Expr{Reads: []*Field{field}, value: func(env *Env) data.Value {
		value := env.get(field.slot)
		hasSpelling := value.Kind() == data.Number || value.Kind() == data.Text || value.Kind() == data.Cell
		if hasSpelling && slices.Contains(nulls, value.Text()) {
			return data.NewNull()
		}
		return value
	}}
}

// Compile compiles an expression. Its errors are reports.Problems with no position.
func (c Compiler) Compile(text string) (*Expr, error) {
	tree, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return c.node(tree)
}

// Parse returns the syntax of an expression.
func Parse(text string) (tree ast.Expr, err error) {
	const hint = `write text in double quotes, equality as ==, and a name with spaces as row["Unit Price"]`
	if len(text) > maxLength {
		return nil, problemf("an expression is longer than %d bytes", maxLength).
			WithHint("move its constants to a lookup")
	}
	defer func() {
		if recover() != nil { // CUE's parser panics on an alias outside a struct, as in [a=0]
			err = problemf("%q is not an expression", text).WithHint(hint)
		}
	}()
	tree, err = parser.ParseExpr("", text)
	if err != nil {
		format, args := cueerrors.Errors(err)[0].Msg()
		return nil, problemf("%q is not an expression: %s", text, fmt.Sprintf(format, args...)).WithHint(hint)
	}
	return tree, nil
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}

func (c Compiler) node(tree ast.Expr) (*Expr, error) {
	switch tree := tree.(type) {
	case *ast.ParenExpr:
		return c.node(tree.X)
	case *ast.BasicLit:
		return basicLiteral(tree)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		return c.reference(tree, nil)
	case *ast.Interpolation:
		return c.interpolation(tree)
	case *ast.UnaryExpr:
		operand, err := c.node(tree.X)
		if err != nil {
			return nil, err
		}
		return c.unary(tree.Op, operand)
	case *ast.BinaryExpr:
		operands, err := c.nodes(tree.X, tree.Y)
		if err != nil {
			return nil, err
		}
		result, err := c.binary(tree.Op, operands[0], operands[1])
		if err != nil {
			return nil, err
		}
		return result.reading(operands...), nil
	case *ast.CallExpr:
		return c.call(tree)
	default:
		return nil, problemf("an expression cannot hold lists, structs or comprehensions").
			WithHint("use one_of(x, a, b) for a choice, cond(test, a, b) for a condition, and lookups for a table")
	}
}

func (c Compiler) nodes(trees ...ast.Expr) ([]*Expr, error) {
	compiled, problems := make([]*Expr, len(trees)), make([]error, len(trees))
	for i, tree := range trees {
		compiled[i], problems[i] = c.node(tree)
	}
	return compiled, errors.Join(problems...)
}

func basicLiteral(tree *ast.BasicLit) (*Expr, error) {
	switch tree.Kind {
	case token.NULL:
		return literal(data.NewNull()), nil
	case token.TRUE, token.FALSE:
		return literal(data.NewBool(tree.Kind == token.TRUE)), nil
	case token.STRING:
		text, err := cueliteral.Unquote(tree.Value)
		if err != nil {
			return nil, problemf("%s is not valid text: %v", tree.Value, err)
		}
		return literal(data.NewText(text)), nil
	}
	var info cueliteral.NumInfo
	if cueliteral.ParseNum(tree.Value, &info) == nil && info.Multiplier() == 0 {
		if number, ok := data.ParseNumber(info.String()); ok {
			return literal(number.Value()), nil
		}
	}
	return nil, problemf("%s is not a decimal number of at most %d digits", tree.Value, data.MaxDigits)
}

func (c Compiler) interpolation(tree *ast.Interpolation) (*Expr, error) {
	first, last := tree.Quotes()
	quotes, skip, _, err := cueliteral.ParseQuotes(first.Value, last.Value)
	var parts []*Expr
	for i := 0; err == nil && i < len(tree.Elts); i++ {
		var part *Expr
		if fragment, ok := tree.Elts[i].(*ast.BasicLit); ok && i%2 == 0 {
			var text string
			text, err = quotes.Unquote(fragment.Value[skip:])
			part = literal(data.NewText(text))
			skip = len(")") // each later fragment starts with the bracket that closes an expression
		} else {
			part, err = c.node(tree.Elts[i])
		}
		parts = append(parts, part)
	}
	if err != nil {
		return nil, err
	}
	return concat(parts...).reading(parts...), nil
}

// reference compiles a name followed by constant steps, which are gathered from the outside in.
func (c Compiler) reference(tree ast.Expr, steps data.Path) (*Expr, error) {
	switch tree := tree.(type) {
	case *ast.SelectorExpr:
		name, _, err := ast.LabelName(tree.Sel)
		if err != nil {
			return nil, problemf("a name must follow the dot")
		}
		return c.reference(tree.X, append(data.FieldPath(name), steps...))
	case *ast.IndexExpr:
		index, err := c.node(tree.Index)
		if err != nil {
			return nil, err
		}
		if name, ok := tree.X.(*ast.Ident); ok && c.tables[name.Name] != nil {
			return c.lookup(name.Name, index, steps)
		}
		step := data.Step{Name: index.constant.Text(), Index: data.Named}
		item, err := strconv.ParseUint(step.Name, 10, 31)
		if index.constant.Kind() == data.Number && err == nil {
			step = data.Step{Index: int(item)}
		} else if index.constant.Kind() != data.Text {
			return nil, problemf("only a lookup can be indexed by a value of the record").
				WithHint("declare the table under lookups")
		}
		return c.reference(tree.X, append(data.Path{step}, steps...))
	case *ast.Ident:
		return c.name(tree.Name, steps), nil
	default:
		whole, err := c.node(tree)
		if err != nil {
			return nil, err
		}
		return into(whole, steps), nil
	}
}

func (c Compiler) name(name string, steps data.Path) *Expr {
	if name == "value" && c.Value != nil {
		return into(c.Value, steps)
	}
	if name != "row" || len(steps) == 0 || steps[0].Index != data.Named {
		steps = append(data.FieldPath(name), steps...)
	}
	if len(steps) == 1 {
		return c.load(steps[0].Name, steps)
	}
	return c.load(steps.String(), steps)
}
