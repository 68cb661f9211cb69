package contracts

import (
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts/crossing"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Loader reads contracts with the parts that it is handed. It uses no network,
// and belongs to one goroutine. Every error that it returns is made of reports.Problems.
type Loader struct {
	// Read returns the content of a file, which it binds to the run.
	Read func(path string, role reports.Role) ([]byte, error)
	// Glob lists the files of the project that match a pattern.
	Glob func(pattern string) ([]string, error)
	// Parse returns the one document in a file that is not CUE.
	Parse func(path string, content []byte) (data.Value, error)
	// Conform returns each way in which a document breaks one of the definitions that Definition returns.
	Conform func(definition string, document data.Value, path string) error
	Guard   *Guard

	context  *cue.Context
	builder  *build.Context
	packages map[string]*build.Instance // nil for one that is still loading
	core     cue.Value
}

// loaded is a file as plain data, and the CUE constraints that it holds apart from that.
type loaded struct {
	document data.Value
	schema   cue.Value
	open     cue.Value // the whole file, if it declares given
	whole    cue.Value // the whole file, if it is CUE
}

// Contract loads a .cue, .json or .yaml contract, or builtin:NAME.
func (l *Loader) Contract(path string) (*Contract, error) {
	file, err := l.load(path, reports.RoleContract)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(path, BuiltinPrefix) { // tests hold the built-in ones to #Contract
		if err := mistakenDocument(file.document, path); err != nil {
			return nil, err
		}
		if err := l.Conform("#Contract", file.document, path); err != nil {
			return nil, err
		}
	}
	contract, err := l.contractOf(file, path)
	if err == nil && file.whole.Exists() {
		err = contract.checkMappingPolicy()
	}
	return contract, err
}

// SchemaContract returns the contract that says only that files must meet the JSON Schema at a path.
// mapped is as json_schema_refs.
func (l *Loader) SchemaContract(name string, mapped map[string]string) (*Contract, error) {
	if strings.EqualFold(path.Ext(name), ".cue") {
		return nil, reports.Problemf(reports.Position{Path: name}, "this is CUE, and not a JSON Schema").
			WithHint("give it the line schema: #NAME, and run it with --contract")
	}
	file, err := l.load(name, reports.RoleContract)
	if err != nil {
		return nil, err
	}
	at := file.document.Position(name)
	if file.document.Kind() != data.Object {
		return nil, reports.Problemf(at, "this is not a JSON Schema, which is an object").
			WithHint("give --schema the schema, and the files to check after it")
	}
	if slices.ContainsFunc(file.document.Names(), isContractField) {
		return nil, reports.Problemf(at, "this is a contract, and not a JSON Schema").WithHint("run it with --contract")
	}
	document := data.NewObject([]string{"json_schema"}, []data.Value{file.document}).At(at.Line, at.Column)
	return &Contract{Path: name, Document: document, ID: path.Base(name), SchemaRefs: mapped}, nil
}

func (l *Loader) contractOf(file loaded, path string) (*Contract, error) {
	contract, err := decodeContract(file, path)
	if err != nil {
		return nil, err
	}
	if written := file.document.Field("schema"); written.Kind() != data.Absent {
		// JSON is CUE. Blank lines keep the schema on its line of the file.
		text := strings.Repeat("\n", max(contract.At("schema").Line-1, 0)) + string(written.AppendJSON(nil))
		contract.Schema = l.cue().CompileString(text, cue.Filename(path))
	}
	return contract, l.loadTables(contract, file)
}

func (l *Loader) load(name string, role reports.Role) (loaded, error) {
	if builtin, ok := strings.CutPrefix(name, BuiltinPrefix); ok {
		content, err := embedded.ReadFile("builtin/" + builtin + ".cue")
		if err != nil {
			return loaded{}, reports.Problemf(reports.Position{Path: name}, "there is no such built-in contract").
				WithHint(suggest.Hint(builtin, Builtins()))
		}
		return l.loadCUE(name, content)
	}
	content, err := l.Read(name, role)
	if err != nil {
		return loaded{}, err
	}
	if strings.EqualFold(path.Ext(name), ".cue") {
		return l.loadCUE(name, content)
	}
	document, err := l.Parse(name, content)
	return loaded{document: document}, err
}

func (l *Loader) cue() *cue.Context {
	if l.context == nil {
		l.context = cuecontext.New()
	}
	return l.context
}

// Package returns an embedded CUE package, such as "core".
func (l *Loader) Package(name string) (cue.Value, error) {
	instance := l.importer().NewInstance("", nil)
	if err := l.addPackage(instance, ImportPrefix+name); err != nil {
		return cue.Value{}, err
	}
	return l.evaluate(crossing.Build, instance, BuiltinPrefix+name)
}

// Definition returns a definition of the package core, such as "#Contract".
func (l *Loader) Definition(name string) (cue.Value, error) {
	if !l.core.Exists() {
		core, err := l.Package("core")
		if err != nil {
			return cue.Value{}, err
		}
		l.core = core
	}
	return l.core.LookupPath(cue.MakePath(cue.Def(name))), nil
}
