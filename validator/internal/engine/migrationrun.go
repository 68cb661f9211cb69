package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A migrationRun is one run of a MigrationJob.
type migrationRun struct {
	job *MigrationJob
	// part holds what is said of the sides as wholes.
	part            *reports.Part
	source, derived *source.Collection
	match           *migration.Match
	// plain opens whatever is in neither side's snapshot.
	plain Feed
	// columns holds the paired columns of some tables, by the table's name.
	columns map[string]migration.Columns
}

// run returns the result of the job itself, and then that of each pair of tables.
func (j *MigrationJob) run(ctx context.Context, plain Feed, wrap FeedWrapper) ([]Result, error) {
	r := j.start(plain)
	defer r.close()
	results := []Result{{Job: j, Part: r.part}}
	if err := r.openSides(ctx); err != nil {
		r.part.Tally.AddError(ArtifactRead.Rule(), reports.OutcomeBlocked, j.Source.Path, err)
		return results, context.Cause(ctx)
	}
	if err := r.matchTables(); err != nil {
		r.part.Tally.AddError(ContractValid.Rule(), reports.OutcomeBlocked, j.Contract.Path, err)
		return results, context.Cause(ctx)
	}
	r.match.Judge(&r.part.Tally)
	r.checkAcceptedTables(ctx)
	tables := r.runTables(ctx, wrap)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.sumUp(tables)
	return append(results, tables...), nil
}

func (j *MigrationJob) start(plain Feed) *migrationRun {
	part := reports.NewPart(j.Contract.ID, j.Contract.Version)
	part.WarningsAsErrors = j.Contract.WarningsAsErrors
	return &migrationRun{job: j, part: part, plain: plain, columns: map[string]migration.Columns{}}
}

func (r *migrationRun) close() {
	for _, side := range []*source.Collection{r.source, r.derived} {
		if side != nil {
			side.Close()
		}
	}
}

// openSides lists the tables of both sides, and takes the snapshot of each that is a database.
func (r *migrationRun) openSides(ctx context.Context) error {
	env := r.job.env
	open := func(side Artifact) (*source.Collection, error) {
		return source.OpenCollection(ctx, env.files, side.ref(), projectFeed{env: env}.options(side, nil))
	}
	var sourceErr, derivedErr error
	r.source, sourceErr = open(r.job.Source)
	r.derived, derivedErr = open(r.job.Derived)
	if err := errors.Join(sourceErr, derivedErr); err != nil {
		return err
	}
	if env.inOneServer(r.job.Source, r.job.Derived) {
		// A join reads a derived table through the source's connection, and a foreign key through the other.
		r.derived.ShareSnapshot(r.source)
	}
	return nil
}

func (r *migrationRun) matchTables() (err error) {
	r.match, err = migration.MatchTables(
		r.job.Contract,
		migration.Side{Location: r.job.Source.Path, Tables: r.source.Tables, IsFile: r.source.IsFile},
		migration.Side{Location: r.job.Derived.Path, Tables: r.derived.Tables, IsFile: r.derived.IsFile},
	)
	return err
}

// checkAcceptedTables warns of each accepted difference that is for no table of the run. Each table's job sees
// only its own.
func (r *migrationRun) checkAcceptedTables(ctx context.Context) {
	whole := startRun(r.job, r.feed(), r.part)
	if !whole.loadLookups(ctx) {
		return
	}
	for _, accepted := range whole.accepted {
		isItsTable := func(pair migration.Pair) bool { return pair.Name == accepted.Table }
		if accepted.Table != "" && !slices.ContainsFunc(r.match.Pairs, isItsTable) {
			r.part.Tally.Add(reports.AcceptedOccur, reports.Failed, reports.Violation{
				Position: accepted.At,
				Message:  "no table called " + accepted.Table + " was compared",
				Hint:     "write the name of the source's table as the report spells it, or remove the row",
			})
		}
	}
}

