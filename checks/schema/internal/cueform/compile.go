// Package cueform compiles CUE to native predicates, from an allow-list of
// syntax. What is not on the list is left to CUE's evaluator, which judges the
// smallest part of the data that it can.
package cueform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"

	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/checks/schema/internal/pattern"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// deepestSite bounds the paths that are evaluated apart. Deeper nodes are shared, so recursion ends.
const deepestSite = 8

type compiler struct {
	schema cue.Value
	guard  *contracts.Guard

	mutex    sync.Mutex // held while a node is built
	scopes   map[*build.Instance]*scope
	nodes    map[string]form.Lazy
	patterns map[string]*pattern.Pattern
	// refusals are the calls of error, which word a fault themselves.
	refusals []*ast.CallExpr
	// versions returns the schema for the evaluator, and then the laxer copies that make up for a fault in that.
	versions func() ([]cue.Value, error)
	// lengths are the comparisons with the length of a field, which the struct around them makes natively.
	lengths map[ast.Expr]bool
}

// A term is one expression that a value is unified with.
type term struct {
	expr  ast.Expr // nil for something unknown, which may allow any field
	scope *scope
	closedness
}

// A site is the path to a node within the schema. It is nil where no path leads there.
type site *[]cue.Selector

func below(s site, selector cue.Selector) site {
	if s == nil || len(*s) == deepestSite {
		return nil
	}
	return new(append(slices.Clip(*s), selector))
}

func newCompiler(schema cue.Value, guard *contracts.Guard) *compiler {
	return &compiler{
		schema:   schema,
		guard:    guard,
		scopes:   map[*build.Instance]*scope{},
		nodes:    map[string]form.Lazy{},
		patterns: map[string]*pattern.Pattern{},
		versions: sync.OnceValues(func() ([]cue.Value, error) { return versionsOf(schema) }),
		lengths:  map[ast.Expr]bool{},
	}
}

// Compile returns the form of a schema, and the names of its top-level fields.
func Compile(schema cue.Value, guard *contracts.Guard) (*form.Node, []string, error) {
	c := newCompiler(schema, guard)
	var root *form.Node
	var names []string
	at := position(schema.Pos())
	err := guarded(guard, at, func() error {
		if !schema.Exists() {
			return reports.Problemf(at, "there is no schema")
		} else if err := schema.Validate(); err != nil {
			return contracts.Problems(err, at.Path)
		}
		instance, name := locate(schema)
		if err := c.inspectCalls(instance, map[*build.Instance]bool{}); err != nil {
			return err
		}
		terms := c.rootTerms(instance, name)
		root = c.build(terms, nil, new([]cue.Selector))
		var complete bool
		names, complete = c.names(terms)
		if !complete {
			names = evaluatedNames(schema, names)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if root.At.Line == 0 {
		root.At = at
	}
	root.Evaluator = c.evaluatorAt(nil)
	return root, names, nil
}

func (c *compiler) rootTerms(instance *build.Instance, name string) []term {
	if instance == nil {
		return []term{{}}
	}
	s := c.scopeOf(instance)
	if name != "" {
		root := ast.NewIdent(name)
		ast.SetPos(root, c.schema.Pos())
		return []term{{expr: root, scope: s}}
	}
	if files := instance.Files; len(files) == 1 && len(files[0].Decls) == 1 {
		if only, ok := files[0].Decls[0].(*ast.EmbedDecl); ok {
			// Its fields are the data's, not the package's.
			return []term{{expr: only.Expr, scope: &scope{instance: instance}}}
		}
	}
	return []term{{}}
}

func evaluatedNames(schema cue.Value, names []string) []string {
	fields, err := schema.Fields(cue.Optional(true))
	for err == nil && fields.Next() {
		label := fields.Selector()
		if label.LabelType() == cue.StringLabel && !slices.Contains(names, label.Unquoted()) {
			names = append(names, label.Unquoted())
		}
	}
	return names
}

// lazy returns the node for the unification of terms.
func (c *compiler) lazy(terms []term, at site) form.Lazy {
	terms = renumber(terms)
	if at != nil && !slices.ContainsFunc(terms, func(t term) bool { return t.embedded }) {
		return c.deferred(terms, nil, at)
	}
	var key strings.Builder
	for _, t := range terms {
		fmt.Fprintf(&key, "%p %v;", t.expr, t.closedness)
	}
	if c.nodes[key.String()] == nil {
		c.nodes[key.String()] = c.deferred(terms, nil, nil)
	}
	return c.nodes[key.String()]
}

func (c *compiler) deferred(terms []term, decisions []int, at site) form.Lazy {
	return sync.OnceValue(func() *form.Node {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		return c.build(terms, decisions, at)
	})
}

// build compiles terms, with the outcome of their first disjunctions and conditions given.
// At the first that is not given, the node forks.
func (c *compiler) build(terms []term, decisions []int, at site) *form.Node {
	f := c.flatten(terms, decisions)
	n := &form.Node{At: f.at, Kinds: form.AnyKind}
	outcome := func(choice int) form.Lazy { return c.deferred(terms, append(slices.Clip(decisions), choice), nil) }
	switch {
	case f.branches > 0:
		for choice := range f.branches {
			n.Any = append(n.Any, outcome(choice))
		}
	case f.condition != nil:
		n.Kinds = form.ObjectKind
		n.When = []*form.Condition{{Decide: f.condition.decide, Else: outcome(0), Then: outcome(1)}}
	default:
		n.Kinds = f.kinds
		n.Tests = f.tests
		n.NotNull = f.notNull
		n.FirstReading = f.negates
		if f.loose || f.unknown != nil {
			n.Unsure = cmp.Or(spell(f.unknown...), "the schema")
		}
		if f.unknown != nil {
			n.UnsureAt = position(f.unknown[0].Pos())
		}
		n.When = f.lengthRules
		inner := at
		if n.Unsure != "" {
			inner = nil // the evaluator will see the whole of it
		}
		if f.structs != nil {
			n.Object = c.object(f, inner)
		}
		if f.lists != nil {
			n.List = c.list(f, n, inner)
		}
	}
	mayBeUnsure := n.Unsure != "" || n.Any != nil || n.When != nil || n.Object != nil || n.List != nil
	if at != nil && len(*at) > 0 && mayBeUnsure &&
		!slices.ContainsFunc(terms, func(t term) bool { return t.expr == nil || !t.scope.standsAlone(t.expr) }) {
		n.Evaluator = c.evaluatorAt(*at)
	}
	return n
}

// names lists the fields that terms declare in any branch. They are not complete if a part is unknown.
func (c *compiler) names(terms []term) (names []string, complete bool) {
	f := &flat{compiler: c, kinds: form.AnyKind, survey: true}
	f.addTerms(terms)
	for _, s := range f.structs {
		for _, field := range s.fields {
			if !slices.Contains(names, field.name) {
				names = append(names, field.name)
			}
		}
	}
	return names, !f.loose
}
