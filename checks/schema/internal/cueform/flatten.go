package cueform

import (
	"math/bits"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/reports"
)

// The bounds on one node. Past them, the evaluator takes over.
const (
	maxExpressions  = 5000 // which also ends a cycle of references
	maxCombinations = 4096 // of the branches of its disjunctions
	maxConditions   = 16
)

// A flat is the unification of terms, with references followed and embeddings laid out.
type flat struct {
	*compiler
	at      reports.Position
	kinds   form.Kinds
	tests   []*form.Test
	structs []*structure
	lists   []term
	// lengthRules compare one field with the length of another.
	lengthRules []*form.Condition
	// unknown is the syntax that only the evaluator can judge. loose is set if it may allow or add fields.
	unknown []ast.Node
	loose   bool
	// notNull is set by !=null, and negates by a call that a value can meet by not matching.
	notNull, negates bool

	// embedded is set if a term is; embedders counts the structs of each literal that embeds others.
	embedded  bool
	embedders []int

	// decisions are the outcomes of the disjunctions and conditions still to come.
	decisions []int
	// The first one with no outcome is either of these.
	branches  int
	condition *condition
	// survey takes every outcome at once, to find names.
	survey bool

	groups, patternFields                 int
	expressions, combinations, conditions int
}

// A context is where an expression stands within one value.
type context struct {
	scope *scope
	closedness
	// around lists the struct literals that make up this value, and whose fields a condition may read.
	around []*ast.StructLit
	// when is the innermost condition that the expression stands under.
	when ast.Expr
}

func (c *compiler) flatten(terms []term, decisions []int) *flat {
	f := &flat{compiler: c, kinds: form.AnyKind, decisions: decisions, combinations: 1}
	f.addTerms(terms)
	for i, s := range f.structs {
		// CUE counts a literal that is embedded and met again only once, at either place.
		f.loose = f.loose ||
			f.embedders != nil &&
				slices.ContainsFunc(f.structs[:i], func(other *structure) bool { return other.literal == s.literal })
	}
	return f
}

func (f *flat) addTerms(terms []term) {
	for _, t := range terms {
		f.groups = max(f.groups, bits.Len64(t.groups))
		f.embedded = f.embedded || t.embedded
	}
	for _, t := range terms {
		if t.expr == nil {
			f.loose = true
			continue
		}
		if f.at.Line == 0 {
			f.at = position(t.expr.Pos())
		}
		f.add(t.expr, context{scope: t.scope, closedness: t.closedness})
	}
}

func (f *flat) forked() bool { return f.branches > 0 || f.condition != nil }

// decide returns the next outcome, if it is given.
func (f *flat) decide() (outcome int, given bool) {
	if len(f.decisions) == 0 {
		return 0, false
	}
	outcome = f.decisions[0]
	f.decisions = f.decisions[1:]
	return outcome, true
}

func (f *flat) giveUp(node ast.Node) {
	f.loose = true
	if !slices.Contains(f.unknown, node) {
		f.unknown = append(f.unknown, node)
	}
}

func (f *flat) add(x ast.Expr, in context) {
	if f.forked() {
		return
	}
	f.expressions++
	if f.expressions > maxExpressions {
		f.giveUp(x)
		return
	}
	if f.lengths[x] {
		f.kinds &= kindsBesideLength(x)
		return
	}
	if target, ok := f.resolve(x, in.scope); ok {
		f.reference(target, in)
		return
	}
	var known bool
	switch x := x.(type) {
	case *ast.ParenExpr:
		f.add(x.X, in)
		return
	case *ast.StructLit:
		f.structure(x, in)
		return
	case *ast.ListLit:
		known = !slices.ContainsFunc(x.Elts, func(item ast.Expr) bool {
			_, isComprehension := item.(*ast.Comprehension)
			return isComprehension
		})
		f.kinds &= form.ListKind
		if known {
			f.lists = append(f.lists, term{expr: x, scope: in.scope, closedness: in.inherited()})
		}
	case *ast.BinaryExpr:
		if x.Op == token.AND {
			f.add(x.X, in)
			f.add(x.Y, in)
			return
		}
		known = x.Op == token.OR && f.disjunction(x, operands(x, nil), in)
	case *ast.CallExpr:
		known = f.call(x, in)
	default:
		known = f.scalar(x, in.scope)
	}
	if !known {
		f.giveUp(x)
	}
}

func (f *flat) reference(target referent, in context) {
	f.loose = f.loose || target.scope.loose
	in.scope = target.scope
	in.around = nil
	if target.definition {
		in.groups |= f.newGroup()
	}
	for _, value := range target.values {
		f.add(value, in)
	}
}

// operands lists the branches of a disjunction. A default is a branch like any other, since nothing is filled in.
func operands(x ast.Expr, list []ast.Expr) []ast.Expr {
	switch x := x.(type) {
	case *ast.BinaryExpr:
		if x.Op == token.OR {
			return operands(x.Y, operands(x.X, list))
		}
	case *ast.UnaryExpr:
		if x.Op == token.MUL {
			return append(list, x.X)
		}
	}
	return append(list, x)
}

func (f *flat) disjunction(whole ast.Expr, branches []ast.Expr, in context) bool {
	if f.enumeration(whole, branches, in.scope) {
		return true
	}
	if f.survey {
		for _, branch := range branches {
			f.add(branch, in)
		}
		return true
	}
	texts, others := f.manyTexts(branches, in.scope)
	choices := len(others) + min(len(texts), 1)
	if f.combinations*choices > maxCombinations {
		return false
	}
	f.combinations *= choices
	switch outcome, given := f.decide(); {
	case !given:
		f.branches = choices
	case texts == nil:
		f.add(others[outcome], in)
	case outcome == 0:
		f.enumeration(whole, texts, in.scope)
	default:
		f.add(others[outcome-1], in)
	}
	return true
}

// fewTexts is how many literal texts are tried one by one, as branches.
const fewTexts = 4

// manyTexts takes the literal texts out of branches if there are many, so that they can be searched as one.
func (f *flat) manyTexts(branches []ast.Expr, s *scope) (texts, others []ast.Expr) {
	for _, branch := range branches {
		if f.literal(branch, s).IsText() {
			texts = append(texts, branch)
		} else {
			others = append(others, branch)
		}
	}
	if len(texts) <= fewTexts {
		return nil, branches
	}
	return texts, others
}

func (f *flat) call(x *ast.CallExpr, in context) bool {
	switch name := in.scope.predeclared(x.Fun); {
	case name == "matchN" || name == "matchIf":
		f.negates = true
		return false
	case name == "close" && len(x.Args) == 1:
		// Around anything but a literal, close sees a value that is already evaluated.
		literal, ok := x.Args[0].(*ast.StructLit)
		if !ok || slices.ContainsFunc(literal.Elts, isNoField) {
			return false
		}
		group := f.newGroup()
		in.embedded = in.embedded || in.groups != 0 // it keeps a definition around it from closing its fields
		in.groups = in.groups | group
		in.shallow = in.shallow | group
		f.add(literal, in)
		return true
	case name == "or" && len(x.Args) == 1:
		argument, s := f.constant(x.Args[0], in.scope)
		list, ok := argument.(*ast.ListLit)
		return ok && len(list.Elts) > 0 && f.enumeration(x, list.Elts, s)
	}
	return f.builtin(x, x.Fun, x.Args, in.scope)
}

func isNoField(declaration ast.Decl) bool {
	_, isField := declaration.(*ast.Field)
	return !isField
}
