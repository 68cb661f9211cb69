package engine

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Railyard's reports name the contract of a run that got no further than its input, or than reading its artifacts.
const (
	badInputID      = "validator-input"
	unreadID        = "artifact-read"
	railyardVersion = "0.7.0"
)

// A Plan is a request with its contracts loaded and its files found. No artifact has been read yet.
type Plan struct {
	Jobs []Job
	// Project is validator.cue, if the request is for the whole project and it has a usable one.
	Project *contracts.Project
	// Named is what the request and its contracts name, even where no job could be planned.
	Named Named

	request   reports.Request
	kind      reports.Kind
	env       *environment
	contracts *contractStore
	refusals  *reports.Part // what kept a job from being planned
	inForce   []string      // the flag and value of each setting that a job follows
}

// Named lists locations as they were written, before patterns and folders are expanded.
type Named struct {
	Source, Derived, Lookups []string
	// Accepted holds the files that list accepted differences.
	Accepted []string
	// Files are those that are judged one by one, or drawn on as evidence.
	Files []string
	// NeedsSource, NeedsDerived and NeedsFiles say what a contract needs and nothing has named.
	NeedsSource, NeedsDerived, NeedsFiles bool
}

// Add adds all that another plan names.
func (n *Named) Add(other Named) {
	n.Source = slices.Concat(n.Source, other.Source)
	n.Derived = slices.Concat(n.Derived, other.Derived)
	n.Lookups = slices.Concat(n.Lookups, other.Lookups)
	n.Accepted = slices.Concat(n.Accepted, other.Accepted)
	n.Files = slices.Concat(n.Files, other.Files)
	n.NeedsSource = n.NeedsSource || other.NeedsSource
	n.NeedsDerived = n.NeedsDerived || other.NeedsDerived
	n.NeedsFiles = n.NeedsFiles || other.NeedsFiles
}

// An environment is what all jobs of a plan share.
type environment struct {
	Options
	files  *tree.Tree
	guard  *contracts.Guard
	checks []*checks.Check // the built-in ones and the caller's
	shard  reports.Shard
	// bindings is shared by the copies of a job.
	bindings *bindingJudge
}

func emptyPlan(options Options) *Plan {
	env := &environment{
		Options: options,
		files:   tree.New(options.Files, options.Limits),
		guard:   &contracts.Guard{Limits: options.Limits},
		checks:  slices.Concat(Checks(), options.Checks),
	}
	env.bindings = &bindingJudge{env: env}
	return &Plan{
		kind:      reports.KindContract,
		env:       env,
		contracts: newContractStore(env),
		refusals:  reports.NewPart("", ""),
	}
}

// NewPlan loads what a request needs. What is wrong with it goes into the report.
func NewPlan(request reports.Request, options Options) *Plan {
	p := emptyPlan(options)
	p.request = p.normalize(request)
	if err := ValidateRequest(request); err != nil {
		p.request.Shard = reports.Shard{} // the report is of no shard, since nothing was run
		p.refuse(InputValid, "", "", err)
		return p
	}
	p.env.shard = request.Shard
	if isForProject(request) {
		p.kind = reports.KindShape
		p.planProject()
	} else {
		for _, each := range slices.Concat([]reports.Request{request}, request.Also) {
			each = p.normalize(each)
			p.contracts.allowOutside(each.Input, each.Contract, each.Schema)
			p.planRequest(each, byCaller)
		}
	}
	p.refuseUnusedSettings()
	return p
}

// normalize returns a request with its paths as reports spell them.
func (p *Plan) normalize(request reports.Request) reports.Request {
	request.Input = p.name(request.Input)
	request.Contract = p.name(request.Contract)
	request.Schema = p.name(request.Schema)
	request.SchemaRefs = maps.Clone(request.SchemaRefs)
	for address, folder := range request.SchemaRefs {
		request.SchemaRefs[address] = p.env.files.Name(folder)
	}
	request.Paths = p.names(request.Paths)
	request.Source = p.names(request.Source)
	request.Derived = p.names(request.Derived)
	return request
}

// name returns a location as reports spell it.
func (p *Plan) name(location string) string {
	if location == "" {
		return ""
	}
	return source.Name(p.env.files, location)
}

func (p *Plan) names(locations []string) []string {
	names := slices.Clone(locations)
	for i, location := range locations {
		names[i] = p.name(location)
	}
	return names
}

// refuse blocks the run on something that keeps a job from being planned. name is the file at fault, or "".
func (p *Plan) refuse(check *checks.Check, name, kind string, err error) {
	if name == "" {
		p.refusals.Tally.AddError(check.Rule(), reports.OutcomeBlocked, "", err)
	} else {
		p.refusals.Unreadable(check.Rule(), name, kind, err)
	}
	if p.request.Input != "" && p.refusals.ContractID == "" {
		p.refusals.ContractID = badInputID
		p.refusals.ContractVersion = railyardVersion
		if check == ArtifactRead {
			p.refusals.ContractID = unreadID
		}
	}
}

// Request returns what the plan was made for, with its paths as reports spell them.
func (p *Plan) Request() reports.Request { return p.request }

