package engine

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A compiled contract has its schemas ready.
type compiled struct {
	*contracts.Contract
	schemas []*schema.Schema
	// entries holds the contract of each entry under `tables`.
	entries map[*contracts.Table]*compiled
}

// A contractStore loads the contracts, inputs and project file of one plan, and binds each file that it reads.
type contractStore struct {
	*contracts.Loader
	env         *environment
	definitions *definitions

	loaded         map[string]*compiled // nil for a contract that was refused
	outside        []string             // the files that the caller named, which may lie outside the root
	outsideFolders []string             // the same for the folders of a JSON Schema
	unreadable     map[string]bool      // the files that could not be read or parsed
	texts          [][]byte             // all that was read
}

func newContractStore(env *environment) *contractStore {
	s := &contractStore{env: env, loaded: map[string]*compiled{}, unreadable: map[string]bool{}}
	s.definitions = cmp.Or(env.definitions, newDefinitions(env.Limits))
	s.Loader = &contracts.Loader{Guard: env.guard, Read: s.read, Glob: s.glob, Parse: s.parse, Conform: s.conform}
	return s
}

// NewLoader returns a loader of a project's contracts, for a caller that runs none of them.
func NewLoader(options Options) *contracts.Loader { return emptyPlan(options).contracts.Loader }

func (s *contractStore) allowOutside(names ...string) { s.outside = append(s.outside, names...) }

func (s *contractStore) read(name string, role reports.Role) ([]byte, error) {
	typed := role != reports.RoleImport && slices.Contains(s.outside, name)
	typed = typed ||
		slices.ContainsFunc(s.outsideFolders, func(folder string) bool { return glob.Within(folder, name) })
	content, err := s.env.files.ReadFile(tree.Ref{Path: name, Role: role, Typed: typed})
	s.texts = append(s.texts, content)
	s.unreadable[name] = err != nil
	return content, err
}

func (s *contractStore) glob(pattern string) ([]string, error) {
	return s.env.files.Glob(tree.Ref{Path: pattern})
}

func (s *contractStore) parse(name string, content []byte) (data.Value, error) {
	document, err := source.ParseSettings(name, content, s.env.Limits)
	s.unreadable[name] = err != nil
	return document, err
}

func (s *contractStore) conform(definition string, document data.Value, name string) error {
	err := s.definitions.conform(definition, document, name)
	s.Guard.Follow(s.definitions.loader.Guard)
	return err
}

// mentions reports whether any file that was loaded holds a text.
func (s *contractStore) mentions(text string) bool {
	return slices.ContainsFunc(s.texts, func(content []byte) bool { return bytes.Contains(content, []byte(text)) })
}

// contract loads a contract once. It returns nil if it has blocked the run.
func (p *Plan) contract(name string) *compiled {
	name = p.env.files.Name(name)
	store := p.contracts
	if contract, tried := store.loaded[name]; tried {
		return contract
	}
	if p.env.cache != nil && p.env.cache.lend(p, name) {
		return store.loaded[name]
	}
	store.loaded[name] = nil
	contract, err := store.Contract(name)
	store.loaded[name] = p.compileLoaded(name, contract, err)
	return store.loaded[name]
}

// schemaContract loads the JSON Schema of a request as a contract. It returns nil if it has blocked the run.
func (p *Plan) schemaContract(r reports.Request) *compiled {
	// A schema that the caller keeps outside the project may refer to the files that are with it.
	for _, folder := range append(slices.Collect(maps.Values(r.SchemaRefs)), path.Dir(r.Schema)) {
		if name := p.env.files.Name(folder); !fs.ValidPath(name) {
			p.contracts.outsideFolders = append(p.contracts.outsideFolders, name)
		}
	}
	contract, err := p.contracts.SchemaContract(r.Schema, r.SchemaRefs)
	return p.compileLoaded(r.Schema, contract, err)
}

// compileLoaded compiles a contract, or blocks the run with the reason why it did not load and returns nil.
func (p *Plan) compileLoaded(name string, contract *contracts.Contract, err error) *compiled {
	switch {
	case err == nil:
		return p.compile(contract)
	case p.contracts.unreadable[name]:
		p.refuse(ArtifactRead, name, "contract", err)
	default:
		p.refuse(ContractValid, name, "contract", err)
	}
	return nil
}

// compile makes a contract's schemas ready. It returns nil if it has blocked the run.
func (p *Plan) compile(contract *contracts.Contract) *compiled {
	result := &compiled{Contract: contract}
	problems := []error{p.requireDetected(contract)}
	add := func(s *schema.Schema, err error) {
		if err == nil {
			s, err = s.ForContract()
		}
		result.schemas = append(result.schemas, s)
		problems = append(problems, err)
	}
	if contract.Schema.Exists() {
		add(schema.FromCUE(contract.Schema, p.env.guard))
	}
	if contract.Has("json_schema") {
		add(p.contracts.jsonSchema(contract))
	}
	if err := errors.Join(problems...); err != nil {
		p.refuse(ContractValid, contract.Path, "contract", err)
		return nil
	}
	result.entries = map[*contracts.Table]*compiled{}
	for _, entry := range contract.Tables {
		result.entries[entry] = p.compile(entry.Contract)
		if result.entries[entry] == nil {
			return nil
		}
	}
	return result
}

// jsonSchema compiles the JSON Schema that a contract holds or names.
func (s *contractStore) jsonSchema(contract *contracts.Contract) (*schema.Schema, error) {
	root := checks.Document{Path: contract.Path, Value: contract.Document.Field("json_schema")}
	if root.Value.IsText() {
		name := s.env.files.Name(root.Value.Text())
		document, err := s.importDocument(name)
		if err != nil {
			return nil, err
		}
		root = checks.Document{Path: name, Value: document}
	}
	return schema.FromJSONSchema(root, s.importDocument, contract.SchemaRefs)
}

func (s *contractStore) importDocument(name string) (data.Value, error) {
	name = s.env.files.Name(name)
	content, err := s.read(name, reports.RoleImport)
	if err != nil {
		return data.Value{}, err
	}
	return s.parse(name, content)
}
