package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// An origin says who named a location. Only the caller may name one outside the project root.
type origin bool

const (
	byCaller  origin = true
	byProject origin = false
)

// planRequest plans the caller's request, or an entry of validator.cue.
func (p *Plan) planRequest(r reports.Request, from origin) {
	if r.Input != "" {
		p.planInput(r, from)
		return
	}
	contract := &compiled{Contract: sameNames(r)}
	if r.Contract != "" {
		contract = p.contract(r.Contract)
	}
	if r.Schema != "" {
		contract = p.schemaContract(r)
	}
	if contract == nil {
		return
	}
	var job Job
	var err error
	if p.isMigration(contract.Contract, r, from) {
		job, err = p.newMigrationJob(contract, r, from)
	} else {
		job, err = p.newJob(p.newTerms(contract, r), r, from)
	}
	switch {
	case err != nil:
		p.refuse(InputValid, "", "", err)
	case !contract.HasCheck():
		p.refuse(
			ContractValid,
			contract.Path,
			"contract",
			reports.Problemf(contract.At(""), "the contract has no check").
				WithHint("give it a schema, a json_schema, rules or field_mappings; "+
					"a definition applies only once it is named, as in schema: #Order"),
		)
	default:
		p.Jobs = append(p.Jobs, job)
	}
}

// sameNames is the contract of a reconciliation that names none.
func sameNames(r reports.Request) *contracts.Contract {
	c := &contracts.Contract{
		ID:            "same-names",
		Version:       "1",
		MapSameNames:  true,
		MappingPolicy: contracts.PolicyFail,
		Keyless:       r.Keyless,
		Ignore:        r.Ignore,
	}
	for _, pair := range r.Key {
		mapping := mappingOf(pair)
		c.Mappings = append(c.Mappings, mapping)
		c.RecordKey = append(c.RecordKey, mapping.DerivedPath)
	}
	for _, pair := range r.Map {
		c.Mappings = append(c.Mappings, mappingOf(pair))
	}
	return c
}

// mappingOf reads NAME or SOURCE_NAME=DERIVED_NAME.
func mappingOf(pair string) contracts.Mapping {
	from, to, renamed := strings.Cut(pair, "=")
	if !renamed {
		to = from
	}
	return contracts.Mapping{SourcePath: strings.TrimSpace(from), DerivedPath: strings.TrimSpace(to), Inferred: true}
}

// newTerms returns the terms of a job. They hold a copy of the contract, with the request's settings filled in.
func (p *Plan) newTerms(contract *compiled, r reports.Request) JobTerms {
	c := *contract.Contract
	c.ID = cmp.Or(c.ID, defaultID(&c))
	c.Version = cmp.Or(c.Version, "unknown")
	p.applySettings(&c, r)
	if c.Accepted != "" {
		p.Named.Accepted = append(p.Named.Accepted, p.name(c.Accepted))
	}
	return JobTerms{Contract: &c, Schemas: contract.schemas, Rules: c.Rules, Lookups: p.locateLookups(&c), env: p.env}
}

// defaultID gives Railyard's names to a contract that has none.
func defaultID(c *contracts.Contract) string {
	if c.Reconciles() {
		return "field-mapping-contract"
	}
	return "validation-contract"
}

// newJob chooses the kind of job, and finds its files: those of the request, or else the contract's own.
func (p *Plan) newJob(terms JobTerms, r reports.Request, from origin) (Job, error) {
	c := terms.Contract
	hasSides := len(r.Source)+len(r.Derived)+len(c.Source.Paths)+len(c.Derived.Paths) > 0
	// --encoding is written to the contract's files and to its source alike, so ask what the contract itself says.
	ownStorage := slices.DeleteFunc(c.Given(), func(name string) bool { return !c.Has(name) })
	switch {
	case hasSides && len(r.Paths) == 0 && len(ownStorage) > 0:
		return nil, reports.Problemf(c.At(ownStorage[0]), "%s has no effect on source or derived", ownStorage[0]).
			WithHint("write it under source: or derived:")
	case c.Reconciles() && len(r.Paths) > 0:
		return nil, reports.Problemf(c.At("field_mappings"),
			"this contract compares derived data with its source, so it takes no list of files").
			WithHint("run `validator reconcile SOURCE DERIVED --contract " + c.Path + "`")
	case len(r.Source) > 0 && !c.Reconciles():
		return nil, reports.Problemf(c.At(""), "the contract compares no fields").
			WithHint("add field_mappings, or record_key to compare the fields that have the same name")
	case len(c.Sets) > 0 && (hasSides || c.Reconciles() || len(r.Paths) > 0):
		return nil, reports.Problemf(c.At("sets"), "this contract finds its own files").
			WithHint("name none, and choose the project with --project-root")
	case len(c.Files) > 0 && len(r.Derived) > 0:
		return nil, reports.Problemf(c.At("files"), "nothing would judge these files beside the derived data").
			WithHint("name no derived data, or take files out of the contract")
	case len(c.Sets) > 0:
		return p.newSetJob(terms)
	case c.Reconciles(), hasSides && len(r.Paths) == 0, len(c.References) > 0 && len(r.Paths)+len(c.Files) == 0:
		return p.newRequestedDataJob(terms, r, from)
	default:
		return p.newFileJob(terms, r.Paths, from)
	}
}

