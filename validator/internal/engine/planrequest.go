package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// planRequest plans the caller's request or, with typed false, an entry of validator.cue.
func (p *Plan) planRequest(r reports.Request, typed bool) {
	if r.Input != "" {
		p.planInput(r, typed)
		return
	}
	var contract *compiled
	if r.Contract == "" {
		contract = &compiled{Contract: sameNames(r)}
	} else if contract = p.contract(r.Contract); contract == nil {
		return
	}
	job := p.newJob(contract, r)
	if err := job.locate(r, typed); err != nil {
		p.refuse(InputValid, "", "", err)
	} else if !contract.HasCheck() {
		p.refuse(ContractValid, contract.Path, "contract", errNoCheck(contract.Contract))
	} else {
		p.Jobs = append(p.Jobs, job)
	}
}

func errNoCheck(c *contracts.Contract) error {
	return reports.Problemf(c.At(""), "the contract has no check").
		WithHint(
			"give it a schema, a json_schema, rules or field_mappings; a definition applies " +
				"only once it is named, as in schema: #Order",
		)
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
	for i, pair := range slices.Concat(r.Key, r.Map) {
		source, derived, renamed := strings.Cut(pair, "=")
		if !renamed {
			derived = source
		}
		mapping := contracts.Mapping{
			SourcePath:  strings.TrimSpace(source),
			DerivedPath: strings.TrimSpace(derived),
			Inferred:    true,
		}
		c.Mappings = append(c.Mappings, mapping)
		if i < len(r.Key) {
			c.RecordKey = append(c.RecordKey, mapping.DerivedPath)
		}
	}
	return c
}

// newJob returns a job with no files yet. The request settles what the contract leaves open.
func (p *Plan) newJob(contract *compiled, r reports.Request) *Job {
	c := *contract.Contract
	c.Encoding = cmp.Or(c.Encoding, r.Encoding)
	c.Source.Encoding, c.Derived.Encoding = cmp.Or(
		c.Source.Encoding,
		r.Encoding,
	), cmp.Or(
		c.Derived.Encoding,
		r.DerivedEncoding,
	)
	c.Source.Decimal, c.Source.DateFormat = cmp.Or(
		c.Source.Decimal,
		r.Decimal,
	), cmp.Or(
		c.Source.DateFormat,
		r.DateFormat,
	)
	c.Source.Zone, c.Derived.Zone = cmp.Or(c.Source.Zone, r.Zone), cmp.Or(c.Derived.Zone, r.Zone)
	c.ID, c.Version = cmp.Or(c.ID, defaultID(&c)), cmp.Or(c.Version, "unknown")
	return &Job{Contract: &c, Schemas: contract.schemas, Rules: c.Rules, Policy: c.MappingPolicy, plan: p}
}

// defaultID gives Railyard's names to a contract that has none.
func defaultID(c *contracts.Contract) string {
	if c.Reconciles() {
		return "field-mapping-contract"
	}
	return "validation-contract"
}

// locate finds the job's files: those of the request, or else the contract's own.
func (j *Job) locate(r reports.Request, typed bool) error {
	c := j.Contract
	if err := j.locateSides(r.Source, r.Derived, typed); err != nil {
		return err
	}
	sided := len(j.Source)+len(j.Derived) > 0
	switch {
	case c.Reconciles() && len(r.Paths) > 0:
		return reports.Problemf(
			c.At("field_mappings"),
			"this contract compares derived data with its source, so it takes no list of files",
		).
			WithHint(
				"run `validator reconcile SOURCE DERIVED --contract " + c.Path + "`",
			)
	case c.Reconciles() && (len(j.Source) == 0 || len(j.Derived) == 0):
		return reports.Problemf(c.At(""), "the contract needs a source and a derived data set").
			WithHint(
				"add source: path: and derived: path: to it, or run `validator " +
					"reconcile SOURCE DERIVED --contract " + c.Path + "`",
			)
	case c.Path == "" && c.RecordKey == nil && !c.Keyless:
		return reports.Problemf(
			reports.Position{},
			"a reconciliation needs a contract or a key",
		).WithHint(
			"add --key COLUMN, --keyless or --contract FILE",
		)
	case len(r.Source) > 0 && !c.Reconciles():
		return reports.Problemf(
			c.At(""),
			"the contract compares no fields",
		).WithHint(
			"add field_mappings, or record_key to compare the fields that have the same name",
		)
	case len(c.Sets) > 0 && (sided || len(r.Paths) > 0):
		return reports.Problemf(
			c.At("sets"),
			"this contract finds its own files",
		).WithHint(
			"name none, and choose the project with --project-root",
		)
	case len(c.Sets) > 0:
		return j.locateSets()
	case sided && len(r.Paths) == 0:
		return nil
	}
	locations := r.Paths
	if len(locations) == 0 {
		locations, typed = c.Files, false
	}
	if len(locations) == 0 && c.HasCheck() {
		return reports.Problemf(
			c.At(""),
			"no files were named for this contract",
		).WithHint(
			"name them after it on the command line, or as files: [...] in validator.cue",
		)
	}
	var err error
	j.Source, j.Derived = nil, nil
	j.Files, err = j.expand(locations, Artifact{
		Role:    reports.RoleArtifact,
		Storage: contracts.Storage{Format: c.Format, Encoding: c.Encoding},
		typed:   typed,
	})
	return err
}

