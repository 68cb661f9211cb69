package evidence

import (
	"maps"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/ticket"
)

// A Catalog knows one state of a project's policy, contracts and inputs. It asks the engine's
// planner what each of them names, and reads no artifact. It belongs to one goroutine.
type Catalog struct {
	// Project is the plan of all that validator.cue binds, and of each workflow in use.
	Project *engine.Plan

	options  engine.Options
	files    *tree.Tree
	named    map[string]engine.Named
	kinds    map[string]contracts.FileKind
	bindings []reports.Binding
	// base, if set, decides what kind of file each of its own files is.
	base *Catalog
}

// NewCatalog returns the catalog of options.Files. base is that of the change's base, or nil.
func NewCatalog(options engine.Options, base *Catalog) *Catalog {
	options = engine.WithCache(options)
	project := engine.NewPlan(reports.Request{}, options)
	return &Catalog{
		Project:  project,
		options:  options,
		files:    tree.New(options.Files, options.Limits),
		named:    map[string]engine.Named{},
		kinds:    map[string]contracts.FileKind{},
		bindings: project.Bindings(),
		base:     base,
	}
}

// Options returns the options of a run on the catalog's files.
func (c *Catalog) Options() engine.Options { return c.options }

// Policy returns the project's policy, which is empty if there is no usable validator.cue.
func (c *Catalog) Policy() contracts.Policy {
	if c.Project.Project == nil {
		return contracts.Policy{}
	}
	return c.Project.Project.Policy
}

// PolicyError says why the project's validator.cue does not load. It is nil if it does, or if there is none.
func (c *Catalog) PolicyError() error {
	if c.Project.Project != nil || !c.files.Has(contracts.ProjectFile) {
		return nil
	}
	_, err := engine.NewLoader(c.options).Project()
	return err
}

// Terms lists the project file, and every contract, import and input that has been asked about.
func (c *Catalog) Terms() []reports.Binding { return reports.SortBindings(c.bindings) }

// Accepted lists the files of accepted differences that the contracts in Terms name.
func (c *Catalog) Accepted() []string {
	files := slices.Clone(c.Project.Named.Accepted)
	for _, name := range slices.Sorted(maps.Keys(c.named)) {
		files = append(files, c.named[name].Accepted...)
	}
	return files
}

// kindOf goes by the base's copy of a file, so that the change cannot turn a contract into prose.
func (c *Catalog) kindOf(name string) contracts.FileKind {
	if c.base != nil && change.Exists(c.base.options.Files, name) {
		return c.base.kindOf(name)
	}
	kind, known := c.kinds[name]
	if !known {
		kind = engine.NewLoader(c.options).Classify(name)
		c.kinds[name] = kind
	}
	return kind
}

// has reports whether the project or its base has a file.
func (c *Catalog) has(name string) bool {
	return change.Exists(c.options.Files, name) || c.base != nil && c.base.has(name)
}

// stepFor returns the step that runs a contract or an input.
func (c *Catalog) stepFor(name string) step {
	request := reports.Request{Contract: name}
	if c.kindOf(name) == contracts.InputFile {
		request = reports.Request{Input: name}
	}
	named, known := c.named[name]
	if !known {
		plan := engine.NewPlan(request, c.options)
		named = plan.Named
		c.named[name] = named
		c.bindings = append(c.bindings, plan.Bindings()...)
	}
	return step{name: name, request: request, Named: named}
}

// RequestFor returns the run that a criterion's `contract:` stands for: the contract on the files
// that validator.cue binds it to, or else on those that it names. Its files become terms.
func (c *Catalog) RequestFor(contract string) reports.Request {
	name := c.files.Name(contract)
	own := c.stepFor(name).request
	var bound []reports.Request
	if project := c.Project.Project; project != nil {
		for _, binding := range project.Bindings {
			if binding.Contract != "" && c.files.Name(binding.Contract) == name {
				bound = append(bound, binding.Request())
			}
		}
	}
	if len(bound) == 0 {
		return own
	}
	return joinRequests(bound)
}

// SourcesOf returns the locations that the contracts of some criteria take their truth from.
// Those contracts become terms.
func (c *Catalog) SourcesOf(criteria []ticket.Criterion) []string {
	var sources []string
	for _, criterion := range criteria {
		for _, binding := range criterion.Bindings {
			if binding.Kind == ticket.ContractBinding && binding.Name != "" {
				named := c.stepFor(c.files.Name(binding.Name)).Named
				sources = slices.Concat(sources, named.Source, named.Lookups)
			}
		}
	}
	return sources
}

// joinRequests returns one request that runs all of them.
func joinRequests(requests []reports.Request) reports.Request {
	first := requests[0]
	if len(requests) > 1 {
		first.Also = requests[1:]
	}
	return first
}
