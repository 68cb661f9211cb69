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

// judgeSides runs a job whose rules have its sides, its evidence and its input in view.
func (r *jobRun) judgeSides(ctx context.Context) {
	c, scope := r.Contract, &checks.Scope{}
	readable := r.addDocuments(ctx, scope, r.Evidence)
	rest := r.rules
	var sidesRead bool
	switch sides := slices.Concat(r.Source, r.Derived); {
	case !r.runnable():
		r.addDocuments(ctx, scope, sides)
		return
	case c.Reconciles() || slices.ContainsFunc(sides, func(a Artifact) bool { return !a.HoldsDocuments() }) ||
		slices.ContainsFunc(c.Assertions, func(a contracts.Assertion) bool { return a.On == reports.RoleSource }):
		rest, sidesRead = r.reconcileSides(ctx, scope)
		if len(r.Derived) == 0 {
			r.judgeFiles(ctx, r.subjects(), false)
		}
	default:
		sidesRead = r.addDocuments(ctx, scope, sides)
		if sidesRead && readable {
			r.judgeFiles(ctx, r.subjects(), false)
		}
	}
	r.addTerms(scope)
	if !readable || !sidesRead {
		return
	}
	artifact := slices.Concat(r.Derived, r.Evidence, r.Source, []Artifact{{Path: c.Path}})[0].Path
	for _, rule := range rest {
		rule.Apply(r.facts(artifact, scope), r.once)
	}
	if r.main {
		r.listUnjudged(scope)
	}
}

// listUnjudged says which of an input's other artifacts nothing looked at. Only evidence may be there to be
// bound alone.
func (r *jobRun) listUnjudged(scope *checks.Scope) {
	for _, a := range r.Evidence {
		judged := slices.ContainsFunc(r.plan.Jobs, func(j *Job) bool {
			return j.Input == r.Input && !j.Contract.Reconciles() && slices.Contains(j.subjects(), a)
		})
		switch {
		case judged || scope.Used(a.Path):
		case a.Kind == "evidence":
			r.part.Notef("%s was read and bound, and no rule judged it.", a.Path)
		default:
			r.once.Add(allApplied.Rule(), reports.Unsettled, reports.Violation{
				Position: reports.Position{Path: a.Path},
				Message:  "nothing judges an artifact of the kind " + a.Kind,
				Hint:     "give it the kind source, derived or evidence, in lower case, or a rule that reads it",
			})
		}
	}
}

// runnable reports whether the job's artifacts are those that its contract needs.
func (r *jobRun) runnable() bool {
	c := r.Contract
	var message string
	switch {
	case c.Reconciles() && (len(r.Source) == 0 || len(r.Derived) == 0):
		message = "the contract maps fields, and the input lacks a source or a derived artifact"
	case len(c.Sets) > 0:
		message = "a contract with sets finds its own files: run it with `validator check --contract`"
	case !c.HasCheck() && len(r.Rules) == 0:
		message = "there are no field_mappings, rules or schema to apply"
	case !c.Reconciles() && len(r.Schemas)+len(c.Assertions) > 0 && len(r.Derived)+len(r.Evidence) == 0:
		message = "there is no derived artifact for the schema or assertions to judge"
	default:
		return true
	}
	r.once.Add(unsupportedContract.Rule(), reports.Review, reports.Violation{Position: c.At(""), Message: message})
	return false
}

// subjects returns the artifacts that a schema judges outside a reconciliation: the derived ones
// and those of an open kind, or else the evidence.
func (j *Job) subjects() []Artifact {
	if len(j.Schemas)+len(j.Contract.Assertions) == 0 {
		return nil
	}
	subjects := slices.DeleteFunc(slices.Concat(j.Derived, j.Evidence), func(a Artifact) bool {
		return a.Kind == "evidence"
	})
	if len(subjects) == 0 {
		return j.Evidence
	}
	return subjects
}

