// Package crossing works around two faults of CUE's evaluator, which show where disjunctions meet in one value.
// Both need a reader: a declaration that reads a field of its own struct, as in
//
//	{kind?: string, if kind != _|_ {size!: int}} | {name!: string}
//
// With two disjunctions, CUE may ignore what the later one says of the field that was read, and so accept a
// value that it must refuse. With three, it may call itself without end.
package crossing

import (
	"errors"
	"slices"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
)

// How many disjunctions each fault takes.
const (
	enoughToLose    = 2
	enoughToRecurse = 3
)

// Parse parses a file, and keeps its text for Versions.
func Parse(name string, content []byte) (*ast.File, error) {
	file, err := parser.ParseFile(name, content, parser.ParseComments)
	if err == nil && file.Pos().File() != nil {
		file.Pos().File().SetContent(content)
	}
	return file, err
}

// Build is context.BuildInstance, with the readers delayed. That prevents the endless recursion in all but rare
// cases. It changes the syntax of the package and its imports while it runs, so nothing else may read that meanwhile.
func Build(context *cue.Context, instance *build.Instance) cue.Value {
	return buildWithout(context, instance, survey(instance), func(reader) bool { return false })
}

// BuildContract is Build for a contract. Its data is whole, but its schema may lack readers, so that loading
// always ends. To judge by that schema with the evaluator, use Versions.
func BuildContract(context *cue.Context, instance *build.Instance) cue.Value {
	found := survey(instance)
	if !found.isOpenToFaults() || len(found.readers) == 0 {
		return context.BuildInstance(instance)
	}
	inData := map[ast.Node]bool{}
	for _, file := range instance.Files {
		found.markData(file.Decls, inData)
	}
	return buildWithout(context, instance, found, func(r reader) bool { return !inData[r.within] })
}

func buildWithout(context *cue.Context, instance *build.Instance, found *findings, drop func(reader) bool) cue.Value {
	for _, r := range found.readers {
		if drop(r) && !found.negated[r.within] {
			undo := r.remove()
			defer undo()
		} else if found.disjunctions >= enoughToRecurse {
			undo := r.delay()
			defer undo()
		}
	}
	return context.BuildInstance(instance)
}

// Versions builds a package again, if it is open to the faults; its files must have come from Parse.
//
// The first version is whole. The others are laxer, so what one of them refuses the package must refuse too.
// One has no readers, and each other has those of one disjunction alone. So for every disjunction there is a
// version in which no reader of another can make CUE ignore it.
func Versions(instance *build.Instance) ([]cue.Value, error) {
	original := survey(instance)
	if !original.isOpenToFaults() {
		return nil, nil
	}
	const all, none = -2, -1
	var versions []cue.Value
	for kept := all; kept < len(original.groups); kept++ {
		if kept > none && len(original.groups[kept]) == len(original.readers)+len(original.conditions) {
			continue // it would be the whole again
		}
		parsed, err := parseAgain(instance, build.NewContext(), map[*build.Instance]*build.Instance{})
		if err != nil {
			return nil, err
		}
		found := survey(parsed)
		for _, condition := range found.conditions {
			if kept != all && !found.negated[condition.within] {
				condition.remove() // for good: this syntax is the version's own
			}
		}
		drop := func(r reader) bool { return kept == none || kept > none && !slices.Contains(found.groups[kept], r) }
		versions = append(versions, buildWithout(cuecontext.New(), parsed, found, drop))
	}
	return versions, nil
}

// parseAgain returns a copy of a package and its imports that shares no syntax with them.
func parseAgain(
	instance *build.Instance,
	context *build.Context,
	copies map[*build.Instance]*build.Instance,
) (*build.Instance, error) {
	if copies[instance] != nil {
		return copies[instance], nil
	}
	parsed := context.NewInstance("", nil)
	parsed.ImportPath = instance.ImportPath
	parsed.PkgName = instance.PkgName
	copies[instance] = parsed
	for _, imported := range instance.Imports {
		copied, err := parseAgain(imported, context, copies)
		if err != nil {
			return nil, err
		}
		parsed.Imports = append(parsed.Imports, copied)
	}
	for _, file := range instance.Files {
		source := file.Pos().File()
		if source == nil || source.Content() == nil {
			return nil, errors.New("the text of the schema's CUE was not kept")
		}
		copied, err := Parse(file.Filename, source.Content())
		if err != nil {
			return nil, err
		}
		if err := parsed.AddSyntax(copied); err != nil {
			return nil, err
		}
	}
	return parsed, nil
}

// A reader is a declaration that reads a field of the struct that it is in.
type reader struct {
	within *ast.StructLit
	index  int
}

// remove takes away all that the reader demands.
func (r reader) remove() (undo func()) {
	written := r.within.Elts[r.index]
	// CUE compiles this and never evaluates it, so a misspelt name is still found and an import is still used.
	never := func(declaration ast.Decl) ast.Decl {
		clause := &ast.IfClause{Condition: ast.NewBool(false)}
		return &ast.Comprehension{Clauses: []ast.Clause{clause}, Value: &ast.StructLit{Elts: []ast.Decl{declaration}}}
	}
	if field, ok := written.(*ast.Field); ok {
		value := field.Value
		_, _, err := ast.LabelName(field.Label)
		if _, isAlias := value.(*ast.Alias); err == nil && !isAlias {
			unused := &ast.ListLit{Elts: []ast.Expr{ast.NewIdent("_"), never(&ast.EmbedDecl{Expr: value}).(ast.Expr)}}
			field.Value = &ast.IndexExpr{X: unused, Index: ast.NewLit(token.INT, "0")}
			return func() { field.Value = value }
		}
	}
	// It may have allowed fields in a closed struct, so now any are allowed.
	r.within.Elts[r.index] = never(written)
	r.within.Elts = append(r.within.Elts, &ast.Ellipsis{})
	return func() {
		r.within.Elts = r.within.Elts[:len(r.within.Elts)-1]
		r.within.Elts[r.index] = written
	}
}

// delay moves the reading into a list. That means the same, but CUE reads the field later, when it is safe.
func (r reader) delay() (undo func()) {
	switch declaration := r.within.Elts[r.index].(type) {
	case *ast.Field:
		written := declaration.Value
		if _, isAlias := written.(*ast.Alias); isAlias {
			break
		}
		// x becomes [x][0].
		declaration.Value = &ast.IndexExpr{X: ast.NewList(written), Index: ast.NewLit(token.INT, "0")}
		return func() { declaration.Value = written }
	case *ast.Comprehension:
		written := slices.Clone(declaration.Clauses)
		for i, clause := range written {
			if _, isIf := clause.(*ast.IfClause); isIf {
				// if x becomes for _ in [if x {}].
				once := &ast.Comprehension{Clauses: []ast.Clause{clause}, Value: ast.NewStruct()}
				declaration.Clauses[i] = &ast.ForClause{Value: ast.NewIdent("_"), Source: ast.NewList(once)}
			}
		}
		return func() { copy(declaration.Clauses, written) }
	}
	return func() {}
}
