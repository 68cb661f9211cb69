package engine

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Railyard's names for the contract of a run that got no further than its input, or than reading its artifacts.
const (
	badInputID      = "validator-input"
	unreadID        = "artifact-read"
	railyardVersion = "0.7.0"
)

// A Plan is a request with its contracts loaded and its files found. No artifact has been read yet.
type Plan struct {
	Jobs []*Job
	// Project is validator.cue, if the request is for the whole project and it has a usable one.
	Project *contracts.Project

	request reports.Request
	options Options
	kind    reports.Kind
	files   *tree.Tree
	loader  *contracts.Loader
	known   []*checks.Check
	typed   []string // the contracts and inputs that the caller named
	texts   [][]byte // all that the loader read
	unread  map[string]bool
	loaded  map[string]*compiled
	faults  *reports.Part // what kept a job from being planned
}

func emptyPlan(options Options) *Plan {
	p := &Plan{
		options: options,
		kind:    reports.KindContract,
		files:   tree.New(options.Files, options.Limits),
		known: slices.Concat(
			Checks(),
			options.Checks,
		),
		loaded: map[string]*compiled{},
		unread: map[string]bool{},
		faults: reports.NewPart("", ""),
	}
	p.loader = p.newLoader()
	return p
}

// NewPlan loads what a request needs. What is wrong with it goes into the report.
func NewPlan(request reports.Request, options Options) *Plan {
	p := emptyPlan(options)
	p.request = p.spelt(request)
	if r := p.request; r.Input == "" && r.Contract == "" && len(r.Source)+len(r.Derived) == 0 {
		p.kind = reports.KindShape
		p.planProject()
	} else {
		for _, each := range append([]reports.Request{r}, r.Also...) {
			each = p.spelt(each)
			p.typed = append(p.typed, each.Input, each.Contract)
			p.planRequest(each, true)
		}
	}
	return p
}

func (p *Plan) newLoader() *contracts.Loader {
	guard := &contracts.Guard{Limits: p.options.Limits}
	return &contracts.Loader{
		Guard: guard,
		Read: func(name string, role reports.Role) ([]byte, error) {
			content, err := p.files.ReadFile(tree.Ref{
				Path:  name,
				Role:  role,
				Typed: role != reports.RoleImport && slices.Contains(p.typed, name),
			})
			p.texts, p.unread[name] = append(p.texts, content), err != nil
			return content, err
		},
		Glob: func(pattern string) ([]string, error) { return p.files.Glob(tree.Ref{Path: pattern}) },
		Parse: func(name string, content []byte) (data.Value, error) {
			document, err := source.ParseSettings(name, content, p.options.Limits)
			p.unread[name] = err != nil
			return document, err
		},
		Conform: func(definition cue.Value, document data.Value, name string) error {
			return schema.Conform(definition, document, name, guard)
		},
	}
}

// spelt returns a request with its paths as reports spell them.
func (p *Plan) spelt(request reports.Request) reports.Request {
	names := []*string{&request.Input, &request.Contract}
	for _, list := range []*[]string{&request.Paths, &request.Source, &request.Derived} {
		*list = slices.Clone(*list)
		for i := range *list {
			names = append(names, &(*list)[i])
		}
	}
	for _, name := range names {
		if *name != "" {
			*name = source.Name(p.files, *name)
		}
	}
	return request
}

// refuse blocks the run on a file that keeps a job from being planned.
func (p *Plan) refuse(check *checks.Check, name, kind string, err error) {
	if name == "" {
		p.faults.Tally.AddError(check.Rule(), reports.Unjudged, "", err)
	} else {
		p.faults.Unreadable(check.Rule(), name, kind, err)
	}
	if p.request.Input != "" && p.faults.ContractID == "" {
		p.faults.ContractID, p.faults.ContractVersion = badInputID, railyardVersion
		if check == ArtifactRead {
			p.faults.ContractID = unreadID
		}
	}
}

// Complete reports whether every job could be planned.
func (p *Plan) Complete() bool { return len(p.faults.Tally.Entries()) == 0 }

// Bindings lists what has been read so far: before Run, the contracts, their imports and the input.
func (p *Plan) Bindings() []reports.Binding { return p.files.Bindings() }

