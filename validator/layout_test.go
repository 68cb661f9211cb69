package validator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/validator/validator/"

// layers lists the packages from the top down. A package is in the layer of its longest prefix here.
var layers = [][]string{
	{"cmd", "bench", "release", "schemas", "examples"},
	{"validator"},
	{"checks"},
	{"internal"},
	{"contracts"},
	{"checks/data"},
	{"reports"},
}

func layerOf(pkg string) (layer int) {
	longest := 0
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if (pkg == prefix || strings.HasPrefix(pkg, strings.TrimSuffix(prefix, "/")+"/")) && len(prefix) > longest {
				layer, longest = i, len(prefix)
			}
		}
	}
	return layer
}

// eachSource calls visit with every Go file of the product and the package that it is in.
func eachSource(t *testing.T, visit func(pkg string, file *ast.File)) {
	err := filepath.WalkDir("..", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == "testdata" {
			return filepath.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err == nil {
			visit(strings.TrimPrefix(path.Dir(filepath.ToSlash(name)), "../"), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointDown(t *testing.T) {
	eachSource(t, func(pkg string, file *ast.File) {
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if ours && layerOf(imported) < layerOf(pkg) {
				t.Errorf("%s imports %s, which lies above it", pkg, imported)
			}
			impure := slices.Contains(
				[]string{"os", "os/exec", "net", "net/http", "internal/tree", "internal/source", "internal/git"},
				imported,
			)
			if impure && strings.HasPrefix(pkg, "checks") {
				t.Errorf("%s imports %s, and checks must be fed", pkg, imported)
			}
		}
	})
}

func TestNoExportedSignatureNamesAnInternalType(t *testing.T) {
	eachSource(t, func(pkg string, file *ast.File) {
		if strings.Contains(pkg, "internal") || strings.HasPrefix(pkg, "validator") || file.Name.Name == "main" {
			return
		}
		var internal []string
		for _, spec := range file.Imports {
			name := strings.Trim(spec.Path.Value, `"`)
			if strings.HasPrefix(name, module) && strings.Contains(name, "/internal/") {
				internal = append(internal, path.Base(name))
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.BlockStmt, *ast.ValueSpec:
				return false
			case *ast.FuncDecl:
				return node.Name.IsExported() && (node.Recv == nil || exportedReceiver(node.Recv.List[0].Type))
			case *ast.TypeSpec:
				return node.Name.IsExported()
			case *ast.StructType:
				node.Fields.List = slices.DeleteFunc(node.Fields.List, func(f *ast.Field) bool {
					return len(f.Names) > 0 && !f.Names[0].IsExported()
				})
			case *ast.SelectorExpr:
				if owner, ok := node.X.(*ast.Ident); ok && slices.Contains(internal, owner.Name) {
					t.Errorf("%s exports a signature with %s.%s", pkg, owner.Name, node.Sel.Name)
				}
			}
			return true
		})
	})
}

func exportedReceiver(receiver ast.Expr) bool {
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = pointer.X
	}
	name, ok := receiver.(*ast.Ident)
	return ok && name.IsExported()
}
