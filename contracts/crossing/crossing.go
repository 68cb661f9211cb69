// Package crossing works around two faults of CUE's evaluator, which show where disjunctions meet in one value.
// Both need a branch with a reader: a declaration that reads a field of its own struct, as in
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

// Parse parses a file, and keeps its text for Relaxed.
func Parse(name string, content []byte) (*ast.File, error) {
	file, err := parser.ParseFile(name, content, parser.ParseComments)
	if err == nil && file.Pos().File() != nil {
		file.Pos().File().SetContent(content)
	}
	return file, err
}

// Build is context.BuildInstance, safe from the endless recursion. It changes the syntax of the package and its
// imports while it runs, so nothing else may read that meanwhile.
func Build(context *cue.Context, instance *build.Instance) cue.Value {
	found := survey(instance)
	if found.disjunctions >= enoughToRecurse {
		for _, r := range found.readers {
			undo := r.delay()
			defer undo()
		}
	}
	return context.BuildInstance(instance)
}

// Relaxed builds laxer copies of a package, whose files must have come from Parse. What a copy refuses, the
// package must refuse too. The first has no readers, and each other has those of one disjunction alone. So for
// every disjunction there is a copy in which no reader of another can make CUE ignore it.
// A package that is safe from the fault has no copies.
func Relaxed(instance *build.Instance) ([]cue.Value, error) {
	original := survey(instance)
	if original.disjunctions < enoughToLose || len(original.readers) == 0 {
		return nil, nil
	}
	var copies []cue.Value
	for kept := -1; kept < len(original.groups); kept++ {
		if kept >= 0 && len(original.groups[kept]) == len(original.readers) {
			continue // that is the package itself
		}
		parsed, err := parseAgain(instance, build.NewContext(), map[*build.Instance]*build.Instance{})
		if err != nil {
			return nil, err
		}
		found := survey(parsed)
		for _, r := range found.readers {
			isKept := kept >= 0 && slices.Contains(found.groups[kept], r)
			if !isKept && !found.negated[r.within] {
				r.remove()
			}
		}
		copies = append(copies, Build(cuecontext.New(), parsed))
	}
	return copies, nil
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
func (r reader) remove() {
	if field, ok := r.within.Elts[r.index].(*ast.Field); ok {
		if _, _, err := ast.LabelName(field.Label); err == nil {
			field.Value = ast.NewIdent("_")
			return
		}
	}
	// It may have allowed fields in a closed struct, so now any are allowed.
	r.within.Elts[r.index] = &ast.Ellipsis{}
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