// Reads reports whether the run reads the file at a path, by any spelling or link. If the
// plan is not complete, any file that one of its contracts or inputs mentions may be one.
func (p *Plan) Reads(name string) bool {
	target := tree.Ref{Path: name, Typed: true}
	if _, err := p.files.Stat(target); err != nil {
		return false
	}
	locations := slices.Concat(
		[]string{p.request.Input, p.request.Contract},
		p.request.Source,
		p.request.Derived,
		p.request.Paths,
	)
	for _, binding := range p.Bindings() {
		locations = append(locations, binding.Path)
	}
	for _, job := range p.Jobs {
		for _, artifact := range job.Artifacts() {
			locations = append(locations, artifact.Path)
		}
	}
	var files []tree.Ref
	for _, location := range locations {
		if file := source.ParseLocation(location).File; file != "" {
			files = append(files, tree.Ref{Path: file, Typed: true})
		}
	}
	return p.files.Among(target, files...) || !p.Complete() && slices.ContainsFunc(p.texts, func(text []byte) bool {
		return bytes.Contains(text, []byte(path.Base(p.files.Name(name))))
	})
}

// Parts runs every job. The last part holds what kept others from being planned.
func (p *Plan) Parts(ctx context.Context) ([]*reports.Part, error) {
	return p.PartsFrom(ctx, func(*Job) Feed { return p.Feed() })
}

// PartsFrom is Parts with a feed for each job.
func (p *Plan) PartsFrom(ctx context.Context, feedOf func(*Job) Feed) ([]*reports.Part, error) {
	var parts []*reports.Part
	for _, job := range p.Jobs {
		if p.loader.Guard.Tripped() { // the run is blocked, and the evaluator may yet take the process down
			parts = append(parts, reports.NewPart("", ""))
			p.faults.Tally.Add(reports.NothingChecked, reports.Unjudged, reports.Violation{
				Position: job.Contract.At(""),
				Message:  "this contract was not run, since another went past a limit",
			})
			continue
		}
		part, err := job.Run(ctx, feedOf(job))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if err := p.excuseOldFaults(ctx, parts); err != nil {
		return nil, err
	}
	faults := &reports.Part{PartFacts: p.faults.PartFacts}
	if p.leads() {
		faults.Tally.Merge(p.faults.Tally.Entries()...)
	}
	return append(parts, faults), nil
}

// Run runs every job and assembles the report.
func (p *Plan) Run(ctx context.Context) (*reports.Report, error) {
	parts, err := p.Parts(ctx)
	if err != nil {
		return nil, err
	}
	return p.Report(parts), nil
}

// Report assembles the parts of the plan's jobs.
func (p *Plan) Report(parts []*reports.Part) *reports.Report {
	kind := p.kind
	if p.options.Base != nil {
		kind = reports.KindShape // it lets faults stand, so it is no evidence
	}
	return reports.Assemble(reports.Draft{Kind: kind, Request: &p.request, Parts: parts, Bindings: p.Bindings()})
}

// leads reports whether this shard counts what is the same in all of them.
func (p *Plan) leads() bool { return p.request.Shard.Index <= 1 }

// A compiled contract has its schemas ready.
type compiled struct {
	*contracts.Contract
	schemas []*schema.Schema
}

// contract loads a contract once. It returns nil if it has blocked the run.
func (p *Plan) contract(name string) *compiled {
	name = p.files.Name(name)
	if _, tried := p.loaded[name]; !tried && (p.options.Contracts == nil || !p.options.Contracts.lend(p, name)) {
		contract, err := p.loader.Contract(name)
		p.loaded[name] = nil
		if err == nil {
			p.loaded[name] = p.compile(contract)
		} else if p.unread[name] {
			p.refuse(ArtifactRead, name, "contract", err)
		} else {
			p.refuse(ContractValid, name, "contract", err)
		}
	}
	return p.loaded[name]
}

func (p *Plan) compile(contract *contracts.Contract) *compiled {
	c := &compiled{Contract: contract}
	var problems []error
	add := func(s *schema.Schema, err error) {
		if err == nil {
			s, err = s.ForContract()
		}
		c.schemas, problems = append(c.schemas, s), append(problems, err)
	}
	if contract.Schema.Exists() {
		add(schema.FromCUE(contract.Schema, p.loader.Guard))
	}
	if contract.Has("json_schema") {
		add(p.jsonSchema(contract))
	}
	if err := errors.Join(problems...); err != nil {
		p.refuse(ContractValid, contract.Path, "contract", err)
		return nil
	}
	return c
}

func (p *Plan) jsonSchema(contract *contracts.Contract) (*schema.Schema, error) {
	load := func(name string) (data.Value, error) {
		content, err := p.loader.Read(name, reports.RoleImport)
		if err != nil {
			return data.Value{}, err
		}
		return p.loader.Parse(name, content)
	}
	root := checks.Document{Path: contract.Path, Value: contract.Document.Field("json_schema")}
	if root.Value.IsText() {
		var err error
		root.Path = p.files.Name(root.Value.Text())
		root.Value, err = load(root.Path)
		if err != nil {
			return nil, err
		}
	}
	return schema.FromJSONSchema(root, load)
}
