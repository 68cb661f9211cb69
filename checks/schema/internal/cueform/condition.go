package cueform

import (
	"cmp"
	"slices"
	"sync"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
)

// A condition is the expression of an if clause over the fields of an object.
type condition struct {
	// decide returns a verdict if a field that it reads is absent or of another type. CUE does not short-circuit.
	decide func(*form.Walker, data.Value) (bool, *form.Verdict)
}

func (f *flat) comprehension(x *ast.Comprehension, in context) {
	body, ok := x.Value.(*ast.StructLit)
	var conditions []*condition
	for _, clause := range x.Clauses {
		if test, isIf := clause.(*ast.IfClause); isIf {
			in.when = test.Condition
			conditions = append(conditions, f.conditionOf(test.Condition, in))
		} else {
			ok = false
		}
	}
	f.conditions += len(conditions)
	if !ok || x.Fallback != nil || slices.Contains(conditions, nil) || f.conditions > maxConditions {
		f.giveUp(x)
		if !f.survey || !ok {
			return
		}
	}
	for _, next := range conditions {
		if f.survey {
			break
		} else if f.forked() {
			return
		}
		outcome, given := f.decide()
		if !given {
			f.condition = next
		}
		if outcome == 0 {
			return
		}
	}
	in.embedded = true
	f.add(body, in)
}

// conditionOf returns nil for an expression that is not on the allow-list.
func (f *flat) conditionOf(x ast.Expr, in context) *condition {
	switch x := x.(type) {
	case *ast.ParenExpr:
		return f.conditionOf(x.X, in)
	case *ast.UnaryExpr:
		if inner := f.conditionOf(x.X, in); inner != nil && x.Op == token.NOT {
			return &condition{func(w *form.Walker, v data.Value) (bool, *form.Verdict) {
				truth, undecided := inner.decide(w, v)
				return !truth && undecided == nil, undecided
			}}
		}
		return nil
	case *ast.BinaryExpr:
		if x.Op != token.LAND && x.Op != token.LOR {
			return f.comparison(x, in)
		}
		left, right := f.conditionOf(x.X, in), f.conditionOf(x.Y, in)
		if left == nil || right == nil {
			return nil
		}
		return &condition{func(w *form.Walker, v data.Value) (bool, *form.Verdict) {
			a, undecided := left.decide(w, v)
			b, alsoUndecided := right.decide(w, v)
			undecided = cmp.Or(undecided, alsoUndecided)
			if undecided != nil {
				return false, undecided
			}
			return a && b || x.Op == token.LOR && (a || b), nil
		}}
	}
	isTrue := form.OneOf(position(x.Pos()), []data.Value{data.NewBool(true)})
	return testOf(x, fieldPath(x, in), form.BoolKind, isTrue, true)
}

func (f *flat) comparison(x *ast.BinaryExpr, in context) *condition {
	path := fieldPath(x.X, in)
	equality := x.Op == token.EQL || x.Op == token.NEQ
	if _, isBottom := x.Y.(*ast.BottomLit); isBottom && equality && path != nil {
		return &condition{func(_ *form.Walker, v data.Value) (bool, *form.Verdict) {
			return (path.Get(v).Kind() == data.Absent) == (x.Op == token.EQL), nil
		}}
	}
	if equality {
		return testOf(x, path, form.AnyKind, f.bound(x, token.NEQ, x.Y, in.scope), x.Op == token.NEQ)
	} else if test := f.bound(x, x.Op, x.Y, in.scope); test != nil {
		return testOf(x, path, test.Kinds, test, true)
	}
	return nil
}

// testOf returns the condition that a test of the field at path, which must be of some kinds, gives want.
func testOf(x ast.Expr, path data.Path, kinds form.Kinds, test *form.Test, want bool) *condition {
	if path == nil || test == nil {
		return nil
	}
	undecided := sync.OnceValue(func() *form.Verdict {
		return &form.Verdict{Path: path, Flaw: form.Flaw{
			At:       position(x.Pos()),
			Expected: kinds.String(),
			Message:  "the schema needs it to decide " + spell(x),
			Hint:     undecidedHint,
		}}
	})
	return &condition{func(w *form.Walker, v data.Value) (bool, *form.Verdict) {
		field := path.Get(v)
		if kind, _ := form.KindOf(field); kind&test.Kinds == 0 && kinds == form.AnyKind {
			field = w.FieldAs(v, path, test.Kinds)
		}
		kind, number := form.KindOf(field)
		if kind&kinds == 0 {
			return false, undecided()
		}
		return (kind&test.Kinds == 0 || test.Holds(w, field, number)) == want, nil
	}}
}

// fieldPath reads x as a path from a regular field of the value itself, or returns nil.
func fieldPath(x ast.Expr, in context) data.Path {
	switch x := x.(type) {
	case *ast.Ident:
		for _, literal := range in.around {
			if x.Scope == literal && isRegular(x.Name) &&
				slices.ContainsFunc(literal.Elts, func(d ast.Decl) bool { return declares(d, x.Name) }) {
				return data.FieldPath(x.Name)
			}
		}
	case *ast.SelectorExpr:
		name, regular, _ := labelOf(x.Sel)
		if path := fieldPath(x.X, in); path != nil && regular {
			return append(path, data.FieldPath(name)...)
		}
	}
	return nil
}

func declares(declaration ast.Decl, name string) bool {
	field, ok := declaration.(*ast.Field)
	if !ok {
		return false
	}
	label, ok := field.Label.(*ast.Ident)
	return ok && label.Name == name
}
