package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// startReconciliation compiles the contract's mappings for the two sides. It returns nil if the job can go no further.
func (r *dataRun) startReconciliation(ctx context.Context, sourceSide, derivedSide *side) *reconcile.Run {
	if !r.requireDistinctSides() || !r.requireDistinctInDatabases(ctx) {
		return nil
	}
	plan, err := reconcile.Compile(r.Contract, r.tables)
	if err != nil {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, r.Contract.Path, err)
		return nil
	}
	sourceSide.columns = append(plan.Columns(reports.RoleSource), sourceSide.columns...)
	derivedSide.columns = append(plan.Columns(reports.RoleDerived), derivedSide.columns...)
	setup := reconcile.Setup{
		Policy:   r.job.Policy,
		Accepted: r.accepted,
		Private:  r.screen.Private,
		Typed:    !slices.ContainsFunc(r.job.Artifacts(), givesCells),
		Shard:    r.env.shard,
		Memory:   r.env.Limits.Of(data.Memory),
		List:     r.env.Differences,

		SourceMarks:  sourceSide.checks.marks,
		DerivedMarks: derivedSide.checks.marks,
	}
	if r.Contract.MapSameNames {
		setup.SourceNames, setup.DerivedNames = r.fieldsOfBoth(ctx, sourceSide, derivedSide)
		if !r.recordReading(sourceSide) || !r.recordReading(derivedSide) {
			return nil
		}
		plan = r.withCatalogs(ctx, plan, sourceSide, derivedSide, setup)
		if plan == nil {
			return nil
		}
	}
	comparison, err := plan.Start(setup)
	if err != nil {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, r.Contract.Path, err)
		return nil
	}
	r.screen = comparison.Screen()
	if watcher, ok := r.feed.(Watcher); ok {
		watcher.Reconciling(comparison)
	}
	r.requireOwnSource()
	return comparison
}

// fieldsOfBoth leaves the derived side alone if the source cannot be read, so that the report does not bind it.
// SQLite files are opened at once all the same: that binds nothing, and takes as long as it does to copy them.
func (r *dataRun) fieldsOfBoth(ctx context.Context, sourceSide, derivedSide *side) (_, _ reconcile.Names) {
	var names [2]reconcile.Names
	if isSQLiteFile(sourceSide) && isSQLiteFile(derivedSide) {
		sides := []*side{sourceSide, derivedSide}
		// Each side keeps its own error.
		_ = parallel.Run(len(sides), func(i int) error {
			names[i] = r.fieldsOf(ctx, sides[i])
			return nil
		})
		return names[0], names[1]
	}
	names[0] = r.fieldsOf(ctx, sourceSide)
	if sourceSide.err == nil {
		names[1] = r.fieldsOf(ctx, derivedSide)
	}
	return names[0], names[1]
}

func isSQLiteFile(s *side) bool {
	if len(s.artifacts) != 1 {
		return false
	}
	location := source.ParseLocation(s.artifacts[0].Path)
	return location.IsDatabase() && location.File != ""
}

// givesCells reports whether values that are compared can come from an artifact as cells, which have no type.
func givesCells(a Artifact) bool {
	return a.Kind != acceptedKind && a.Kind != referenceKind &&
		source.ParseLocation(a.Path).HasCells(source.As(a.Format))
}

// requireDistinctSides fails derived data that is its own source or lookup. It reports whether all are distinct.
func (r *dataRun) requireDistinctSides() bool {
	distinct := true
	for _, derived := range r.job.Derived {
		r.part.Tally.Checked(reconcile.TruthSource.Rule(), derived.Path)
		for _, truth := range slices.Concat(r.job.Source, r.Lookups) {
			if !r.env.sameData(truth, derived) {
				continue
			}
			distinct = false
			r.add(reconcile.TruthSource, reports.Failed, reports.Violation{
				Position: reports.Position{Path: derived.Path},
				Related:  reports.Position{Path: truth.Path},
				Message:  "the derived data is its own " + truth.Kind,
			})
		}
	}
	return distinct
}

// requireOwnSource reports a contract whose source_path is not the source that it was given.
func (r *dataRun) requireOwnSource() {
	own := Artifact{Path: r.Contract.SourceFile}
	if own.Path == "" || slices.ContainsFunc(r.job.Source, func(a Artifact) bool { return r.env.sameData(a, own) }) {
		return
	}
	r.add(allApplied, reports.OutcomeInconclusive, reports.Violation{
		Position: r.Contract.At("source_path"),
		Field:    "source_path",
		Expected: own.Path,
		Observed: r.job.Source[0].Path,
		Message:  "the contract is for another source",
		Hint:     "give it that source, or correct its source_path",
	})
}

// sameData reports whether two artifacts are one, by any spelling or link.
// A file with no part named may be any of its parts.
func (e *environment) sameData(a, b Artifact) bool {
	one := source.ParseLocation(a.Path)
	other := source.ParseLocation(b.Path)
	switch {
	case !source.SamePart(one.Part, other.Part):
		return false
	case one.File == "" && other.File == "":
		return e.sameServer(one.Variable, other.Variable)
	case one.File == "" || other.File == "":
		return false
	default:
		return e.sameFile(a, b)
	}
}

// sameFile reports whether two artifacts lie in one file.
func (e *environment) sameFile(a, b Artifact) bool {
	fileOf := func(a Artifact) tree.Ref {
		return tree.Ref{Path: source.ParseLocation(a.Path).File, Typed: a.origin == byCaller}
	}
	return e.files.Among(fileOf(a), fileOf(b))
}

// sameServer reports whether two environment variables are one, or hold one address.
func (e *environment) sameServer(a, b string) bool {
	return a == b || e.Getenv != nil && e.Getenv(a) != "" && e.Getenv(a) == e.Getenv(b)
}
