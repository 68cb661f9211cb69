package crossing

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/token"
)

// findings are what a package and its imports hold that bears on the faults.
type findings struct {
	// disjunctions counts those that choose between structs.
	disjunctions int
	// groups holds the readers in the branches of each disjunction that has any; readers holds each of them once.
	groups  [][]reader
	readers []reader
	// conditions are the comprehensions that read a field outside any disjunction. They cause the first fault too.
	conditions []reader
	// negated marks the syntax that matchN and its kin are given. A laxer schema there may refuse more.
	negated map[ast.Node]bool

	// values holds the values of all fields by their name, to follow a reference that the parser cannot resolve.
	values map[string][]ast.Expr
}

func survey(instance *build.Instance) *findings {
	f := &findings{negated: map[ast.Node]bool{}, values: map[string][]ast.Expr{}}
	var disjunctions, matchers []ast.Expr
	var structs []*ast.StructLit
	inChain := map[ast.Expr]bool{}
	for _, file := range filesOf(instance, map[*build.Instance]bool{}) {
		ast.Walk(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.Field:
				name, _, _ := ast.LabelName(node.Label)
				f.values[name] = append(f.values[name], node.Value)
			case *ast.StructLit:
				structs = append(structs, node)
			case *ast.BinaryExpr:
				if node.Op == token.OR {
					inChain[node.X] = true
					inChain[node.Y] = true
					if !inChain[node] {
						disjunctions = append(disjunctions, node)
					}
				}
			case *ast.CallExpr:
				switch nameOf(node.Fun) {
				case "or":
					disjunctions = append(disjunctions, node)
				case "matchN", "matchIf", "MatchN":
					matchers = append(matchers, node)
				}
			}
			return true
		}, nil)
	}
	for _, disjunction := range disjunctions {
		f.addDisjunction(disjunction)
	}
	if f.disjunctions < enoughToLose {
		return f
	}
	for _, literal := range structs {
		f.addConditions(literal)
	}
	for _, matcher := range matchers {
		f.mark(matcher, f.negated)
	}
	return f
}

func (f *findings) isOpenToFaults() bool {
	return f.disjunctions >= enoughToLose && len(f.readers)+len(f.conditions) > 0
}

func (f *findings) addConditions(literal *ast.StructLit) {
	for i, declaration := range literal.Elts {
		comprehension, ok := declaration.(*ast.Comprehension)
		if !ok || slices.Contains(f.readers, reader{literal, i}) {
			continue
		}
		if _, isIf := comprehension.Clauses[0].(*ast.IfClause); isIf && readsFrom(declaration, literal) {
			f.conditions = append(f.conditions, reader{literal, i})
		}
	}
}

func filesOf(instance *build.Instance, seen map[*build.Instance]bool) []*ast.File {
	if seen[instance] {
		return nil
	}
	seen[instance] = true
	files := slices.Clone(instance.Files)
	for _, imported := range instance.Imports {
		files = append(files, filesOf(imported, seen)...)
	}
	return files
}

// nameOf returns the last name of a reference, or "".
func nameOf(x ast.Node) string {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.SelectorExpr:
		name, _, _ := ast.LabelName(x.Sel)
		return name
	}
	return ""
}

// referents returns all that a reference may stand for.
func (f *findings) referents(x ast.Node) []ast.Expr {
	if name, ok := x.(*ast.Ident); ok {
		if let, ok := name.Node.(*ast.LetClause); ok {
			return []ast.Expr{let.Expr}
		}
	}
	if name := nameOf(x); name != "" {
		return f.values[name]
	}
	return nil
}

func (f *findings) addDisjunction(disjunction ast.Expr) {
	structs := f.structsOf(disjunction)
	if len(structs) > 0 {
		f.disjunctions++
	}
	var group []reader
	for _, literal := range structs {
		for i, declaration := range literal.Elts {
			if readsFrom(declaration, literal) {
				group = append(group, reader{literal, i})
			}
		}
	}
	if group == nil {
		return
	}
	f.groups = append(f.groups, group)
	for _, r := range group {
		if !slices.Contains(f.readers, r) {
			f.readers = append(f.readers, r)
		}
	}
}

// structsOf returns the struct literals that may make up the value of x, without those of its fields.
func (f *findings) structsOf(x ast.Expr) []*ast.StructLit {
	var structs []*ast.StructLit
	seen := map[ast.Expr]bool{}
	for pending := []ast.Expr{x}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		if literal, ok := next.(*ast.StructLit); ok {
			structs = append(structs, literal)
		}
		pending = append(pending, f.partsOf(next)...)
	}
	return structs
}

// partsOf returns the expressions that x unifies, embeds, chooses between or refers to.
func (f *findings) partsOf(x ast.Expr) []ast.Expr {
	switch x := x.(type) {
	case *ast.ParenExpr:
		return []ast.Expr{x.X}
	case *ast.UnaryExpr:
		return []ast.Expr{x.X}
	case *ast.BinaryExpr:
		return []ast.Expr{x.X, x.Y}
	case *ast.IndexExpr:
		return []ast.Expr{x.X}
	case *ast.CallExpr:
		return x.Args
	case *ast.ListLit: // the argument of and() or or()
		return x.Elts
	case *ast.Comprehension:
		return []ast.Expr{x.Value}
	case *ast.StructLit:
		var embedded []ast.Expr
		for _, declaration := range x.Elts {
			switch declaration := declaration.(type) {
			case *ast.EmbedDecl:
				embedded = append(embedded, declaration.Expr)
			case *ast.Comprehension:
				embedded = append(embedded, declaration)
			}
		}
		return embedded
	}
	return f.referents(x)
}

// readsFrom reports whether a declaration refers to a field of a struct. A let or a definition does nothing until
// it is used, so it is the use that counts.
func readsFrom(declaration ast.Decl, literal *ast.StructLit) bool {
	if _, isLet := declaration.(*ast.LetClause); isLet {
		return false
	}
	reads := false
	ast.Walk(declaration, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && name.Scope == literal && name.Name[0] != '#' {
			reads = true
		}
		return !reads
	}, nil)
	return reads
}

// mark marks x and all that it may refer to.
func (f *findings) mark(x ast.Node, marked map[ast.Node]bool) {
	ast.Walk(x, func(node ast.Node) bool {
		if marked[node] {
			return false
		}
		marked[node] = true
		if field, ok := node.(*ast.Field); ok && nameOf(field.Label) != "" {
			f.mark(field.Value, marked) // its label refers to nothing
			return false
		}
		for _, referent := range f.referents(node) {
			f.mark(referent, marked)
		}
		return true
	}, nil)
}

// markData marks all that the data of a contract may depend on: everything but what only its schema uses.
func (f *findings) markData(declarations []ast.Decl, marked map[ast.Node]bool) {
	for _, declaration := range declarations {
		if field, ok := declaration.(*ast.Field); ok {
			name := nameOf(field.Label)
			if name == "schema" || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "_") {
				continue
			}
		}
		if _, isLet := declaration.(*ast.LetClause); !isLet {
			f.mark(declaration, marked)
		}
	}
}
