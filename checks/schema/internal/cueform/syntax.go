package cueform

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/reports"
)

// A scope is the top level of one CUE package.
type scope struct {
	instance *build.Instance
	fields   map[string][]ast.Expr
	// tops are the nodes that declare those fields.
	tops []ast.Node
	// loose is set if something besides those fields may add to them.
	loose bool
	// experimental is set if a file changes what the syntax means.
	experimental bool
}

func (c *compiler) scopeOf(instance *build.Instance) *scope {
	if c.scopes[instance] == nil {
		s := &scope{instance: instance, fields: map[string][]ast.Expr{}}
		for _, file := range instance.Files {
			s.declare(file, file.Decls)
		}
		c.scopes[instance] = s
	}
	return c.scopes[instance]
}

func (s *scope) declare(top ast.Node, declarations []ast.Decl) {
	s.tops = append(s.tops, top)
	for _, declaration := range declarations {
		switch d := declaration.(type) {
		case *ast.Package, *ast.ImportDecl, *ast.CommentGroup, *ast.LetClause:
		case *ast.Attribute:
			s.experimental = s.experimental || strings.HasPrefix(d.Text, "@experiment")
		case *ast.Field:
			name, regular, ok := labelOf(d.Label)
			if regular && !isRegular(name) {
				continue // "#A" is not #A, and nothing can refer to it
			}
			s.loose = s.loose || !ok || d.Constraint != token.ILLEGAL
			if ok {
				s.fields[name] = append(s.fields[name], d.Value)
			}
		case *ast.EmbedDecl:
			if inner, ok := d.Expr.(*ast.StructLit); ok {
				s.declare(inner, inner.Elts)
			} else {
				s.loose = true
			}
		default:
			s.loose = true
		}
	}
}

func isRegular(identifier string) bool {
	return !strings.HasPrefix(identifier, "#") && !strings.HasPrefix(identifier, "_")
}

// labelOf reads a fixed label. A definition or hidden field is not regular.
func labelOf(label ast.Label) (name string, regular, ok bool) {
	switch label := label.(type) {
	case *ast.Ident:
		return label.Name, isRegular(label.Name), true
	case *ast.BasicLit:
		name, err := literal.Unquote(label.Value)
		return name, true, err == nil
	}
	return "", false, false
}

// isTop reports whether an identifier refers to the top level of the package, or to nothing in it.
func (s *scope) isTop(name *ast.Ident) bool {
	if name.Scope == nil {
		return name.Node == nil ||
			slices.ContainsFunc(s.fields[name.Name], func(x ast.Expr) bool { return x == name.Node })
	}
	return slices.Contains(s.tops, name.Scope)
}

// predeclared returns the name of the built-in type or function that x is, or "".
func (s *scope) predeclared(x ast.Expr) string {
	if name, ok := x.(*ast.Ident); ok && name.Node == nil && name.Scope == nil && s.fields[name.Name] == nil {
		return name.Name
	}
	return ""
}

// imported reads x as pkg.Name.
func imported(x ast.Expr) (importPath, name string) {
	selector, ok := x.(*ast.SelectorExpr)
	if !ok {
		return "", ""
	}
	pkg, isName := selector.X.(*ast.Ident)
	member, isMember := selector.Sel.(*ast.Ident)
	if isName && isMember {
		if spec, ok := pkg.Node.(*ast.ImportSpec); ok {
			return strings.Trim(spec.Path.Value, `"`), member.Name
		}
	}
	return "", ""
}

// A referent is what a name at the top of a package stands for.
type referent struct {
	values     []ast.Expr
	scope      *scope
	definition bool
}

func (s *scope) lookup(name string) (referent, bool) {
	definition := strings.HasPrefix(name, "#") || strings.HasPrefix(name, "_#")
	return referent{values: s.fields[name], scope: s, definition: definition}, s.fields[name] != nil && !s.experimental
}

// resolve follows a reference whose meaning does not depend on the data.
func (c *compiler) resolve(x ast.Expr, s *scope) (referent, bool) {
	if name, ok := x.(*ast.Ident); ok && s.isTop(name) {
		if let, ok := name.Node.(*ast.LetClause); ok {
			return referent{values: []ast.Expr{let.Expr}, scope: s}, true
		}
		return s.lookup(name.Name)
	}
	if importPath, name := imported(x); importPath != "" {
		if instance := s.instance.LookupImport(importPath); instance != nil {
			return c.scopeOf(instance).lookup(name)
		}
	}
	return referent{}, false
}

// standsAlone reports whether an expression refers to no field around it, but for those of the package.
func (s *scope) standsAlone(x ast.Expr) bool {
	alone := true
	inside := map[ast.Node]bool{}
	ast.Walk(x, func(node ast.Node) bool {
		inside[node] = true
		if name, ok := node.(*ast.Ident); ok && !s.isTop(name) && !inside[name.Scope] {
			_, isImport := name.Node.(*ast.ImportSpec)
			alone = alone && isImport
		}
		return alone
	}, nil)
	return alone
}

// locate finds the package that a value is a top-level field of, and that field's name.
// The name is "" for a package itself. CUE has no call for this, so a reference is followed there.
func locate(value cue.Value) (instance *build.Instance, name string) {
	if instance := value.BuildInstance(); instance != nil {
		return instance, ""
	}
	selectors := value.Path().Selectors()
	if len(selectors) != 1 {
		return nil, ""
	}
	name = selectors[0].String()
	reference := ast.NewList(ast.NewIdent(name))
	context := value.Context() //nolint:staticcheck // a Scope works only in the context that made it
	root, _ := context.BuildExpr(reference, cue.Scope(value)).LookupPath(cue.MakePath(cue.Index(0))).ReferencePath()
	if root.LookupPath(value.Path()) != value { // the result of Unify keeps its name, and is no longer that field
		return nil, ""
	}
	return root.BuildInstance(), name
}

func position(at token.Pos) reports.Position {
	return reports.Position{Path: at.Filename(), Line: at.Line(), Column: at.Column()}
}

// spelledBytes bounds the CUE that a message quotes.
const spelledBytes = 160

// strayCommas tidies lines that were joined by commas.
var strayCommas = strings.NewReplacer("{, ", "{", ", }", "}", ",, ", ", ")

// spell returns constraints as CUE on one line.
func spell(nodes ...ast.Node) string {
	var parts []string
	for _, node := range nodes {
		if comprehension, ok := node.(*ast.Comprehension); ok {
			node = &ast.File{Decls: []ast.Decl{comprehension}} // which cannot be written alone
		} else if _, ok := node.(*ast.Ellipsis); ok {
			continue
		}
		source, _ := format.Node(node) // it was parsed, so it can be written
		var lines []string
		for line := range strings.Lines(string(source)) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "//") {
				lines = append(lines, line)
			}
		}
		parts = append(parts, strayCommas.Replace(strings.Join(lines, ", ")))
	}
	return reports.Clip(strings.Join(slices.Compact(parts), " & "), spelledBytes)
}