// Complete reports whether every job could be planned.
func (p *Plan) Complete() bool { return !p.refusals.Tally.Has((*reports.Entry).IsFault) }

// Bindings lists what has been read so far: before Run, the contracts, their imports and the input.
func (p *Plan) Bindings() []reports.Binding { return p.env.files.Bindings() }

// Locations lists the files and database tables that the jobs will read.
func (p *Plan) Locations() []string {
	var locations []string
	for _, job := range p.Jobs {
		for _, artifact := range job.Artifacts() {
			locations = append(locations, artifact.Path)
		}
	}
	return locations
}

// HideValues keeps the values of databases out of the report, whatever the contracts say.
func (p *Plan) HideValues() {
	for _, job := range p.Jobs {
		job.Terms().Contract.ShowValues = false
		for _, member := range MembersOf(job) {
			member.Contract.ShowValues = false
		}
	}
}

// Reads reports whether the run reads the file at a path, by any spelling or link. If the
// plan is not complete, any file that one of its contracts or inputs mentions may be one.
func (p *Plan) Reads(name string) bool {
	target := tree.Ref{Path: name, Typed: true}
	if _, err := p.env.files.Stat(target); err != nil {
		return false
	}
	r := p.request
	locations := slices.Concat([]string{r.Input, r.Contract, r.Schema}, r.Source, r.Derived, r.Paths, p.Locations())
	for _, binding := range p.Bindings() {
		locations = append(locations, binding.Path)
	}
	var files []tree.Ref
	for _, location := range locations {
		if file := source.ParseLocation(location).File; file != "" {
			files = append(files, tree.Ref{Path: file, Typed: true})
		}
	}
	if p.env.files.Among(target, files...) {
		return true
	}
	return !p.Complete() && p.contracts.mentions(path.Base(p.env.files.Name(name)))
}

// Run runs every job and assembles the report.
func (p *Plan) Run(ctx context.Context) (*reports.Report, error) {
	parts, err := p.Parts(ctx)
	if err != nil {
		return nil, err
	}
	return p.Report(parts), nil
}

// Parts runs every job, and returns the part of each of its Results.
func (p *Plan) Parts(ctx context.Context) ([]*reports.Part, error) {
	results, err := p.Results(ctx, nil)
	return PartsOf(results), err
}

// A Result is a job and what it found.
type Result struct {
	Job  Job
	Part *reports.Part
}

// PartsOf returns the part of each result.
func PartsOf(results []Result) []*reports.Part {
	var parts []*reports.Part
	for _, result := range results {
		parts = append(parts, result.Part)
	}
	return parts
}

// A FeedWrapper puts something of its own around the feed of a job. It is called from one goroutine.
type FeedWrapper func(Job, Feed) Feed

// Results runs every job. The results are those of the plan's jobs, in order; then those of the tables of each
// migration; and last, with no job, what kept others from being planned. wrap may be nil.
func (p *Plan) Results(ctx context.Context, wrap FeedWrapper) ([]Result, error) {
	if wrap == nil {
		wrap = unwrapped
	}
	refusals := &reports.Part{PartFacts: p.refusals.PartFacts}
	refusals.Tally.Merge(p.refusals.Tally.Entries()...)
	var results, ofTables []Result
	for _, job := range p.Jobs {
		if p.env.guard.Tripped() {
			// The run is blocked already, and CUE's evaluator may yet take the process down.
			results = append(results, Result{Job: job, Part: reports.NewPart("", "")})
			refusals.Tally.Add(reports.NothingChecked, reports.OutcomeBlocked, reports.Violation{
				Position: job.Terms().Contract.At(""),
				Message:  "this contract was not run, since another went past a limit",
			})
			continue
		}
		found, err := p.run(ctx, job, wrap)
		if err != nil {
			return nil, err
		}
		results = append(results, found[0])
		ofTables = append(ofTables, found[1:]...)
	}
	if p.env.Base != nil {
		if err := p.ExcuseOldFaults(ctx, PartsOf(results), p.atBase); err != nil {
			return nil, err
		}
	}
	return slices.Concat(results, ofTables, []Result{{Part: refusals}}), nil
}

func unwrapped(_ Job, feed Feed) Feed { return feed }

// run returns the result of a job, and then those of its tables, if it has any.
func (p *Plan) run(ctx context.Context, job Job, wrap FeedWrapper) ([]Result, error) {
	feed := p.cachingFeed()
	defer feed.cache.Close()
	switch job := job.(type) {
	case *MigrationJob:
		return job.run(ctx, feed, wrap)
	case *FileJob:
		feed.cache = nil // it reads each file once, so to keep one would only take room
	}
	part, err := job.Run(ctx, wrap(job, feed))
	return []Result{{Job: job, Part: part}}, err
}

// Report assembles the parts of the plan's jobs.
func (p *Plan) Report(parts []*reports.Part) *reports.Report {
	kind := p.kind
	if p.env.Base != nil {
		kind = reports.KindShape // it lets faults stand, so it is no evidence
	}
	return reports.Assemble(reports.Draft{Kind: kind, Request: &p.request, Parts: parts, Bindings: p.Bindings()})
}
