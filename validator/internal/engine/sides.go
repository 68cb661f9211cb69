package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A side is the source or the derived data of a run.
type side struct {
	role      reports.Role
	artifacts []Artifact
	recordChecks
	wanted  []string // the names that find a table's header
	keep    int
	first   Records // the first artifact, if it was opened for its header
	results []*scanned
	err     error // why the artifact after the last result could not be read
}

// reconcileSides compares the sides and applies the checks of single records to them.
// It adds the sides to scope, and returns the rules that are still to be applied, or false if it got no further.
func (r *jobRun) reconcileSides(ctx context.Context, scope *checks.Scope) (rest []*rules.Rule, ok bool) {
	rest = slices.Clone(r.rules)
	sides := []*side{r.newSide(reports.RoleSource, r.Source, &rest), r.newSide(reports.RoleDerived, r.Derived, &rest)}
	defer func() {
		for _, s := range sides {
			if s.first != nil {
				s.first.Close()
			}
		}
	}()
	var run *reconcile.Run
	if r.Contract.Reconciles() {
		run = r.startReconciliation(ctx, sides)
		if run == nil {
			return nil, false
		}
		defer run.Close()
	}
	var readers sync.WaitGroup
	var relay crash.Relay
	for _, s := range sides {
		readers.Go(func() {
			defer relay.Catch()
			r.readSide(ctx, s, run)
		})
	}
	readers.Wait()
	relay.Raise()
	if sourceRead, derivedRead := r.account(sides[0]), r.account(sides[1]); !sourceRead || !derivedRead {
		return nil, false
	}
	if run != nil {
		if err := run.Finish(ctx, r.part); err != nil {
			r.part.Tally.AddError(ArtifactRead.Rule(), reports.Unjudged, r.Derived[0].Path, err)
		}
	}
	for _, s := range sides {
		r.judgeSide(s, scope)
	}
	return rest, true
}

// newSide takes from rest the rules that go over every record of the side.
func (r *jobRun) newSide(role reports.Role, artifacts []Artifact, rest *[]*rules.Rule) *side {
	s := &side{
		role:         role,
		artifacts:    artifacts,
		recordChecks: recordChecks{jobRun: r, assertions: rules.NewAssertions(r.Contract, role, r.tables, r.once)},
	}
	if role == reports.RoleDerived {
		s.schemas = r.Schemas
	}
	*rest = slices.DeleteFunc(*rest, func(rule *rules.Rule) bool {
		streamed := rule.OverSide(role)
		s.keep = max(s.keep, rule.RecordsNeeded(role))
		if streamed == nil || len(artifacts) == 0 {
			return false
		}
		s.streamed = append(s.streamed, streamed)
		return true
	})
	s.wanted = append(reconcile.Columns(r.Contract, role), s.columns()...)
	return s
}

func (r *jobRun) startReconciliation(ctx context.Context, sides []*side) *reconcile.Run {
	if !r.sourcesAreNotOutputs() {
		return nil
	}
	contract := r.Contract
	if contract.MapSameNames {
		source := r.namesOf(ctx, sides[0])
		derived := reconcile.Names{}
		if sides[0].err == nil {
			derived = r.namesOf(ctx, sides[1])
		}
		if !r.account(sides[0]) || !r.account(sides[1]) {
			return nil
		}
		contract = reconcile.WithSameNames(contract, source, derived)
	}
	run, err := reconcile.New(reconcile.Setup{
		Contract: contract,
		Policy:   r.Policy,
		Tables:   r.tables,
		Private:  r.screen.Private,
		Typed: !slices.ContainsFunc(r.Artifacts(), func(a Artifact) bool {
			return source.ParseLocation(a.Path).HasCells(source.As(a.Format))
		}),
		Shard:  r.plan.request.Shard,
		Memory: r.plan.options.Limits.Of(data.Memory),
		List:   r.plan.options.Differences,
	})
	if err != nil {
		r.once.AddError(ContractValid.Rule(), reports.Unjudged, contract.Path, err)
		return nil
	}
	r.screen = run.Screen()
	if watcher, ok := r.feed.(Watcher); ok {
		watcher.Reconciling(run)
	}
	if contract.SourceFile != "" &&
		!slices.ContainsFunc(r.Source, func(a Artifact) bool {
			return r.same(a, Artifact{Path: contract.SourceFile})
		}) {
		r.once.Add(allApplied.Rule(), reports.Unsettled, reports.Violation{
			Position: contract.At("source_path"),
			Field:    "source_path",
			Expected: contract.SourceFile,
			Observed: r.Source[0].Path,
			Message:  "the contract is for another source",
			Hint:     "give it that source, or correct its source_path",
		})
	}
	return run
}

