package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/reports"
)

// FieldNames returns the top-level fields of a request's source and derived data.
func FieldNames(ctx context.Context, request reports.Request, options Options) (source, derived []string, err error) {
	p := emptyPlan(options)
	job := p.newJob(&compiled{Contract: sameNames(request)}, request)
	if err := job.locateSides(request.Source, request.Derived, true); err != nil {
		return nil, nil, err
	}
	r := job.start(p.Feed(), &reports.Part{}, &reports.Tally{})
	namesOf := func(artifacts []Artifact) ([]string, error) {
		s := &side{artifacts: artifacts}
		names := r.namesOf(ctx, s)
		if s.first != nil {
			s.first.Close()
		}
		if s.err == nil && len(names.List) == 0 {
			s.err = reports.Problemf(
				reports.Position{Path: artifacts[0].Path},
				"there are no records to take the fields from",
			).WithHint(
				reconcile.Materialization.Doc,
			)
		}
		return names.List, s.err
	}
	source, badSource := namesOf(job.Source)
	derived, badDerived := namesOf(job.Derived)
	return source, derived, errors.Join(badSource, badDerived)
}

// namesOf returns the fields of a side: its first table's header, or else what a pass over its records finds.
func (r *jobRun) namesOf(ctx context.Context, s *side) (names reconcile.Names) {
	for i, artifact := range s.artifacts {
		records, err := r.feed.Open(ctx, artifact, s.wanted)
		if err == nil && i == 0 && records.Columns() != nil {
			s.first = records
			return reconcile.Names{List: records.Columns().Names, Columns: true}
		}
		var result *scanned
		if err == nil {
			result, err = r.scan(ctx, records, 0)
			records.Close()
		}
		if err == nil && result.fields == nil {
			err = r.plan.options.Limits.Exceeded(
				data.Columns,
				reports.Position{Path: artifact.Path},
				"the records have too many different fields",
			)
		}
		if err != nil {
			s.artifacts, s.err = s.artifacts[i:], err
			return names
		}
		names.List = append(names.List, result.fields...)
	}
	slices.Sort(names.List)
	return reconcile.Names{List: slices.Compact(names.List)}
}
