package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A DataJob judges derived data with its source and evidence in view. Every reconciliation is one,
// and so is every job of an input file.
type DataJob struct {
	JobTerms
	Source, Derived, Evidence []Artifact
	// Referenced holds the other data sets that the contract's references name.
	Referenced []Artifact
	Policy     contracts.MappingPolicy
	// Input is the file that the job comes from, or nil.
	Input *contracts.Input

	// jobsOfInput is set in the one job of an input that answers for the input itself. It lists all of them.
	jobsOfInput []*DataJob
}

// Artifacts implements Job.
func (j *DataJob) Artifacts() []Artifact {
	return slices.Concat(j.Source, j.Derived, j.Lookups, j.Evidence, j.Referenced)
}

// Copy implements Job.
func (j *DataJob) Copy() Job {
	job := *j
	job.JobTerms = j.copy()
	if j.Input != nil {
		job.Input = new(*j.Input)
	}
	return &job
}

// Run implements Job.
func (j *DataJob) Run(ctx context.Context, feed Feed) (*reports.Part, error) {
	part, err := runJob(ctx, j, feed, func(r *jobRun) { (&dataRun{jobRun: r, job: j}).judge(ctx) })
	if err == nil && j.Input != nil {
		j.finishInputReport(part)
	}
	return part, err
}

// A dataRun is one run of a DataJob.
type dataRun struct {
	*jobRun
	job *DataJob
	// scope is what the paths of rules can start at.
	scope checks.Scope
}

func (r *dataRun) judge(ctx context.Context) {
	j := r.job
	sides := slices.Concat(j.Source, j.Derived)
	evidenceRead := r.addToScope(ctx, j.Evidence)
	if reason := j.whyNotRunnable(); reason != "" {
		r.add(unsupportedContract, reports.Review, reports.Violation{Position: j.Contract.At(""), Message: reason})
		r.addToScope(ctx, sides) // so that the report is bound to them
		return
	}
	var sidesRead bool
	remaining := r.rules
	if j.streamsSides() {
		remaining, sidesRead = r.streamSides(ctx)
		if len(j.Derived) == 0 {
			r.judgeFiles(ctx, j.subjects(), nil)
		}
	} else {
		sidesRead = r.addToScope(ctx, sides)
		if sidesRead && evidenceRead {
			r.judgeFiles(ctx, j.subjects(), nil)
		}
	}
	r.addTermsToScope()
	if !evidenceRead || !sidesRead {
		return
	}
	r.checkReferences(ctx)
	for _, rule := range remaining {
		rule.Apply(r.facts(j.mainPath(), &r.scope), &r.part.Tally)
	}
	if j.jobsOfInput != nil {
		r.reportUnjudgedArtifacts()
	}
}

// whyNotRunnable says why the job's artifacts are not those that its contract needs, or returns "".
func (j *DataJob) whyNotRunnable() string {
	c := j.Contract
	switch {
	case c.Reconciles() && (len(j.Source) == 0 || len(j.Derived) == 0):
		return "the contract maps fields, and the input lacks a source or a derived artifact"
	case c.IsMigration():
		return "a contract with tables finds its own: run it with `validator check --contract`"
	case len(c.Sets) > 0:
		return "a contract with sets finds its own files: run it with `validator check --contract`"
	case !c.HasCheck() && len(j.Rules) == 0:
		return "there are no field_mappings, rules or schema to apply"
	case !c.Reconciles() && len(j.Schemas)+len(c.Assertions) > 0 && len(j.Derived)+len(j.Evidence) == 0:
		return "there is no derived artifact for the schema or assertions to judge"
	default:
		return ""
	}
}

// streamsSides reports whether the sides are read record by record, and not as whole documents.
func (j *DataJob) streamsSides() bool {
	isTable := func(a Artifact) bool { return !a.HoldsDocuments() }
	onSource := func(a contracts.Assertion) bool { return a.On == reports.RoleSource }
	return j.Contract.Reconciles() ||
		slices.ContainsFunc(slices.Concat(j.Source, j.Derived), isTable) ||
		slices.ContainsFunc(j.Contract.Assertions, onSource)
}

// subjects returns the artifacts that a schema judges outside a reconciliation: the derived ones
// and those of an open kind, or else the evidence.
func (j *DataJob) subjects() []Artifact {
	if len(j.Schemas)+len(j.Contract.Assertions) == 0 {
		return nil
	}
	isEvidence := func(a Artifact) bool { return a.Kind == evidenceKind }
	if subjects := slices.DeleteFunc(slices.Concat(j.Derived, j.Evidence), isEvidence); len(subjects) > 0 {
		return subjects
	}
	return j.Evidence
}

// mainPath returns the artifact that a rule's result counts against when the rule names none.
func (j *DataJob) mainPath() string {
	if artifacts := slices.Concat(j.Derived, j.Evidence, j.Source); len(artifacts) > 0 {
		return artifacts[0].Path
	}
	return j.Contract.Path
}

// addToScope reads artifacts whole and lets paths start at them. It reports whether all could be read.
func (r *dataRun) addToScope(ctx context.Context, artifacts []Artifact) bool {
	allRead := true
	for _, a := range artifacts {
		value, summary, err := r.readWhole(ctx, a, nil)
		if err != nil {
			r.blockOn(a, err)
			allRead = false
			continue
		}
		r.part.Read(a.Path, summary)
		document := checks.Document{Path: a.Path, Value: value}
		if a.Role == reports.RoleEvidence {
			r.addEvidenceToScope(document)
		} else {
			r.scope.Add(string(a.Role), document)
		}
	}
	return allRead
}

// addEvidenceToScope lets paths start at a document's fields, and at its file name: test-log.json is test_log.
func (r *dataRun) addEvidenceToScope(document checks.Document) {
	stem, _, _ := strings.Cut(path.Base(document.Path), ".")
	stem = strings.ReplaceAll(stem, "-", "_")
	if document.Value.Field(stem).Kind() == data.Absent {
		r.scope.Add(stem, document)
	}
	r.scope.AddFields(document)
}

// addTermsToScope lets paths start at the contract's fields and the input's. The first to have a name keeps it.
func (r *dataRun) addTermsToScope() {
	c, input := r.Contract, r.job.Input
	taken := []string{string(reports.RoleSource), string(reports.RoleDerived)}
	addFields := func(path string, document data.Value) {
		for i, name := range document.Names() {
			if !slices.Contains(taken, name) {
				r.scope.Add(name, checks.Document{Path: path, Value: document.Items()[i]})
				taken = append(taken, name)
			}
		}
	}
	addFields(c.Path, c.Document)
	if input == nil {
		return
	}
	if c.Path != input.Path {
		r.part.Read(c.Path, summaryOf("contract", []data.Value{c.Document}))
	}
	addFields(input.Path, input.Document.Field("validation_contract"))
	r.scope.AddFields(checks.Document{Path: input.Path, Value: input.Document})
	r.scope.AddFields(checks.Document{Path: input.Path, Value: input.Document.Field("evidence_pack")})
	if r.job.jobsOfInput != nil {
		r.reportProse(input)
	}
}
