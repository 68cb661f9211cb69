package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A tableRun is the job of one pair of tables, and what was found before their rows were read.
type tableRun struct {
	job   *DataJob
	found *reports.Part
	// runnable is false if the job's files could not be found.
	runnable bool
}

// planTable makes the job of a pair of tables, and judges what their catalogs declare.
func (r *migrationRun) planTable(ctx context.Context, pair migration.Pair, env *environment) *tableRun {
	contract := r.contractOf(pair)
	found := reports.NewPart(contract.ID, contract.Version)
	found.WarningsAsErrors = contract.WarningsAsErrors
	links := r.followForeignKeys(ctx, pair, found)
	migration.PairColumns(contract, pair.Source, pair.Derived).JudgeStructure(links, &found.Tally)
	if pair.Terms != nil && pair.Terms.SkipForeignKeys != "" {
		found.Notef("The rows of %s were not held to its foreign keys: %s.", pair.Name, pair.Terms.SkipForeignKeys)
		links = nil
	}
	job, err := r.newTableJob(contract, pair, env)
	for _, link := range links {
		err = cmp.Or(err, r.addReference(job, pair, link))
	}
	if err != nil {
		found.Tally.AddError(InputValid.Rule(), reports.OutcomeBlocked, "", err)
	}
	return &tableRun{job: job, found: found, runnable: err == nil}
}

// contractOf returns the contract for one pair of tables.
func (r *migrationRun) contractOf(pair migration.Pair) *contracts.Contract {
	whole := *r.job.Contract
	whole.Source.Storage = storageFor(pair.Source, r.source.Tables, whole.Source.Storage)
	whole.Derived.Storage = storageFor(pair.Derived, r.derived.Tables, whole.Derived.Storage)
	return whole.ForTable(pair.Name, pair.Terms)
}

// storageFor returns the settings of a whole side that are meant for one of its tables. In a folder of CSV and
// Parquet files, an encoding is for the CSV files. A setting that no table takes stays, and so is refused.
func storageFor(table catalog.Table, all []catalog.Table, whole reports.Storage) reports.Storage {
	var own reports.Storage
	for _, setting := range whole.Each() {
		setting.Format = whole.Format
		takes := func(t catalog.Table) bool { return !source.ParseLocation(t.Locations[0]).Refuses(setting) }
		if takes(table) || !slices.ContainsFunc(all, takes) {
			own.Add(setting)
		}
	}
	return own
}

// addReference has a table's job hold its derived rows to a foreign key of the source.
func (r *migrationRun) addReference(job *DataJob, child migration.Pair, link migration.Link) error {
	reference := link.Reference(child.Derived)
	job.Contract.References = append(slices.Clip(job.Contract.References), reference)
	if reference.To == "" || len(job.referenced(reference.To)) > 0 {
		return nil
	}
	// The parent is read just as its own job reads it.
	parent := link.Parent
	parentJob, err := r.newTableJob(r.contractOf(parent), parent, job.env)
	for _, artifact := range parentJob.Derived {
		artifact.group = reference.To
		job.Referenced = append(job.Referenced, artifact)
	}
	return err
}

func (r *migrationRun) newTableJob(c *contracts.Contract, pair migration.Pair, env *environment) (*DataJob, error) {
	scratch := &Plan{env: env} // what it is told of locations, the real plan knows already
	from := byProject
	if r.job.Source.origin == byCaller && r.job.Derived.origin == byCaller {
		from = byCaller
	}
	terms := r.job.termsFor(scratch, c, pair.Terms)
	return scratch.newDataJob(terms, pair.Source.Locations, pair.Derived.Locations, from)
}

func (t *tableRun) run(ctx context.Context, feed Feed) (*reports.Part, error) {
	if !t.runnable {
		return t.found, nil
	}
	part, err := t.job.Run(ctx, feed)
	if err != nil {
		return nil, err
	}
	part.Tally.Absorb(&t.found.Tally)
	part.Notes = append(part.Notes, t.found.Notes...)
	return part, nil
}

// followForeignKeys returns the foreign keys of a source table in the names of the derived side. It notes each
// one that cannot be followed there.
func (r *migrationRun) followForeignKeys(
	ctx context.Context,
	pair migration.Pair,
	part *reports.Part,
) []migration.Link {
	var links []migration.Link
	for _, key := range pair.Source.ForeignKeys {
		link, followed := r.follow(ctx, key, pair)
		if followed {
			links = append(links, link)
		} else {
			part.Notef("The foreign key from %s (%s) to %s was not checked: a table or column of it is not compared.",
				pair.Name, strings.Join(key.Columns, ", "), key.Parent)
		}
	}
	return links
}

func (r *migrationRun) follow(
	ctx context.Context,
	key catalog.ForeignKey,
	child migration.Pair,
) (migration.Link, bool) {
	parent, compared := r.match.ParentOf(key)
	if !compared {
		return migration.Link{}, false
	}
	// A table whose columns cannot be read has none here, and its own job blocks the run.
	childColumns, _ := r.columnsOf(ctx, child)
	parentColumns, _ := r.columnsOf(ctx, parent)
	return migration.LinkOf(key, childColumns, parent, parentColumns)
}

// columnsOf pairs the columns of two tables. Where no catalog declares them, it reads their names from the files.
func (r *migrationRun) columnsOf(ctx context.Context, pair migration.Pair) (migration.Columns, error) {
	if columns, known := r.columns[pair.Name]; known {
		return columns, nil
	}
	contract := r.contractOf(pair)
	job, err := r.newTableJob(contract, pair, r.job.env)
	if err != nil {
		return migration.Columns{}, err
	}
	describe := func(table catalog.Table, artifacts []Artifact) (catalog.Table, error) {
		if table.Declared {
			return table, nil
		}
		s := &side{artifacts: artifacts}
		defer s.close()
		names := startRun(job, r.feed(), &reports.Part{}).fieldsOf(ctx, s)
		return table.WithColumns(names.List), s.err
	}
	sourceTable, sourceErr := describe(pair.Source, job.Source)
	derivedTable, derivedErr := describe(pair.Derived, job.Derived)
	if err := errors.Join(sourceErr, derivedErr); err != nil {
		return migration.Columns{}, err
	}
	r.columns[pair.Name] = migration.PairColumns(contract, sourceTable, derivedTable)
	return r.columns[pair.Name], nil
}