func (r *jobRun) sourcesAreNotOutputs() bool {
	distinct := true
	for _, derived := range r.Derived {
		r.once.Checked(reconcile.TruthSource.Rule(), derived.Path)
		for _, source := range slices.Concat(r.Source, r.Lookups) {
			if r.same(source, derived) {
				distinct = false
				r.once.Add(reconcile.TruthSource.Rule(), reports.Failed, reports.Violation{
					Position: reports.Position{Path: derived.Path},
					Related: reports.Position{
						Path: source.Path,
					},
					Message: "the derived data is its own " + source.Kind,
				})
			}
		}
	}
	return distinct
}

// same reports whether two artifacts are one, by any spelling or link. A file with no part named may be any of
// its parts.
func (r *jobRun) same(a, b Artifact) bool {
	one, other := source.ParseLocation(a.Path), source.ParseLocation(b.Path)
	if !source.SamePart(one.Part, other.Part) {
		return false
	}
	if getenv := r.plan.options.Getenv; one.File == "" && other.File == "" {
		return one.Variable == other.Variable ||
			getenv != nil && getenv(one.Variable) != "" && getenv(one.Variable) == getenv(other.Variable)
	}
	return one.File != "" && other.File != "" &&
		r.plan.files.Among(tree.Ref{Path: one.File, Typed: a.typed}, tree.Ref{Path: other.File, Typed: b.typed})
}

func (r *jobRun) readSide(ctx context.Context, s *side, run *reconcile.Run) {
	if run != nil {
		defer run.End(s.role)
	}
	for _, artifact := range s.artifacts {
		var result *scanned
		result, s.err = r.readArtifact(ctx, s, artifact, run)
		if s.err != nil {
			return
		}
		s.results = append(s.results, result)
	}
}

func (r *jobRun) readArtifact(
	ctx context.Context,
	s *side,
	artifact Artifact,
	run *reconcile.Run,
) (_ *scanned, err error) {
	records := s.first
	s.first = nil
	if records == nil {
		records, err = r.feed.Open(ctx, artifact, s.wanted)
		if err != nil {
			return nil, err
		}
	}
	defer records.Close()
	var consumers []consumer
	if r.plan.leads() {
		consumers = s.consumers(artifact.Path)
	}
	if run == nil {
		return r.scan(ctx, records, s.keep, consumers...)
	}
	file := run.File(s.role, artifact.Path, records.Columns())
	result, err := r.scan(
		ctx,
		records,
		s.keep,
		append(consumers, func(*reports.Tally) func(data.Batch) error { return file.Sink() })...)
	if err != nil {
		return nil, err
	}
	return result, file.End()
}

// account records what was read of a side, and reports whether that was all of it.
func (r *jobRun) account(s *side) bool {
	for i, result := range s.results {
		summary := result.summary(s.artifacts[i].Kind)
		if len(r.screen.Redacted) > 0 {
			summary.Fields = nil // in a table that lacks its header, they are a row of data
		}
		r.part.Read(s.artifacts[i].Path, summary)
	}
	if ambiguity, ok := errors.AsType[*reconcile.Ambiguity](s.err); ok {
		r.once.Add(reconcile.Reading.Rule(), reports.Unjudged, ambiguity.Violation)
	} else if s.err != nil {
		r.unreadable(s.artifacts[len(s.results)], s.err)
	}
	return s.err == nil
}

// judgeSide counts what the checks of single records found, and lets rules see the side.
func (r *jobRun) judgeSide(s *side, scope *checks.Scope) {
	if len(s.results) == 0 {
		return
	}
	whole, path := s.results[0], s.artifacts[0].Path
	for _, result := range s.results[1:] {
		whole.tally.Absorb(&result.tally)
		whole.Document, whole.records = data.Value{}, whole.records+result.records
	}
	s.assertions.End(&whole.tally)
	s.end(path, &whole.tally)
	if whole.records == 0 && !r.Contract.AllowEmpty && !r.Contract.Reconciles() &&
		len(s.schemas)+s.assertions.Len() > 0 {
		whole.tally.Add(reconcile.Materialization.Rule(), reports.Unjudged, reports.Violation{
			Position: reports.Position{Path: path},
			Message:  "the file has no records",
		})
	}
	r.once.Absorb(&whole.tally)
	scope.Add(string(s.role), checks.Document{Path: path, Value: whole.document()})
}
