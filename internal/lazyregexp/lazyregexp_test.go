package lazyregexp_test

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestEveryExpressionCompiles finds a bad expression now, which would otherwise panic in a user's run.
func TestEveryExpressionCompiles(t *testing.T) {
	const module = "../.."
	positions := token.NewFileSet()
	packages := map[string][]*ast.File{} // by their folder and name
	err := filepath.WalkDir(module, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == module {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if entry.IsDir() || filepath.Ext(name) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err == nil {
			key := filepath.Join(filepath.Dir(name), file.Name.Name)
			packages[key] = append(packages[key], file)
		}
		return err
	})
	found := 0
	for _, files := range packages {
		found += compileAll(t, positions, files)
	}
	if err != nil || found == 0 {
		t.Fatalf("found %d expressions: %v", found, err)
	}
}

// compileAll compiles the argument of each call of lazyregexp.New in a package, and returns how many there are.
func compileAll(t *testing.T, positions *token.FileSet, files []*ast.File) int {
	t.Helper()
	var arguments []ast.Expr
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if call, isCall := node.(*ast.CallExpr); isCall && types.ExprString(call.Fun) == "lazyregexp.New" {
				arguments = append(arguments, call.Args[0])
			}
		}
	}
	if len(arguments) == 0 {
		return 0
	}
	// With no importer the checker complains. It still works out the package's own constants.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	checker := types.Config{Error: func(error) {}}
	_, _ = checker.Check(files[0].Name.Name, positions, files, info)

	for _, argument := range arguments {
		at := positions.Position(argument.Pos())
		expression := info.Types[argument].Value
		if expression == nil {
			t.Errorf("%s: the expression must be a constant of this package", at)
		} else if _, err := regexp.Compile(constant.StringVal(expression)); err != nil {
			t.Errorf("%s: %v", at, err)
		}
	}
	return len(arguments)
}
