package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A MigrationJob compares all the tables of two databases, workbooks or folders. Which tables there are
// is known only when it runs. It then makes a DataJob for each pair of them.
type MigrationJob struct {
	JobTerms
	Source, Derived Artifact

	// entries holds the compiled contract of each entry under `tables`.
	entries map[*contracts.Table]*compiled
	// others lists the files in a side that is a folder, and what the entries read besides their tables.
	others []Artifact
}

// Artifacts implements Job.
func (j *MigrationJob) Artifacts() []Artifact {
	return slices.Concat([]Artifact{j.Source, j.Derived}, j.others)
}

// Copy implements Job.
func (j *MigrationJob) Copy() Job {
	job := *j
	job.JobTerms = j.copy()
	return &job
}

// Run implements Job. It gives all findings in one part, where Plan.Results gives each table a part of its own.
func (j *MigrationJob) Run(ctx context.Context, feed Feed) (*reports.Part, error) {
	results, err := j.run(ctx, feed, unwrapped)
	if err != nil {
		return nil, err
	}
	whole := results[0].Part
	for _, table := range results[1:] {
		whole.Tally.Absorb(&table.Part.Tally)
	}
	return whole, nil
}

// ownSides returns the source and the derived data of a request, or else of its contract, and who named each.
func (p *Plan) ownSides(c *contracts.Contract, r reports.Request, from origin) (sources, derived []Artifact) {
	side := func(named, own []string, like Artifact) []Artifact {
		like.origin = from
		if len(named) == 0 {
			named, like.origin = own, byProject
		}
		like.Kind = string(like.Role)
		var artifacts []Artifact
		for _, name := range p.names(named) {
			like.Path = name
			artifacts = append(artifacts, like)
		}
		return artifacts
	}
	sources = side(r.Source, c.Source.Paths, Artifact{Role: reports.RoleSource, Storage: c.Source.Storage})
	derived = side(r.Derived, c.Derived.Paths, Artifact{Role: reports.RoleDerived, Storage: c.Derived.Storage})
	return sources, derived
}

// isMigration reports whether a request is for all the tables of its sides. It is if its contract has `tables`,
// or if it gives no key and each side can hold several.
func (p *Plan) isMigration(c *contracts.Contract, r reports.Request, from origin) bool {
	if c.Path != "" || !c.LeavesKeyToCatalog() {
		return c.IsMigration() && len(r.Paths) == 0
	}
	isCollection := func(side []Artifact) bool {
		return len(side) == 1 && source.IsCollection(p.env.files, side[0].ref())
	}
	sources, derived := p.ownSides(c, r, from)
	return isCollection(sources) && isCollection(derived)
}

func (p *Plan) newMigrationJob(contract *compiled, r reports.Request, from origin) (*MigrationJob, error) {
	job := &MigrationJob{JobTerms: p.newTerms(contract, r), entries: contract.entries}
	c := job.Contract
	sources, derived := p.ownSides(c, r, from)
	p.Named.Add(Named{
		Source:       pathsOf(sources),
		Derived:      pathsOf(derived),
		NeedsSource:  len(sources) == 0,
		NeedsDerived: len(derived) == 0,
	})
	switch {
	case len(sources) != 1 || len(derived) != 1:
		return nil, reports.Problemf(c.At("tables"), "the contract needs one source and one derived location").
			WithHint("add source: path: and derived: path: to it, " +
				"or run `validator reconcile SOURCE DERIVED --contract " + c.Path + "`")
	case len(r.Map) > 0:
		return nil, requestProblem("--map cannot say which table it is for",
			"write field_mappings under tables in a contract: `validator init --from SOURCE DERIVED` drafts one")
	}
	job.Source, job.Derived = sources[0], derived[0]
	problems := []error{p.addSide(job, job.Source), p.addSide(job, job.Derived)}
	// What the tables read besides their sides must be known before the run, to those who guard it.
	for _, entry := range slices.Concat([]*contracts.Table{nil}, c.Tables) {
		if entry != nil && entry.Skip != "" {
			continue
		}
		terms := job.termsFor(p, job.Contract.ForTable("", entry), entry)
		referenced, err := p.locateReferences(terms.Contract)
		problems = append(problems, err)
		job.others = slices.Concat(job.others, terms.Lookups, referenced)
	}
	return job, errors.Join(problems...)
}

// addSide checks that a side can stand for tables, and notes its files if it is a folder.
func (p *Plan) addSide(job *MigrationJob, side Artifact) error {
	location := source.ParseLocation(side.Path)
	if location.Part != "" && !source.IsCollection(p.env.files, side.ref()) {
		const message = "this is one table, and the contract is for several"
		return reports.Problemf(reports.Position{Path: side.Path}, message).
			WithHint("leave out the # and what follows it")
	}
	folder := side.ref()
	folder.Path = location.File
	info, err := p.env.files.Stat(folder)
	if location.File == "" || err != nil || !info.IsDir() {
		return nil //nolint:nilerr // a file that is not there blocks the run when it is read
	}
	names, err := p.env.files.Below(folder, "**")
	for _, name := range names {
		side.Path = name
		job.others = append(job.others, side)
	}
	return err
}

// termsFor returns the terms of one table, from its contract and its entry, which may be nil.
func (j *MigrationJob) termsFor(p *Plan, c *contracts.Contract, entry *contracts.Table) JobTerms {
	contract := &compiled{Contract: c}
	if entry != nil {
		contract.schemas = j.entries[entry].schemas
	}
	return p.newTerms(contract, reports.Request{})
}

func pathsOf(artifacts []Artifact) []string {
	paths := make([]string, len(artifacts))
	for i, artifact := range artifacts {
		paths[i] = artifact.Path
	}
	return paths
}

// isReadIn reports whether a report has read both sides of the job, given what it is bound to.
func (j *MigrationJob) isReadIn(bindings []reports.Binding) bool {
	isRead := func(side Artifact) bool {
		return slices.ContainsFunc(bindings, func(binding reports.Binding) bool {
			rest, within := strings.CutPrefix(binding.Path, side.Path)
			return binding.Role == side.Role && within && (rest == "" || rest == "#*" || rest[0] == '/')
		})
	}
	return isRead(j.Source) && isRead(j.Derived)
}
