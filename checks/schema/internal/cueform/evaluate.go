package cueform

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/token"
	"golang.org/x/text/unicode/norm"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/contracts/crossing"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// evaluating lets one evaluation run at a time: the schemas of a run share values, which CUE changes as it reads them.
var evaluating sync.Mutex

func guarded(guard *contracts.Guard, at reports.Position, work func() error) error {
	evaluating.Lock()
	defer evaluating.Unlock()
	return guard.Do(at, work)
}

// Evaluator returns CUE's own judgement by a schema, with nothing filled in. It is the definition of right.
func Evaluator(schema cue.Value, guard *contracts.Guard) form.Evaluator {
	return newCompiler(schema, guard).evaluatorAt(nil)
}

// evaluatorAt returns CUE's judgement by the part of the schema at a path, which is looked up when first needed.
func (c *compiler) evaluatorAt(path []cue.Selector) form.Evaluator {
	context := sync.OnceValue(func() *cue.Context { return cuecontext.New() })
	find := sync.OnceValues(func() ([]cue.Value, error) { return c.versionsAt(path) })
	whole := position(c.schema.Pos())
	return func(v data.Value, blamed reports.Position) ([]form.Verdict, error) {
		var verdicts []form.Verdict
		err := guarded(c.guard, cmp.Or(blamed, whole), func() error {
			versions, err := find()
			if err != nil {
				return err
			}
			verdicts = c.evaluateAll(versions, context().BuildExpr(syntaxOf(v)), v)
			for i := range verdicts {
				verdicts[i].At = cmp.Or(verdicts[i].At, position(versions[0].Pos()))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		return verdicts, nil
	}
}

// versionsAt returns the part of the schema at a path, and then that part of each laxer copy.
func (c *compiler) versionsAt(path []cue.Selector) ([]cue.Value, error) {
	versions, err := c.versions()
	var parts []cue.Value
	for i, version := range versions {
		if part := version.LookupPath(cue.MakePath(path...)); i == 0 || part.Exists() {
			parts = append(parts, part)
		}
	}
	return parts, err
}

func versionsOf(schema cue.Value) ([]cue.Value, error) {
	instance, _ := locate(schema)
	if instance == nil {
		return []cue.Value{schema}, nil
	}
	versions, err := crossing.Versions(instance)
	if versions == nil {
		return []cue.Value{schema}, err
	}
	for i := range versions {
		versions[i] = versions[i].LookupPath(schema.Path())
	}
	return versions, nil
}

// evaluateAll returns the faults that the first version to find any does. A constraint that cannot be decided is
// given only if nothing else is wrong, which may be its cause.
func (c *compiler) evaluateAll(versions []cue.Value, built cue.Value, v data.Value) []form.Verdict {
	for i, version := range versions {
		unified := version.Unify(built)
		verdicts := evaluate(unified, v, nil, c.refusals)
		decided := slices.DeleteFunc(slices.Clone(verdicts), func(v form.Verdict) bool { return v.Undecided })
		if len(decided) > 0 {
			return decided
		}
		// A laxer copy may keep a branch that the schema drops, and be undecided only because of that.
		if isWhole := i == 0; len(verdicts) > 0 && (isWhole || hasNoBranchLeft(unified)) {
			return verdicts
		}
	}
	return nil
}

// hasNoBranchLeft reports whether every branch of a disjunction has failed. CUE calls that incomplete if one of
// the failures is.
func hasNoBranchLeft(unified cue.Value) bool {
	return slices.ContainsFunc(cueerrors.Errors(unified.Validate(cue.Concrete(true))), func(err cueerrors.Error) bool {
		return strings.Contains(err.Error(), "empty disjunction")
	})
}

func syntaxOf(v data.Value) ast.Expr {
	switch v.Kind() {
	case data.Null:
		return ast.NewNull()
	case data.Bool:
		return ast.NewBool(v.Text() == "true")
	case data.Number:
		digits, negative := strings.CutPrefix(v.Text(), "-")
		number := ast.NewLit(token.INT, digits)
		if strings.ContainsAny(digits, ".eE") {
			number.Kind = token.FLOAT
		}
		if negative {
			return &ast.UnaryExpr{Op: token.SUB, X: number}
		}
		return number
	case data.List:
		list := &ast.ListLit{}
		for _, item := range v.Items() {
			list.Elts = append(list.Elts, syntaxOf(item))
		}
		return list
	case data.Object:
		object := &ast.StructLit{}
		for i, name := range v.Names() {
			object.Elts = append(object.Elts, &ast.Field{Label: ast.NewString(name), Value: syntaxOf(v.Items()[i])})
		}
		return object
	}
	return ast.NewString(v.Text())
}

// An evaluation compares data with what unifying it with the schema gave.
type evaluation struct {
	verdicts []form.Verdict
	// valid is set if CUE found no fault, which leaves only those that it overlooks.
	valid bool
	// ambiguous is set once several branches of a disjunction were left, which CUE counts as a fault and we do not.
	ambiguous bool
	refusals  []*ast.CallExpr
}

func evaluate(unified cue.Value, v data.Value, path data.Path, refusals []*ast.CallExpr) []form.Verdict {
	err := unified.Validate(cue.Concrete(true))
	e := evaluation{valid: err == nil, refusals: refusals}
	e.value(unified, v, path)
	if len(e.verdicts) == 0 && !e.ambiguous {
		e.refuse(unified, err, path)
	}
	return e.verdicts
}

func (e *evaluation) value(unified cue.Value, v data.Value, path data.Path) {
	if unified.Kind() != cue.BottomKind || unified.Err() != nil {
		e.single(unified, v, path)
		return
	}
	// With data in it and no error, only a disjunction is not concrete.
	e.ambiguous = true
	_, branches := unified.Eval().Expr()
	if chosen, has := unified.Default(); has { // Expr leaves out a default that another branch seems to cover
		_, defaults := chosen.Eval().Expr()
		if chosen.Kind() != cue.BottomKind {
			defaults = []cue.Value{chosen}
		}
		branches = append(branches, defaults...)
	}
	best := []form.Verdict{
		{Path: path, Flaw: form.Flaw{Expected: form.Unspelt, Message: undecidedMessage, Undecided: true}},
	}
	tried := false
	for _, branch := range branches {
		if branch.Kind() == cue.BottomKind && branch.Err() == nil {
			continue
		}
		if verdicts := evaluate(branch, v, path, e.refusals); !tried || len(verdicts) < len(best) {
			best = verdicts
			tried = true
		}
	}
	e.verdicts = append(e.verdicts, best...)
}

func (e *evaluation) single(unified cue.Value, v data.Value, path data.Path) {
	start := len(e.verdicts)
	switch {
	case v.Kind() == data.Object:
		e.object(unified, v, path)
	case declaresFields(unified):
		_, at := constraintOf(unified)
		e.add(path, form.Flaw{At: at, Expected: form.ObjectKind.String()})
	case v.Kind() == data.List:
		e.list(unified, v, path)
	case !e.valid:
		e.refuse(unified, unified.Validate(cue.Concrete(true)), path)
	}
	if len(e.verdicts) == start {
		e.refuse(unified, unified.Err(), path)
	}
}

func (e *evaluation) list(unified cue.Value, v data.Value, path data.Path) {
	// Looking an item up by its index takes linear time, but is the only way into a list that has a fault.
	parts, err := unified.List()
	for i, item := range v.Items() {
		var part cue.Value
		if err == nil && parts.Next() {
			part = parts.Value()
		} else {
			part = unified.LookupPath(cue.MakePath(cue.Index(i)))
		}
		if part.Exists() {
			e.value(part, item, append(slices.Clip(path), data.Step{Index: i}))
		}
	}
}

func (e *evaluation) object(unified cue.Value, v data.Value, path data.Path) {
	fields, err := unified.Fields(cue.Optional(!e.valid), cue.Hidden(true), cue.Definitions(false))
	if err != nil {
		e.refuse(unified, err, path)
		return
	}
	given := make(map[string]int, v.Len())
	for i, name := range v.Names() {
		given[norm.NFC.String(name)] = i // as CUE spells labels
	}
	var allowed []string
	var unwanted []int
	for fields.Next() {
		selector := fields.Selector()
		field := fields.Value()
		if selector.LabelType() != cue.StringLabel {
			if !selector.IsDefinition() && !selector.IsConstraint() {
				e.refuse(field, cmp.Or(field.Err(), field.Validate()), path)
			}
			continue
		}
		name := selector.Unquoted()
		inner := append(slices.Clip(path), data.Step{Name: name, Index: data.Named})
		switch place, present := given[name]; {
		case present && isUnwanted(field):
			unwanted = append(unwanted, len(e.verdicts))
			e.add(inner, form.Flaw{At: blame(field.Err()), Message: form.UnwantedField})
			continue
		case present:
			inner[len(path)].Name = v.Names()[place]
			e.value(field, v.Items()[place], inner)
		case selector.ConstraintType() != cue.OptionalConstraint:
			expected, at := constraintOf(field)
			e.add(inner, form.Flaw{At: at, Expected: expected, Message: form.MissingField})
		}
		allowed = append(allowed, name)
	}
	for _, at := range unwanted {
		e.verdicts[at].Hint = suggest.Hint(e.verdicts[at].Path[len(path)].Name, allowed)
	}
}

// declaresFields catches a struct of optional fields and a false if, which CUE lets any value pass for.
func declaresFields(unified cue.Value) bool {
	fields, err := unified.Fields(cue.All())
	for err == nil && fields.Next() {
		if fields.Selector().LabelType() == cue.StringLabel {
			return true
		}
	}
	return false
}

func isUnwanted(field cue.Value) bool {
	return slices.ContainsFunc(cueerrors.Errors(field.Err()), func(err cueerrors.Error) bool {
		format, _ := err.Msg()
		return format == "field not allowed" && len(err.Path()) == len(field.Path().Selectors())
	})
}

func (e *evaluation) add(path data.Path, flaw form.Flaw) {
	e.verdicts = append(e.verdicts, form.Verdict{Path: path, Flaw: flaw})
}

// refuse adds a verdict if there is an error. CUE's own words quote the data, so they are not used.
func (e *evaluation) refuse(unified cue.Value, err error, path data.Path) {
	if err == nil {
		return
	}
	for _, call := range e.refusals {
		pointsAtCall := func(each cueerrors.Error) bool {
			return slices.ContainsFunc(cueerrors.Positions(each), startOf(call))
		}
		if slices.ContainsFunc(cueerrors.Errors(err), pointsAtCall) {
			// As it is written: what it interpolates is data, which may have to stay hidden.
			e.add(path, form.Flaw{At: position(call.Pos()), Message: strings.Trim(spell(call.Args[0]), `"`)})
			return
		}
	}
	flaw := form.Flaw{Undecided: unified.Validate() == nil}
	flaw.Expected, flaw.At = constraintOf(unified)
	if flaw.At.Line == 0 {
		flaw.At = blame(err)
	}
	if flaw.Undecided {
		flaw.Message = undecidedMessage
		flaw.Hint = undecidedHint
	}
	e.add(path, flaw)
}

func startOf(node ast.Node) func(token.Pos) bool {
	return func(at token.Pos) bool { return position(at) == position(node.Pos()) }
}

// The words for a constraint that is neither met nor broken.
const (
	undecidedMessage = "the schema cannot be decided for this value"
	undecidedHint    = "supply each field that the constraint refers to, or guard it with: if FIELD != _|_ {...}"
)

// blame returns the first place in a schema that an error names. Data has no place in CUE.
func blame(err error) reports.Position {
	for _, at := range cueerrors.Positions(err) {
		if at.Line() > 0 {
			return position(at)
		}
	}
	return reports.Position{}
}

// constraintOf returns the source of what the schema says about a value, and where that starts.
func constraintOf(unified cue.Value) (text string, at reports.Position) {
	conjuncts := []cue.Value{unified}
	op, parts := unified.Expr()
	if op == cue.AndOp && unified.Source() == nil || op == cue.AndOp && !unified.Source().Pos().IsValid() {
		conjuncts = parts
	}
	var sources []ast.Node
	for _, conjunct := range conjuncts {
		source := conjunct.Source()
		if field, ok := source.(*ast.Field); ok {
			source = field.Value
		}
		if source != nil && source.Pos().Line() > 0 {
			sources = append(sources, source)
		}
	}
	if sources == nil {
		return form.Unspelt, at
	}
	return spell(sources...), position(sources[0].Pos())
}
