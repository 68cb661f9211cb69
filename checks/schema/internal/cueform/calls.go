package cueform

import (
	"errors"
	"fmt"
	"slices"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/token"

	"github.com/validator/validator/reports"
)

// matchers unify a value with their arguments out of our sight, and so would fill in what it lacks.
var matchers = []string{
	"matchN", "matchIf", "list.MatchN", "encoding/json.Validate", "encoding/yaml.Validate",
	"encoding/yaml.ValidatePartial",
}

func (s *scope) callee(call *ast.CallExpr) string {
	if pkg, member := imported(call.Fun); pkg != "" {
		return pkg + "." + member
	}
	return s.predeclared(call.Fun)
}

// inspectCalls refuses each matcher that could fill in a field, in a package and its imports, and gathers the
// calls of error.
func (c *compiler) inspectCalls(instance *build.Instance, seen map[*build.Instance]bool) error {
	if instance == nil || seen[instance] {
		return nil
	}
	seen[instance] = true
	s := c.scopeOf(instance)
	var problems []error
	for _, file := range instance.Files {
		ast.Walk(file, nil, func(node ast.Node) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				return
			}
			if name := s.callee(call); name == "error" && len(call.Args) == 1 {
				c.refusals = append(c.refusals, call)
			} else if slices.Contains(matchers, name) {
				problems = append(problems, c.checkMatcher(call, s))
			}
		})
	}
	for _, imported := range instance.Imports {
		problems = append(problems, c.inspectCalls(imported, seen))
	}
	return errors.Join(problems...)
}

func (c *compiler) checkMatcher(call *ast.CallExpr, s *scope) error {
	schemas := call.Args
	if name := s.callee(call); name != "matchIf" && len(schemas) > 0 {
		schemas = schemas[len(schemas)-1:]
	}
	for _, schema := range schemas {
		if field := c.unmarkedField(schema, s, map[ast.Node]bool{}); field != nil {
			label := spell(field.Label)
			hint := fmt.Sprintf("write %s!: to require the field, or %[1]s?: to let it be absent", label)
			const message = "%s would fill in %s where the data lacks it"
			return reports.Problemf(position(field.Pos()), message, spell(call.Fun), label).WithHint(hint)
		}
	}
	return nil
}

// unmarkedField returns a regular field with neither ! nor ? that x declares or refers to, or nil.
func (c *compiler) unmarkedField(x ast.Node, s *scope, seen map[ast.Node]bool) (found *ast.Field) {
	follow := func(target ast.Node, in *scope) {
		if found == nil && !seen[target] {
			seen[target] = true
			found = c.unmarkedField(target, in, seen)
		}
	}
	ast.Walk(x, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			_, isPattern := node.Label.(*ast.ListLit)
			if _, regular, fixed := labelOf(node.Label); fixed && !regular {
				return false // it counts where it is referred to
			} else if found == nil && !isPattern && node.Constraint == token.ILLEGAL {
				found = node
			}
			follow(node.Value, s)
			return false
		case *ast.UnaryExpr:
			return node.Op == token.MUL // a bound is on a scalar
		case *ast.IfClause, *ast.Interpolation, *ast.ImportSpec:
			return false
		case ast.Expr:
			if target, ok := c.resolve(node, s); ok {
				for _, value := range target.values {
					follow(value, target.scope)
				}
				return false
			} else if name, ok := node.(*ast.Ident); ok && name.Node != nil {
				follow(name.Node, s)
			}
		}
		return found == nil
	}, nil)
	return found
}
