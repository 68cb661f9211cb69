package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

const (
	lookupKind   = "lookup"
	acceptedKind = "accepted"
)

// loadLookups fills the contract's tables. It reports whether all could be read.
func (r *jobRun) loadLookups(ctx context.Context) bool {
	if r.Tables != nil {
		r.tables = r.Tables
		return true
	}
	r.tables = expr.Tables{}
	for name, lookup := range r.Contract.Lookups {
		r.tables[name] = expr.NewTable()
		for i, key := range lookup.Values.Names() {
			r.tables[name].Add(data.NewText(key), lookup.Values.Items()[i])
		}
	}
	allRead := true
	for _, a := range r.Lookups {
		var err error
		if a.Kind == acceptedKind {
			err = r.loadAccepted(ctx, a)
		} else if len(r.Contract.Lookups[a.group].Summaries) == 0 {
			err = r.loadLookup(ctx, a)
		}
		if err != nil {
			r.blockOn(a, err)
			allRead = false
		}
	}
	allRead = allRead && r.loadSummaries(ctx)
	if watcher, ok := r.feed.(Watcher); ok {
		watcher.LookedUp(r.JobTerms, r.tables)
	}
	return allRead
}

func (r *jobRun) loadLookup(ctx context.Context, a Artifact) error {
	key := r.Contract.Lookups[a.group].Key
	filler := &lookupFiller{key: key, path: a.Path, limits: r.env.Limits, table: r.tables[a.group]}
	result, err := r.scanArtifact(ctx, a, []string{key}, func(*reports.Tally) source.Sink { return filler.take })
	filler.table.Marks = r.decimalMarks(ctx, func() []string { return []string{key} }, a)
	switch {
	case err != nil:
		return err
	case result.records == 0:
		return errEmptyLookup(a.Path)
	case filler.problem != nil:
		return filler.problem
	}
	r.part.Read(a.Path, result.summary(a.Kind))
	return nil
}

// loadSummaries fills the lookups that have aggregates, each after those that it uses. It reports whether it could.
func (r *jobRun) loadSummaries(ctx context.Context) bool {
	summaries, err := reconcile.CompileSummaries(r.Contract, r.tables)
	if err != nil {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, r.Contract.Path, err)
		return false
	}
	for _, summary := range summaries {
		a := r.Lookups[slices.IndexFunc(r.Lookups, func(a Artifact) bool { return a.group == summary.Name })]
		if err := r.loadSummary(ctx, a, summary); err != nil {
			r.blockOn(a, err)
			return false
		}
	}
	return true
}

func (r *jobRun) loadSummary(ctx context.Context, a Artifact, summary *reconcile.Summary) error {
	result, err := r.scanArtifact(ctx, a, summary.Columns(), func(*reports.Tally) source.Sink {
		return summary.Sink(a.Path)
	})
	switch {
	case err != nil:
		return err
	case result.records > 0:
		err = summary.Fill(a.Path, result.fields, r.decimalMarks(ctx, summary.Columns, a))
	case !r.Contract.AllowEmpty:
		err = errEmptyLookup(a.Path)
	}
	if err != nil {
		return err
	}
	r.part.Read(a.Path, result.summary(a.Kind))
	if result.records > 0 && r.tables[summary.Name].Len() == 0 {
		r.part.Notef("The where of the lookup %s selects no record, so each of its entries is null.", summary.Name)
	}
	return nil
}

func (r *jobRun) loadAccepted(ctx context.Context, a Artifact) error {
	records, summary, err := r.readWhole(ctx, a, reconcile.AcceptedColumns())
	if err != nil {
		return err
	}
	r.accepted, err = reconcile.ReadAccepted(records.Items(), a.Path)
	if err == nil {
		r.part.Read(a.Path, summary)
	}
	return err
}

func errEmptyLookup(path string) error {
	return reports.Problemf(reports.Position{Path: path}, "the lookup has no records").
		WithHint("check the step that writes it")
}
