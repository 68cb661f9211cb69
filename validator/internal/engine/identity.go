package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/reports"
)

// requireDistinctInDatabases fails derived data that is its own source or lookup under another address or through
// a plain view, which only the database can tell. It reports whether the run may go on.
func (r *dataRun) requireDistinctInDatabases(ctx context.Context) bool {
	known := map[string]sql.Identity{}
	identify := func(a Artifact) bool {
		if _, asked := known[a.Path]; asked {
			return true
		}
		identity, err := r.feed.Identify(ctx, a)
		if err != nil {
			r.blockOn(a, err)
		}
		known[a.Path] = identity
		return err == nil
	}
	for _, derived := range r.job.Derived {
		for _, truth := range slices.Concat(r.job.Source, r.Lookups) {
			if !r.env.mayBeOneInDatabase(truth, derived) {
				continue
			}
			if !identify(truth) || !identify(derived) {
				return false
			}
			one, other := source.ParseLocation(truth.Path), source.ParseLocation(derived.Path)
			if areOne(known[truth.Path], known[derived.Path], source.SamePart(one.Part, other.Part)) {
				r.add(reconcile.TruthSource, reports.Failed, reports.Violation{
					Position: reports.Position{Path: derived.Path},
					Related:  reports.Position{Path: truth.Path},
					Message:  "the derived data is its own " + truth.Kind + ": both lead to the same rows",
				})
				return false
			}
		}
	}
	return true
}

// mayBeOneInDatabase reports whether it is worth asking the databases of two artifacts if they are one.
func (e *environment) mayBeOneInDatabase(a, b Artifact) bool {
	one, other := source.ParseLocation(a.Path), source.ParseLocation(b.Path)
	switch {
	case !one.IsDatabase() || !other.IsDatabase() || one.Scheme != other.Scheme:
		return false
	case one.Scheme == "" && !e.sameFile(a, b):
		return false
	default:
		return sql.MayBeTable(one.Part) && sql.MayBeTable(other.Part) || source.SamePart(one.Part, other.Part)
	}
}

// areOne reports whether two identities are those of one table, or of one query in one scope.
func areOne(a, b sql.Identity, samePart bool) bool {
	if a.Table != "" && b.Table != "" {
		return a.Table == b.Table
	}
	return samePart && a.Scope != "" && a.Scope == b.Scope
}

func (f projectFeed) Identify(ctx context.Context, a Artifact) (sql.Identity, error) {
	return source.Identify(ctx, f.env.files, a.ref(), f.options(a, nil))
}

// Identify needs no further connection for a table that a side has listed. A view may lead to another table.
func (f snapshotFeed) Identify(ctx context.Context, a Artifact) (sql.Identity, error) {
	for _, side := range []*source.Collection{f.run.source, f.run.derived} {
		for i := range side.Tables {
			table := &side.Tables[i]
			if slices.Contains(table.Locations, a.Path) && !table.View {
				return sql.Identity{Table: table.Identity}, nil
			}
		}
	}
	return f.Feed.Identify(ctx, a)
}