func (p *Plan) newFileJob(terms JobTerms, locations []string, from origin) (Job, error) {
	c := terms.Contract
	if len(locations) == 0 {
		locations, from = c.Files, byProject
	}
	p.Named.Files = append(p.Named.Files, p.names(locations)...)
	if len(locations) == 0 && c.HasCheck() {
		p.Named.NeedsFiles = true
		return nil, reports.Problemf(c.At(""), "no files were named for this contract").
			WithHint("name them after it on the command line, or as files: [...] in validator.cue")
	}
	found, err := p.find(locations, Artifact{Role: reports.RoleArtifact, Storage: c.Storage, origin: from}, c)
	return &FileJob{JobTerms: terms, Files: found.artifacts, passedOver: found.passedOver}, err
}

func (p *Plan) newRequestedDataJob(terms JobTerms, r reports.Request, from origin) (Job, error) {
	c := terms.Contract
	job, err := p.newDataJob(terms, r.Source, r.Derived, from)
	switch {
	case err != nil:
		return nil, err
	case c.Reconciles() && (len(job.Source) == 0 || len(job.Derived) == 0):
		return nil, reports.Problemf(c.At(""), "the contract needs a source and a derived data set").
			WithHint("add source: path: and derived: path: to it, " +
				"or run `validator reconcile SOURCE DERIVED --contract " + c.Path + "`")
	case c.LeavesKeyToCatalog() && !slices.ContainsFunc(slices.Concat(job.Source, job.Derived), mayDeclareKey):
		return nil, requestProblem("a reconciliation needs a contract or a key",
			"add --key COLUMN, --keyless or --contract FILE")
	}
	return job, nil
}

// newDataJob takes each side from the caller, or else from the contract.
func (p *Plan) newDataJob(terms JobTerms, sources, derived []string, from origin) (*DataJob, error) {
	c := terms.Contract
	sourceLike := Artifact{Role: reports.RoleSource, Storage: c.Source.Storage, origin: from}
	derivedLike := Artifact{Role: reports.RoleDerived, Storage: c.Derived.Storage, origin: from}
	if !c.Reconciles() && len(terms.Schemas)+len(c.Assertions)+len(c.References) == 0 {
		sourceLike.beside = stream.BesideJudged // rules alone see the whole of each document
		derivedLike.beside = stream.BesideJudged
	}
	if len(sources) == 0 {
		sources = ownSource(c)
		sourceLike.origin = byProject
	}
	if len(derived) == 0 {
		derived, derivedLike.origin = c.Derived.Paths, byProject
	}
	p.Named.Add(Named{
		Source:       p.names(sources),
		Derived:      p.names(derived),
		NeedsSource:  c.Reconciles() && len(sources) == 0,
		NeedsDerived: c.Reconciles() && len(derived) == 0,
	})
	sourceFound, sourceErr := p.find(sources, sourceLike, c)
	derivedFound, derivedErr := p.find(derived, derivedLike, c)
	referenced, referencedErr := p.locateReferences(c)
	job := &DataJob{
		JobTerms:   terms,
		Referenced: referenced,
		Policy:     c.MappingPolicy,
		Source:     sourceFound.artifacts,
		Derived:    derivedFound.artifacts,
	}
	return job, errors.Join(sourceErr, derivedErr, referencedErr)
}

// ownSource returns the source that a contract names, in our form or in Railyard's.
func ownSource(c *contracts.Contract) []string {
	if c.Source.Paths == nil && c.Reconciles() && c.SourceFile != "" {
		return []string{c.SourceFile}
	}
	return c.Source.Paths
}

func (p *Plan) locateLookups(c *contracts.Contract) []Artifact {
	var artifacts []Artifact
	for _, name := range c.Document.Field("lookups").Names() {
		lookup := c.Lookups[name]
		if lookup.Path == "" {
			continue // its values are written out
		}
		location := p.name(lookup.Path)
		p.Named.Lookups = append(p.Named.Lookups, location)
		artifacts = append(artifacts, Artifact{
			Path:      location,
			Role:      reports.RoleSource,
			Kind:      lookupKind,
			Storage:   lookup.Storage,
			group:     name,
			redaction: redactionOf(c, ""),
		})
	}
	// The known differences set what passes, as a lookup does, and so they are a term under the gate too.
	if c.Accepted != "" {
		location := p.name(c.Accepted)
		p.Named.Lookups = append(p.Named.Lookups, location)
		artifacts = append(artifacts, Artifact{
			Path:      location,
			Role:      reports.RoleSource,
			Kind:      acceptedKind,
			redaction: redactionOf(c, ""),
		})
	}
	return artifacts
}
