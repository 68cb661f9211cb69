package lazyregexp_test

import (
	"bytes"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// TestEveryExpressionCompiles finds a bad expression now, which would otherwise panic in a user's run.
func TestEveryExpressionCompiles(t *testing.T) {
	module := os.DirFS("../..")
	found := 0
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if entry.IsDir() || path.Ext(name) != ".go" {
			return nil
		}
		source, err := fs.ReadFile(module, name)
		if bytes.Contains(source, []byte("/lazyregexp")) {
			found += compileAll(t, name, source)
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d expressions: %v", found, err)
	}
}

// compileAll compiles the argument of each call of lazyregexp.New in a file, and returns how many there are.
func compileAll(t *testing.T, name string, source []byte) (count int) {
	t.Helper()
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	// One file is not a whole package, so the checker complains. It still works out the file's constants.
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	checker := types.Config{Error: func(error) {}}
	_, _ = checker.Check(file.Name.Name, positions, []*ast.File{file}, info)

	for node := range ast.Preorder(file) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || types.ExprString(call.Fun) != "lazyregexp.New" {
			continue
		}
		count++
		expression := info.Types[call.Args[0]].Value
		if expression == nil {
			t.Errorf("%s: the expression must be a constant of this file", positions.Position(call.Pos()))
		} else if _, err := regexp.Compile(constant.StringVal(expression)); err != nil {
			t.Errorf("%s: %v", positions.Position(call.Pos()), err)
		}
	}
	return count
}
