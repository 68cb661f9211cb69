package engine

import (
	"context"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/reports"
)

// A declaredSet is a DataSet that can say what a database declares of it.
type declaredSet interface {
	Table(ctx context.Context) (catalog.Table, error)
}

// TableOf returns what a database declares of a data set. For anything else it is the zero Table.
func TableOf(ctx context.Context, dataSet DataSet) (catalog.Table, error) {
	if declared, ok := dataSet.(declaredSet); ok {
		return declared.Table(ctx)
	}
	return catalog.Table{}, nil
}

// withCatalogs completes a plan that compares fields of the same name, where a side is a table of a database or of
// a migration: it pairs the columns, and takes the key from a catalog. It returns nil if it has blocked the run.
func (r *dataRun) withCatalogs(
	ctx context.Context,
	plan *reconcile.Plan,
	sourceSide, derivedSide *side,
	setup reconcile.Setup,
) *reconcile.Plan {
	sourceTable, sourceRead := r.tableOf(ctx, sourceSide, setup.SourceNames)
	derivedTable, derivedRead := r.tableOf(ctx, derivedSide, setup.DerivedNames)
	if !sourceRead || !derivedRead {
		return nil
	}
	c := r.Contract
	if !sourceTable.Declared && !derivedTable.Declared && c.Table == "" && !c.LeavesKeyToCatalog() {
		return plan
	}
	completed, err := reconcile.Compile(migration.PairColumns(c, sourceTable, derivedTable).Contract(), r.tables)
	if err != nil {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, c.Path, err)
		return nil
	}
	return completed
}

// tableOf describes a side whose fields have been read. It reports false if it has blocked the run.
func (r *dataRun) tableOf(ctx context.Context, s *side, names reconcile.Names) (catalog.Table, bool) {
	table, err := TableOf(ctx, s.opened)
	if err != nil {
		r.blockOn(s.artifacts[0], err)
	}
	if !table.Declared {
		table = table.WithColumns(names.List)
	}
	return table, err == nil
}

// mayDeclareKey reports whether an artifact is a table of a database, and not a file or a query.
func mayDeclareKey(a Artifact) bool {
	location := source.ParseLocation(a.Path)
	return location.IsDatabase() && !sql.IsQuery(location.Part)
}