// addDocuments reads artifacts whole and lets paths start at them. It reports whether all could be read.
func (r *jobRun) addDocuments(ctx context.Context, scope *checks.Scope, artifacts []Artifact) bool {
	readable := true
	for _, a := range artifacts {
		value, summary, err := r.whole(ctx, a, nil)
		if err != nil {
			r.unreadable(a, err)
			readable = false
			continue
		}
		r.part.Read(a.Path, summary)
		document := checks.Document{Path: a.Path, Value: value}
		if a.Role != reports.RoleEvidence {
			scope.Add(string(a.Role), document)
			continue
		}
		stem, _, _ := strings.Cut(path.Base(a.Path), ".")
		stem = strings.ReplaceAll(stem, "-", "_")
		if value.Field(stem).Kind() == data.Absent {
			scope.Add(stem, document)
		}
		scope.AddFields(document)
	}
	return readable
}

// whole returns an artifact as one value: its document, or else the list of its documents or records.
func (r *jobRun) whole(ctx context.Context, a Artifact, columns []string) (data.Value, reports.Summary, error) {
	if a.HoldsDocuments() && a.Kind != lookupKind {
		documents, err := r.feed.Documents(a)
		if err != nil {
			return data.Value{}, reports.Summary{}, err
		}
		if len(documents) > 1 {
			return data.NewList(documents...), summaryOf(a.Kind, documents), nil
		}
		return documents[0], summaryOf(a.Kind, documents), nil
	}
	records, err := r.feed.Open(ctx, a, columns)
	if err != nil {
		return data.Value{}, reports.Summary{}, err
	}
	defer records.Close()
	var held holder
	result, err := r.scan(ctx, records, 0, held.consumer(r.plan.options.Limits, a.Path))
	if err != nil {
		return data.Value{}, reports.Summary{}, err
	}
	return data.NewList(held.records()...), result.summary(a.Kind), nil
}

// addTerms lets paths start at the contract's fields and the input's slots.
func (r *jobRun) addTerms(scope *checks.Scope) {
	c, input := r.Contract, r.Input
	seen := []string{string(reports.RoleSource), string(reports.RoleDerived)}
	addFields := func(document checks.Document) {
		for i, name := range document.Value.Names() {
			if !slices.Contains(seen, name) {
				scope.Add(name, checks.Document{Path: document.Path, Value: document.Value.Items()[i]})
				seen = append(seen, name)
			}
		}
	}
	addFields(checks.Document{Path: c.Path, Value: c.Document})
	if input == nil {
		return
	}
	if c.Path != input.Path {
		r.part.Read(c.Path, summaryOf("contract", []data.Value{c.Document}))
	}
	addFields(checks.Document{Path: input.Path, Value: input.Document.Field("validation_contract")})
	scope.AddFields(checks.Document{Path: input.Path, Value: input.Document})
	pack := input.Document.Field("evidence_pack")
	scope.AddFields(checks.Document{Path: input.Path, Value: pack})
	if r.main {
		r.listUnchecked(input, pack)
	}
}

func (r *jobRun) listUnchecked(input *contracts.Input, pack data.Value) {
	for i, value := range pack.Items() {
		if value.IsText() {
			r.part.Notef(
				"The evidence pack's %s is prose, not a rule: %s",
				pack.Names()[i],
				reports.Clip(value.Text(), 200),
			)
		}
	}
	criteria := input.Document.Field("acceptance_criteria")
	prose := criteria.Items()
	if criteria.Text() != "" {
		prose = []data.Value{criteria}
	}
	for i, criterion := range prose {
		v := reports.Violation{
			Position: criterion.Position(input.Path),
			Field:    "acceptance_criteria",
			Message:  "no rule checks this criterion",
			Hint:     "state it under acceptance_criteria.rules, or keep prose in the evidence pack",
		}
		if criteria.Kind() == data.Object {
			v.Field += "." + criteria.Names()[i]
		}
		if v.Field != "acceptance_criteria.rules" {
			r.once.Add(allApplied.Rule(), reports.Unsettled, v)
		}
	}
}
