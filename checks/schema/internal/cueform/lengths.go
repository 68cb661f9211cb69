package cueform

import (
	"strconv"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
)

// addLengthRules gives a native form to count: len(items) and count: <=len(items), among the conjuncts of a field.
// For these the evaluator would have to be handed every item.
func (f *flat) addLengthRules(name string, x ast.Expr, in context) {
	if both, ok := x.(*ast.BinaryExpr); ok && both.Op == token.AND {
		f.addLengthRules(name, both.X, in)
		f.addLengthRules(name, both.Y, in)
		return
	}
	operand := x
	relation := form.Exactly
	if bound, ok := x.(*ast.UnaryExpr); ok {
		operand = bound.X
		relation, ok = relations[bound.Op]
		if !ok {
			return
		}
	}
	call, ok := operand.(*ast.CallExpr)
	if !ok || in.scope.predeclared(call.Fun) != "len" || len(call.Args) != 1 {
		return
	}
	// Only a field of the same literal: wherever that literal is used, this rule is then added too.
	in.around = in.around[len(in.around)-1:]
	measured := fieldPath(call.Args[0], in)
	if measured == nil {
		return
	}
	f.lengths[x] = true
	rule := lengthRule{field: name, relation: relation, measured: measured, written: spell(x), source: x}
	constraint := &form.Flaw{At: position(x.Pos()), Expected: name + ": " + rule.written}
	f.lengthRules = append(f.lengthRules, &form.Condition{Decide: rule.decide, Constraint: constraint})
}

// kindsBesideLength returns what a field can be that is compared with a length.
func kindsBesideLength(x ast.Expr) form.Kinds {
	if _, isBound := x.(*ast.UnaryExpr); isBound {
		return form.NumberKind
	}
	return form.IntKind
}

// A lengthRule compares a field with the length of the value at a path beside it.
type lengthRule struct {
	field    string
	relation form.Relation
	measured data.Path
	source   ast.Expr
	written  string
}

// decide returns a verdict if the rule is broken. It chooses nothing, so its truth is of no use.
func (r lengthRule) decide(_ *form.Walker, object data.Value) (bool, *form.Verdict) {
	kind, number := form.KindOf(object.Field(r.field))
	if kind&form.NumberKind == 0 {
		return false, nil // the field's own node judges its presence and type
	}
	measured := r.measured.Get(object)
	length := measured.Len()
	switch {
	case measured.IsText():
		length = len(measured.Text()) // CUE counts bytes
	case measured.Kind() != data.List && measured.Kind() != data.Object:
		return false, &form.Verdict{Path: r.measured, Flaw: form.Flaw{
			At:       position(r.source.Pos()),
			Expected: (form.TextKind | form.ListKind | form.ObjectKind).String(),
			Message:  "the schema needs it to decide " + r.written,
			Hint:     undecidedHint,
		}}
	}
	if r.relation.Holds(number.Cmp(data.NewDecimal(int64(length), 0))) {
		return false, nil
	}
	flaw := form.Flaw{At: position(r.source.Pos()), Expected: r.written}
	if !measured.IsText() { // the length of a text may give away a redacted value
		flaw.Expected += ", and that length is " + strconv.Itoa(length)
	}
	return false, &form.Verdict{Path: data.FieldPath(r.field), Flaw: flaw}
}
