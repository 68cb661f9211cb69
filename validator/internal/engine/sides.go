package engine

import (
	"context"
	"errors"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A side is the source or the derived data of a run, while it is being read.
type side struct {
	role      reports.Role
	artifacts []Artifact
	checks    recordChecks
	columns   []string // the names that the contract uses, which find a table's header
	keep      int      // how many of the first records the rules need

	opened  DataSet // the first artifact, if it was opened for its header
	results []*scanned
	err     error // why the artifact after the last result could not be read
}

func (s *side) close() {
	if s.opened != nil {
		s.opened.Close()
	}
}

// streamSides reads both sides in one pass each. The pass feeds the reconciliation and the checks of single records.
// It returns the rules that are still to be applied, and whether both sides were read.
func (r *dataRun) streamSides(ctx context.Context) (remaining []*rules.Rule, read bool) {
	sourceSide, remaining := r.newSide(ctx, reports.RoleSource, r.job.Source, r.rules)
	defer sourceSide.close()
	derivedSide, remaining := r.newSide(ctx, reports.RoleDerived, r.job.Derived, remaining)
	defer derivedSide.close()

	var comparison *reconcile.Run
	if r.Contract.Reconciles() {
		comparison = r.startReconciliation(ctx, sourceSide, derivedSide)
		if comparison == nil {
			return nil, false
		}
		defer comparison.Close()
	}
	sides := [2]*side{sourceSide, derivedSide}
	serverJoin := r.joinInServer(ctx, sides, comparison)
	if serverJoin == nil || !serverJoin.Ran {
		// Each side keeps its own error.
		_ = parallel.Run(len(sides), func(i int) error {
			r.readSide(ctx, sides[i], comparison)
			return nil
		})
	}
	sourceRead := r.recordReading(sourceSide)
	derivedRead := r.recordReading(derivedSide)
	if !sourceRead || !derivedRead {
		return nil, false
	}
	if comparison != nil {
		if err := comparison.Finish(ctx, r.part); err != nil {
			r.part.Tally.AddError(ArtifactRead.Rule(), reports.OutcomeBlocked, r.job.Derived[0].Path, err)
		}
	}
	if r.part.Reconciliation != nil {
		r.part.Reconciliation.ServerJoin = serverJoin
		if watcher, ok := r.feed.(Watcher); ok {
			watcher.Reconciled(comparison)
		}
	}
	r.finishSide(sourceSide)
	r.finishSide(derivedSide)
	return remaining, true
}

// newSide takes the rules that go over every record of a side, and returns the others.
func (r *dataRun) newSide(
	ctx context.Context,
	role reports.Role,
	artifacts []Artifact,
	all []*rules.Rule,
) (*side, []*rules.Rule) {
	s := &side{role: role, artifacts: artifacts}
	s.checks = recordChecks{run: r.jobRun, assertions: rules.NewAssertions(r.Contract, role, r.tables, &r.part.Tally)}
	s.checks.marks = r.decimalMarks(ctx, func() []string { return s.columns }, artifacts...)
	if role == reports.RoleDerived {
		s.checks.schemas = r.Schemas
	}
	var others []*rules.Rule
	for _, rule := range all {
		streamed := rule.OverSide(role)
		s.keep = max(s.keep, rule.RecordsNeeded(role))
		if streamed == nil || len(artifacts) == 0 {
			others = append(others, rule)
		} else {
			s.checks.rules = append(s.checks.rules, streamed)
		}
	}
	s.columns = s.checks.columns()
	return s, others
}

// readSide scans each artifact of a side. comparison is nil outside a reconciliation.
func (r *dataRun) readSide(ctx context.Context, s *side, comparison *reconcile.Run) {
	if comparison != nil {
		defer comparison.End(s.role)
	}
	for _, artifact := range s.artifacts {
		result, err := r.readArtifact(ctx, s, artifact, comparison)
		if err != nil {
			s.err = err
			return
		}
		s.results = append(s.results, result)
	}
}

func (r *dataRun) readArtifact(ctx context.Context, s *side, a Artifact, comparison *reconcile.Run) (*scanned, error) {
	// Another feed may look at whole records, as these checks do.
	_, readsProject := r.feed.(projectFeed)
	if comparison != nil && readsProject && s.checks.isEmpty() && s.keep == 0 {
		a.unread = func(shape *data.Shape, holdsText []bool) []bool {
			return comparison.Unread(s.role, shape, holdsText)
		}
	}
	dataSet, err := s.open(ctx, r.feed, a)
	if err != nil {
		return nil, err
	}
	consumers := s.checks.consumers(a.Path)
	if comparison == nil {
		defer dataSet.Close()
		return r.scan(ctx, dataSet, s.keep, consumers...)
	}
	file := comparison.File(s.role, a.Path, dataSet.Columns())
	consumers = append(consumers, func(*reports.Tally) source.Sink { return file.Sink() })
	result, err := r.scan(ctx, dataSet, s.keep, consumers...)
	dataSet.Close() // the file's End may read it again, and need its connection
	if err != nil {
		return nil, err
	}
	return result, file.End()
}

// open opens the side's next artifact, unless it is open already.
func (s *side) open(ctx context.Context, feed Feed, a Artifact) (DataSet, error) {
	if opened := s.opened; opened != nil {
		s.opened = nil
		return opened, nil
	}
	return feed.Open(ctx, a, s.columns)
}

// recordReading notes in the report what was read of a side, and reports whether that was all of it.
func (r *dataRun) recordReading(s *side) bool {
	for i, result := range s.results {
		summary := result.summary(s.artifacts[i].Kind)
		if len(r.screen.Redacted) > 0 {
			summary.Fields = nil // in a table that lacks its header, they are a row of data
		}
		r.part.Read(s.artifacts[i].Path, summary)
	}
	if ambiguity, ok := errors.AsType[*reconcile.Ambiguity](s.err); ok {
		r.add(reconcile.Reading, reports.OutcomeBlocked, ambiguity.Violation)
	} else if s.err != nil {
		r.blockOn(s.artifacts[len(s.results)], s.err)
	}
	return s.err == nil
}

// finishSide counts what the checks of single records found, and lets the remaining rules see the side.
func (r *dataRun) finishSide(s *side) {
	if len(s.results) == 0 {
		return
	}
	whole := s.results[0]
	for _, result := range s.results[1:] {
		whole.tally.Absorb(&result.tally)
		whole.records += result.records
		whole.Document = data.Value{} // several files have no one document around their records
	}
	s.checks.assertions.End(&whole.tally)
	// A reconciliation has a rule of its own for an empty side.
	needsRecords := !r.Contract.Reconciles() && len(s.checks.schemas)+s.checks.assertions.Len() > 0
	name := s.artifacts[0].Path
	s.checks.finish(name, whole, needsRecords, &r.part.Tally)
	r.scope.Add(string(s.role), checks.Document{Path: name, Value: whole.document()})
}
