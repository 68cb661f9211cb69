package cueform

import (
	"slices"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
)

// maxPatterns bounds the pattern fields of one value, as there is a node for each set of them that a name can match.
const maxPatterns = 8

// A structure is a struct literal, without what it embeds.
type structure struct {
	context
	literal  *ast.StructLit
	fields   []declared
	patterns []patternField
	open     bool
	// onlyEmbeds is set if it embeds others, and is not itself below an embedding.
	onlyEmbeds bool
}

type declared struct {
	name string
	*ast.Field
}

type patternField struct {
	matches func(name string) bool
	// anyName is set for [string], the only pattern that a path can select.
	anyName bool
	value   ast.Expr
}

func (f *flat) structure(literal *ast.StructLit, in context) {
	in.around = append(slices.Clip(in.around), literal)
	s := &structure{context: in, literal: literal}
	var embedded []ast.Decl
	isStruct := false
	for _, declaration := range literal.Elts {
		switch d := declaration.(type) {
		case *ast.CommentGroup, *ast.Attribute:
		case *ast.Ellipsis:
			s.open = true
			if d.Type != nil {
				f.giveUp(d)
			}
		case *ast.Field:
			isStruct = f.field(s, d) || isStruct
		case *ast.EmbedDecl, *ast.Comprehension:
			embedded = append(embedded, d)
		case *ast.LetClause:
			f.unknown = append(f.unknown, d)
		default:
			f.giveUp(d)
		}
	}
	first := len(f.structs)
	firstList := len(f.lists)
	if isStruct || embedded == nil {
		f.kinds &= form.ObjectKind
	}
	f.structs = append(f.structs, s)
	f.embed(embedded, in, first)
	if !slices.ContainsFunc(embedded, isEmbedding) {
		return
	}
	f.embedders = append(f.embedders, len(f.structs)-first)
	for _, s := range f.structs[first:] {
		s.embedded = true
		s.onlyEmbeds = s.literal == literal && !in.embedded
	}
	if len(f.lists) > firstList {
		f.giveUp(literal)
	}
}

// field reports whether the declaration is one that only a struct can have.
func (f *flat) field(s *structure, d *ast.Field) bool {
	name, regular, fixed := labelOf(d.Label)
	if fixed && regular {
		s.fields = append(s.fields, declared{name, d})
		f.addLengthRules(name, d.Value, s.context)
		return true
	} else if fixed {
		f.unknown = append(f.unknown, d)
		return false
	}
	if label, ok := d.Label.(*ast.ListLit); ok && len(label.Elts) == 1 {
		if matches := f.namePattern(label.Elts[0], s.scope); matches != nil {
			anyName := s.scope.predeclared(label.Elts[0]) == "string"
			s.patterns = append(s.patterns, patternField{matches: matches, anyName: anyName, value: d.Value})
			return true
		}
	}
	f.giveUp(d)
	return false
}

// embed adds the embeddings of one literal. Each may add to the groups that the others start, and so may the literal.
func (f *flat) embed(embedded []ast.Decl, in context, first int) {
	type span struct {
		from, to int
		groups   uint64
	}
	var spans []span
	var all uint64
	for _, declaration := range embedded {
		from := len(f.structs)
		groups := f.groups
		if comprehension, ok := declaration.(*ast.Comprehension); ok {
			f.comprehension(comprehension, in)
		} else {
			f.add(declaration.(*ast.EmbedDecl).Expr, in)
		}
		started := firstGroups(f.groups) &^ firstGroups(groups)
		spans = append(spans, span{from: from, to: len(f.structs), groups: started})
		all = all | started
	}
	var shallow uint64
	for _, s := range f.structs[first:] {
		shallow |= s.shallow & all
	}
	for i, s := range f.structs[first:] {
		joins := all
		for _, own := range spans {
			if own.from <= first+i && first+i < own.to {
				joins &^= own.groups
			}
		}
		s.groups = s.groups | joins
		s.shallow = s.shallow | shallow
	}
}

// namePattern returns the test that the label of a pattern field makes of a name, or nil.
func (f *flat) namePattern(label ast.Expr, s *scope) func(string) bool {
	if alias, ok := label.(*ast.Alias); ok {
		label = alias.Expr
	}
	f.patternFields++
	if f.patternFields > maxPatterns {
		return nil
	}
	names := &flat{compiler: f.compiler, kinds: form.AnyKind, combinations: 1, patternFields: maxPatterns}
	names.add(label, context{scope: s})
	if names.forked() || names.loose || names.unknown != nil || names.kinds&form.TextKind == 0 {
		return nil
	}
	return func(name string) bool {
		return !slices.ContainsFunc(names.tests, func(test *form.Test) bool {
			return test.Kinds&form.TextKind != 0 && !test.Holds(nil, data.NewText(name), data.Decimal{})
		})
	}
}

