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
func FieldNames(
	ctx context.Context,
	request reports.Request,
	options Options,
) (ofSource, ofDerived []string, err error) {
	p := emptyPlan(options)
	terms := p.newTerms(&compiled{Contract: sameNames(request)}, request)
	job, err := p.newDataJob(terms, request.Source, request.Derived, byCaller)
	if err != nil {
		return nil, nil, err
	}
	r := startRun(job, p.Feed(), &reports.Part{})
	ofSource, sourceErr := r.requireFields(ctx, job.Source)
	ofDerived, derivedErr := r.requireFields(ctx, job.Derived)
	return ofSource, ofDerived, errors.Join(sourceErr, derivedErr)
}

// requireFields returns the fields of some artifacts, and an error if they have none.
func (r *jobRun) requireFields(ctx context.Context, artifacts []Artifact) ([]string, error) {
	s := &side{artifacts: artifacts}
	defer s.close()
	names := r.fieldsOf(ctx, s).List
	if s.err == nil && len(names) == 0 {
		const message = "there are no records to take the fields from"
		return nil, reports.Problemf(reports.Position{Path: artifacts[0].Path}, message).
			WithHint(reconcile.Materialization.Doc)
	}
	return names, s.err
}

// fieldsOf returns the fields of a side: its first table's header, or else what a pass over its records finds.
// After an error, the side starts at the artifact that caused it.
func (r *jobRun) fieldsOf(ctx context.Context, s *side) reconcile.Names {
	var all []string
	var widths []int
	for i, artifact := range s.artifacts {
		dataSet, err := r.feed.Open(ctx, artifact, s.columns)
		if err == nil && i == 0 && dataSet.Columns() != nil {
			s.opened = dataSet
			return reconcile.Names{List: dataSet.Columns().Names, Columns: true}
		}
		var result *scanned
		if err == nil {
			result, err = r.scanFields(ctx, dataSet, artifact.Path)
		}
		if err != nil {
			s.artifacts = s.artifacts[i:]
			s.err = err
			return reconcile.Names{}
		}
		all = append(all, result.fields...)
		for _, record := range result.head {
			widths = append(widths, record.Len())
		}
	}
	slices.Sort(all)
	return reconcile.Names{List: slices.Compact(all), Usual: median(widths)}
}

// median returns 0 for no numbers.
func median(numbers []int) int {
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

// sampledRecords is how many of a file's first records show how wide a usual one is.
const sampledRecords = 15

// scanFields reads a data set for the names of its fields, and closes it.
func (r *jobRun) scanFields(ctx context.Context, dataSet DataSet, path string) (*scanned, error) {
	defer dataSet.Close()
	result, err := r.scan(ctx, dataSet, sampledRecords)
	if err != nil {
		return nil, err
	}
	if result.fields == nil {
		return nil, r.env.Limits.Exceeded(
			data.Columns,
			reports.Position{Path: path},
			"the records have too many different fields",
		)
	}
	return result, nil
}
