package validator_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/internal/glob"
)

const module = "github.com/validator/validator/"

// layers lists the packages from the top down. A package is in the layer of its longest
// prefix here, and may import only those in its own layer or below.
var layers = [][]string{
	{"cmd", "bench", "release", "schemas", "examples"},
	{"validator"},
	{"validator/internal/railyard"},
	{"validator/internal/evidence", "validator/internal/basetests"},
	{"validator/prove", "validator/internal/change"},
	{"validator/internal/engine"},
	{"validator/internal"},
	{"checks"},
	{"internal"},
	{"contracts"},
	{"checks/data", "internal/cputime"},
	{"reports"},
}

func layerOf(t *testing.T, pkg string) int {
	layer, longest := -1, 0
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if glob.Within(prefix, pkg) && len(prefix) > longest {
				layer = i
				longest = len(prefix)
			}
		}
	}
	if layer < 0 {
		t.Errorf("%s is in no layer", pkg)
	}
	return layer
}

// A sourceFile is a Go file of the product, and no test.
type sourceFile struct {
	name, pkg string
	*ast.File
}

// imports returns the file's imports, with our own written from the top of the module.
func (f sourceFile) imports() (own, others []string) {
	for _, spec := range f.Imports {
		if name, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
			own = append(own, name)
		} else {
			others = append(others, name)
		}
	}
	return own, others
}

func sourceFiles(t *testing.T) []sourceFile {
	var files []sourceFile
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "testdata" || name == "examples" || name == ".git") {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.SkipObjectResolution)
		files = append(files, sourceFile{name: name, pkg: path.Dir(name), File: file})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// Since every direct import points down, so does every indirect one.
func TestImportsPointDown(t *testing.T) {
	for _, file := range sourceFiles(t) {
		own, _ := file.imports()
		for _, imported := range own {
			if layerOf(t, imported) < layerOf(t, file.pkg) {
				t.Errorf("%s imports %s, which lies above it", file.name, imported)
			}
		}
	}
}

// A check is fed. It reaches no disk, process or network, not even through another of our packages.
func TestChecksAreFed(t *testing.T) {
	imports := map[string][]string{}
	for _, file := range sourceFiles(t) {
		own, others := file.imports()
		imports[file.pkg] = slices.Concat(imports[file.pkg], own, others)
	}
	// The join spills to temporary files of its own, and a report names the program that wrote it.
	mayUseOS := []string{"internal/join", "reports"}
	visited := map[[2]string]bool{}
	var visit func(check, pkg string)
	visit = func(check, pkg string) {
		for _, imported := range imports[pkg] {
			isImpure := slices.Contains([]string{"os/exec", "net", "net/http", "database/sql"}, imported)
			if isImpure || imported == "os" && !slices.Contains(mayUseOS, pkg) {
				t.Errorf("%s reaches %s through %s", check, imported, pkg)
			}
			if key := [2]string{check, imported}; !visited[key] {
				visited[key] = true
				visit(check, imported)
			}
		}
	}
	for pkg := range imports {
		if glob.Within("checks", pkg) {
			visit(pkg, pkg)
		}
	}
}

func TestOnlyOneFileOfTheGateKnowsRailyard(t *testing.T) {
	allowed := []string{
		"validator/internal/railyard",
		"validator/status",
		"validator/gate/workflow.go",
		"validator/internal/engine/checks.go", // it lists every family of checks
		"validator/prove",                     // it makes a mutant for each check
	}
	for _, file := range sourceFiles(t) {
		own, _ := file.imports()
		knows := slices.ContainsFunc(own, func(imported string) bool { return path.Base(imported) == "railyard" })
		if knows && glob.Within("validator", file.name) && !glob.CoversAny(allowed, file.name) {
			t.Errorf("%s imports a package of Railyard's", file.name)
		}
	}
}

func TestNoPackageActsWhenItIsLoaded(t *testing.T) {
	for _, file := range sourceFiles(t) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "init" {
				t.Errorf("%s has an init function", file.name)
			}
		}
	}
}

func TestTheAPIFitsOnAPage(t *testing.T) {
	const most = 20
	declarations := 0
	for _, file := range sourceFiles(t) {
		if file.pkg == "validator" && ast.FileExports(file.File) {
			declarations += len(file.Decls)
		}
	}
	if declarations > most {
		t.Errorf("package validator exports %d declarations", declarations)
	}
}