func (c *compiler) object(f *flat, at site) *form.Object {
	var patterns []patternField
	var fields []*form.Field
	places := map[string]*form.Field{}
	for _, s := range f.structs {
		patterns = append(patterns, s.patterns...)
		for _, d := range s.fields {
			field := places[d.name]
			if field == nil {
				field = &form.Field{Name: d.name}
				field.Node = c.locked(func() form.Lazy {
					return c.member(f, d.name, true, below(at, cue.Str(d.name).Optional()))
				})
				fields = append(fields, field)
				places[d.name] = field
			}
			if field.Missing == nil && d.Constraint != token.OPTION {
				field.Missing = missing(d, s.when)
			}
		}
	}
	closed := slices.ContainsFunc(f.structs, func(s *structure) bool { return s.groups != 0 })
	if patterns == nil && (!closed || f.loose) {
		return form.NewObject(fields, nil)
	}
	otherAt := below(at, cue.AnyString)
	if slices.ContainsFunc(patterns, func(p patternField) bool { return !p.anyName }) {
		otherAt = nil
	}
	others := make([]struct {
		once sync.Once
		node *form.Node
	}, 1<<len(patterns))
	object := form.NewObject(fields, func(name string) *form.Node {
		set := 0
		for i, p := range patterns {
			if p.matches(name) {
				set |= 1 << i
			}
		}
		others[set].once.Do(func() {
			others[set].node = c.locked(func() form.Lazy { return c.member(f, name, false, otherAt) })()
		})
		return others[set].node
	})
	object.OthersFree = !slices.ContainsFunc(f.structs, func(s *structure) bool {
		return s.groups != 0 && !s.open ||
			slices.ContainsFunc(s.patterns, func(p patternField) bool { return s.scope.predeclared(p.value) != "_" })
	})
	return object
}

// locked puts off gathering the terms of a node, which needs the compiler.
func (c *compiler) locked(gather func() form.Lazy) form.Lazy {
	return sync.OnceValue(func() *form.Node {
		c.mutex.Lock()
		lazy := gather()
		c.mutex.Unlock()
		return lazy()
	})
}

func missing(d declared, when ast.Expr) *form.Flaw {
	flaw := &form.Flaw{At: position(d.Pos()), Message: form.MissingField}
	if when != nil {
		flaw.Message = "the field is missing, and required when " + spell(when)
	}
	if d.Constraint != token.NOT {
		flaw.Hint = "add it: a schema fills in nothing, and only a field marked with ? may be left out"
	}
	return flaw
}

// member returns the node for a name of an object.
func (c *compiler) member(f *flat, name string, isDeclared bool, at site) form.Lazy {
	var terms []term
	var allowing uint64
	var owner *structure // of the last term
	for _, s := range f.structs {
		before := len(terms)
		for _, d := range s.fields {
			if isDeclared && d.name == name {
				terms = append(terms, term{expr: d.Value, scope: s.scope, closedness: s.inherited()})
			}
		}
		for _, p := range s.patterns {
			if p.matches(name) {
				terms = append(terms, term{expr: p.value, scope: s.scope, closedness: s.inherited()})
			}
		}
		if len(terms) > before {
			owner = s
		}
		if s.open || len(terms) > before {
			allowing |= s.groups
		}
	}
	if len(terms) == 1 && owner.onlyEmbeds && !f.embedded {
		terms[0].embedded = false // what its struct embeds says nothing of this field, so cannot open it
	}
	if f.loose {
		return c.lazy(append(terms, term{}), nil)
	}
	for _, s := range f.structs {
		if s.groups&^allowing == 0 {
			continue
		} else if f.embedded || slices.ContainsFunc(f.embedders, func(size int) bool { return size < len(f.structs) }) {
			return c.lazy(append(terms, term{}), nil)
		}
		return form.Built(&form.Node{At: position(s.literal.Pos())})
	}
	if terms == nil {
		return form.Built(nil)
	}
	return c.lazy(terms, at)
}

// list adds the limits on a list's length to n, and returns the constraints on its items.
func (c *compiler) list(f *flat, n *form.Node, at site) *form.List {
	longest := 0
	for _, t := range f.lists {
		items, rest := split(t.expr.(*ast.ListLit))
		if rest == nil {
			n.Tests = append(n.Tests, form.Size(position(t.expr.Pos()), form.ListKind, form.Exactly, len(items)))
		} else if len(items) > 0 {
			n.Tests = append(n.Tests, form.Size(position(t.expr.Pos()), form.ListKind, form.AtLeast, len(items)))
		}
		longest = max(longest, len(items))
	}
	item := func(index int, selector cue.Selector) form.Lazy {
		var terms []term
		for _, t := range f.lists {
			if items, rest := split(t.expr.(*ast.ListLit)); index < len(items) {
				terms = append(terms, term{expr: items[index], scope: t.scope, closedness: t.closedness})
			} else if rest != nil && rest.Type != nil {
				terms = append(terms, term{expr: rest.Type, scope: t.scope, closedness: t.closedness})
			}
		}
		if terms == nil {
			return nil
		} else if f.loose {
			terms = append(terms, term{})
		}
		return c.lazy(terms, below(at, selector))
	}
	list := &form.List{Rest: item(longest, cue.AnyIndex)}
	for index := range longest {
		list.First = append(list.First, item(index, cue.Index(index)))
	}
	return list
}

func split(list *ast.ListLit) (items []ast.Expr, rest *ast.Ellipsis) {
	if last := len(list.Elts) - 1; last >= 0 {
		if rest, ok := list.Elts[last].(*ast.Ellipsis); ok {
			return list.Elts[:last], rest
		}
	}
	return list.Elts, nil
}

func isEmbedding(declaration ast.Decl) bool {
	_, ok := declaration.(*ast.EmbedDecl)
	return ok
}
