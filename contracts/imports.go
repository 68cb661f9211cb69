package contracts

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/token"
	"cuelang.org/go/mod/modfile"

	"github.com/validator/validator/reports"
)

const moduleFile = "cue.mod/module.cue"

func (l *Loader) importer() *build.Context {
	if l.builder == nil {
		l.builder = build.NewContext()
		l.packages = map[string]*build.Instance{}
	}
	return l.builder
}

// addFile parses a file into an instance, and loads what it imports.
func (l *Loader) addFile(instance *build.Instance, name string, content []byte) error {
	file, err := parseFile(name, content)
	if err != nil {
		return err
	}
	return l.addSyntax(instance, file)
}

func (l *Loader) addSyntax(instance *build.Instance, file *ast.File) error {
	for spec := range file.ImportSpecs() {
		importPath, err := importPathOf(spec)
		if err != nil {
			return err
		}
		if first, _, _ := strings.Cut(importPath, "/"); !strings.Contains(first, ".") {
			continue // CUE's standard library, which no project can stand in for
		}
		imported, err := l.importPackage(importPath, spec.Pos())
		if err != nil {
			return err
		}
		if instance.LookupImport(importPath) == nil {
			instance.Imports = append(instance.Imports, imported)
		}
	}
	if err := instance.AddSyntax(file); err != nil {
		return Problems(err, file.Filename)
	}
	return nil
}

func importPathOf(spec *ast.ImportSpec) (string, error) {
	importPath := strings.Trim(spec.Path.Value, `"`)
	if !fs.ValidPath(importPath) {
		return "", reports.Problemf(position(spec.Pos()), "%s is not an import path", spec.Path.Value).
			WithHint("import a folder of the project as MODULE/FOLDER, with MODULE as " + moduleFile + " declares it")
	}
	return importPath, nil
}

func (l *Loader) importPackage(importPath string, at token.Pos) (*build.Instance, error) {
	if instance, seen := l.packages[importPath]; seen {
		if instance == nil {
			return nil, reports.Problemf(position(at), "the package %q imports itself", importPath).
				WithHint("break the cycle of imports")
		}
		return instance, nil
	}
	l.packages[importPath] = nil
	instance := l.importer().NewInstance("", nil)
	err := l.addPackage(instance, importPath)
	if err == nil && len(instance.Files) == 0 {
		err = reports.Problemf(position(at), "the package %q was not found", importPath).
			WithHint(
				"a contract can import " + ImportPrefix + "railyard, a folder of the module that " +
					moduleFile + " declares, or a package in cue.mod/pkg; nothing is downloaded",
			)
	}
	if err != nil {
		delete(l.packages, importPath)
		return nil, err
	}
	l.packages[importPath] = instance
	return instance, nil
}

// addPackage adds the files of a package. An embedded package comes from the
// program alone, so that no file of the project can loosen it.
func (l *Loader) addPackage(instance *build.Instance, importPath string) error {
	parts := ast.ParseImportPath(importPath)
	instance.ImportPath = importPath
	instance.PkgName = parts.Qualifier
	if folder, ok := strings.CutPrefix(parts.Path, ImportPrefix); ok {
		entries, _ := embedded.ReadDir(folder) // no files: the caller says so
		for _, entry := range entries {
			content, _ := embedded.ReadFile(path.Join(folder, entry.Name())) // it was just listed
			if err := l.addFile(instance, BuiltinPrefix+path.Join(folder, entry.Name()), content); err != nil {
				return err
			}
		}
		return nil
	}
	folder, err := l.folderOf(parts.Path)
	if err != nil {
		return err
	}
	names, err := l.Glob(path.Join(folder, "*.cue"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.cue") || strings.HasSuffix(name, "_tool.cue") {
			continue
		}
		if err := l.addProjectFile(instance, name); err != nil {
			return err
		}
	}
	return err
}

// addProjectFile adds a file if it belongs to the instance's package.
func (l *Loader) addProjectFile(instance *build.Instance, name string) error {
	content, err := l.Read(name, reports.RoleImport)
	if err != nil {
		return err
	}
	file, err := parseFile(name, content)
	if err != nil {
		return err
	}
	if file.PackageName() != instance.PkgName {
		return nil
	}
	return l.addSyntax(instance, file)
}

// folderOf returns a pattern for the folders of the project that hold a package.
func (l *Loader) folderOf(importPath string) (string, error) {
	vendored := "cue.mod/{gen,pkg,usr}/" + importPath
	content, err := l.Read(moduleFile, reports.RoleImport)
	if errors.Is(err, fs.ErrNotExist) {
		return vendored, nil
	} else if err != nil {
		return "", err
	}
	module, err := modfile.ParseLegacy(content, moduleFile)
	if err != nil {
		return "", Problems(err, moduleFile)
	}
	if folder, inside := strings.CutPrefix(importPath+"/", ast.ParseImportPath(module.Module).Path+"/"); inside {
		return folder, nil
	}
	return vendored, nil
}