func listOf(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

// locateSides takes each side from the caller or else from the contract, and finds the lookups.
func (j *Job) locateSides(sources, derived []string, typed bool) error {
	c := j.Contract
	side := func(named, own []string, like Artifact) ([]Artifact, error) {
		like.typed = typed
		if len(named) == 0 {
			named, like.typed = own, false
		}
		return j.expand(named, like)
	}
	ownSource := c.Source.Paths
	if ownSource == nil && c.Reconciles() {
		ownSource = listOf(c.SourceFile)
	}
	var badSource, badDerived error
	j.Source, badSource = side(sources, ownSource, Artifact{Role: reports.RoleSource, Storage: c.Source.Storage})
	j.Derived, badDerived = side(derived, c.Derived.Paths, Artifact{
		Role:    reports.RoleDerived,
		Storage: c.Derived.Storage,
	})
	for _, name := range c.Document.Field("lookups").Names() {
		if lookup := c.Lookups[name]; lookup.Path != "" {
			j.Lookups = append(j.Lookups, Artifact{
				Path:    source.Name(j.plan.files, lookup.Path),
				Role:    reports.RoleSource,
				Kind:    lookupKind,
				Storage: lookup.Storage,
				set:     name,
			})
		}
	}
	return errors.Join(badSource, badDerived)
}

// expand returns an artifact like the given one for each file that the locations name, once.
func (j *Job) expand(locations []string, like Artifact) ([]Artifact, error) {
	var artifacts []Artifact
	var problems []error
	seen := map[string]bool{}
	like.Kind = cmp.Or(like.Kind, string(like.Role))
	for _, location := range locations {
		names, err := j.find(source.Name(j.plan.files, location), like)
		if len(names) == 0 && err == nil && (!j.Contract.AllowEmpty || like.Role != reports.RoleArtifact) {
			err = reports.Problemf(
				reports.Position{Path: location},
				"no file matches",
			).WithHint(
				"check the pattern: it starts at the project root, and ** crosses folders",
			)
		}
		problems = append(problems, err)
		for _, name := range names {
			like.Path = name
			if !seen[name] {
				seen[name], artifacts = true, append(artifacts, like)
			}
		}
	}
	return artifacts, errors.Join(problems...)
}

// find returns the files that a location stands for. One that does not exist is returned as it is, and fails
// when it is read.
func (j *Job) find(location string, like Artifact) ([]string, error) {
	files, ref := j.plan.files, tree.Ref{Path: location, Typed: like.typed}
	if part := source.ParseLocation(location).Part; part != "" {
		return []string{location}, nil
	}
	info, err := files.Stat(ref)
	switch {
	case err != nil && glob.IsPattern(location):
		return files.Glob(ref)
	case info == nil || !info.IsDir() || like.Role != reports.RoleArtifact:
		return []string{location}, nil
	}
	names, err := files.Below(ref, "**")
	return slices.DeleteFunc(names, func(name string) bool {
		return !source.ParseLocation(name).IsKnown() || name == j.Contract.Path
	}), err
}

func (j *Job) locateSets() error {
	c := j.Contract
	var problems []error
	for _, name := range c.Document.Field("sets").Names() {
		set, member := c.Sets[name], &Job{plan: j.plan}
		like := Artifact{
			Role:    reports.RoleArtifact,
			Kind:    name,
			Storage: contracts.Storage{Format: set.Format},
			set:     name,
		}
		for _, pattern := range set.Files {
			found, err := j.plan.files.Glob(tree.Ref{Path: pattern})
			problems = append(problems, err)
			for _, like.Path = range found {
				if !matchesAny(set.Exclude, like.Path) {
					member.Files = append(member.Files, like)
				}
			}
		}
		slices.SortFunc(member.Files, func(a, b Artifact) int { return strings.Compare(a.Path, b.Path) })
		member.Files = slices.Compact(member.Files)
		if len(member.Files) == 0 && !set.AllowEmpty && !c.AllowEmpty {
			at := c.Document.Field("sets").Field(name).Position(c.Path)
			problems = append(
				problems,
				reports.Problemf(
					at,
					"no file matches %s",
					strings.Join(set.Files, " or "),
				).WithHint(
					"check the pattern, or set allow_empty: true",
				),
			)
		}
		if len(member.Files) > 0 {
			j.Members = append(j.Members, j.memberWith(set.Contract, member.Files))
		}
	}
	return errors.Join(problems...)
}

// memberWith returns the job that judges each file of a set. With no usable contract, it only reads them.
func (j *Job) memberWith(contractPath string, files []Artifact) *Job {
	contract := &compiled{Contract: &contracts.Contract{Document: data.NewObject(nil, nil)}}
	if contractPath != "" {
		loaded := j.plan.contract(contractPath)
		if loaded != nil && (loaded.Reconciles() || len(loaded.Sets) > 0 || !loaded.HasCheck()) {
			j.plan.refuse(
				ContractValid,
				loaded.Path,
				"contract",
				reports.Problemf(
					loaded.At(""),
					"the contract of a set must judge single files",
				).WithHint(
					"give it a schema or rules, and no sets or mappings",
				),
			)
		} else if loaded != nil {
			contract = loaded
		}
	}
	member := j.plan.newJob(contract, reports.Request{})
	for _, file := range files {
		file.Format, file.Encoding = cmp.Or(file.Format, contract.Format), contract.Encoding
		file.Kind = cmp.Or(contract.ID, file.Kind)
		member.Files = append(member.Files, file)
	}
	return member
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name)
	})
}