// runTables runs a job for each pair of tables, side by side. They share the limit on memory.
func (r *migrationRun) runTables(ctx context.Context, wrap FeedWrapper) []Result {
	pairs := r.match.Pairs
	workers := max(min(parallel.Workers(len(pairs)), r.source.Readers(), r.derived.Readers()), 1)
	env := new(*r.job.env)
	env.Limits = data.Limits{}
	maps.Copy(env.Limits, r.job.env.Limits)
	env.Limits[data.Memory] = int64(env.Limits.Of(data.Memory) / workers)

	tables := make([]*tableRun, len(pairs))
	for i, pair := range pairs {
		tables[i] = r.planTable(ctx, pair, env)
	}
	feeds := make([]Feed, len(pairs))
	for i, table := range tables {
		feeds[i] = wrap(table.job, r.feed())
	}
	results := make([]Result, len(pairs))
	showProgress := func(done int) {
		if env.TableProgress != nil {
			env.TableProgress(done, len(tables))
		}
	}
	showProgress(0)
	var started, done atomic.Int64
	// The only error is that of ctx, which the caller looks at.
	_ = parallel.Run(workers, func(int) error {
		for {
			i := int(started.Add(1)) - 1
			if i >= len(tables) {
				return nil
			}
			part, err := tables[i].run(ctx, feeds[i])
			if err != nil {
				return err
			}
			results[i] = Result{Job: tables[i].job, Part: part}
			showProgress(int(done.Add(1)))
		}
	})
	return results
}

// sumUp says what was left out, and blocks a migration in which nothing was compared.
func (r *migrationRun) sumUp(tables []Result) {
	r.part.TablesLeftOut = slices.Clone(r.match.LeftOut)
	records := 0
	for i, table := range tables {
		pair := r.match.Pairs[i]
		if table.Part.Reconciliation == nil {
			stopped := reports.TableLeftOut{Table: pair.Name, Path: pair.Source.Locations[0], Why: reports.TableStopped}
			r.part.TablesLeftOut = append(r.part.TablesLeftOut, stopped)
		}
		for _, artifact := range table.Job.(*DataJob).Source {
			if summary := table.Part.Artifacts[artifact.Path]; summary.Records != nil {
				records += *summary.Records
			}
		}
	}
	allCompared := len(r.part.TablesLeftOut) == len(r.match.LeftOut)
	nothing := reports.Violation{Position: reports.Position{Path: r.job.Source.Path}}
	switch {
	case len(tables) == 0 && r.part.Verdict() == reports.Pass:
		nothing.Message = "there is no table to compare"
		nothing.Hint = "check that both locations are the right ones, and that the contract does not skip every table"
		r.part.Tally.Add(migration.Tables.Rule(), reports.OutcomeBlocked, nothing)
	case len(tables) > 0 && allCompared && records == 0 && !r.job.Contract.AllowEmpty:
		nothing.Message = "every table of the source is empty"
		nothing.Hint = "check that both locations are the right ones; if no rows is right, set allow_empty: true"
		r.part.Tally.Add(migration.Tables.Rule(), reports.OutcomeBlocked, nothing)
	}
	r.noteWhatWasNotChecked()
}

func (r *migrationRun) noteWhatWasNotChecked() {
	if prose := slices.Concat(r.source.Prose, r.derived.Prose); len(prose) > 0 {
		r.part.Notef("These files are not tables, and were not compared: %s.", reports.Some(prose))
	}
	var unversioned []string
	for _, pair := range r.match.Pairs {
		if pair.Source.Unversioned || pair.Derived.Unversioned {
			unversioned = append(unversioned, pair.Name)
		}
	}
	if len(unversioned) > 0 {
		r.part.Notef("These tables have no transactions, so each was read at a moment of its own: %s.",
			reports.Some(unversioned))
	}
	if source.ParseLocation(r.job.Source.Path).IsDatabase() {
		r.part.Notef("Not compared: indexes, defaults, check constraints, sequences, triggers, routines and grants.")
	}
}

// feed returns the feed that reads each side's tables in that side's snapshot.
func (r *migrationRun) feed() Feed { return snapshotFeed{Feed: r.plain, run: r} }

type snapshotFeed struct {
	Feed
	run *migrationRun
}

func (f snapshotFeed) Open(ctx context.Context, a Artifact, columns []string) (DataSet, error) {
	sides := []*source.Collection{f.run.derived, f.run.source}
	if a.Role == reports.RoleSource {
		slices.Reverse(sides) // where both sides are in one database, each keeps to its own connection
	}
	for _, side := range sides {
		if !side.InSnapshot(a.Path) {
			continue
		}
		set, err := side.Open(ctx, a.ref(), projectFeed{env: f.run.job.env}.options(a, columns))
		if err != nil {
			return nil, err
		}
		return set, nil
	}
	return f.Feed.Open(ctx, a, columns)
}
