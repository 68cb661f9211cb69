// Package engine applies contracts to artifacts. NewPlan turns a request into jobs, each job judges its
// artifacts and gives one part of a report, and the plan assembles the parts. It writes nothing but its own
// temporary files.
package engine

import (
	"context"
	"io/fs"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Options holds what a run is handed. Only Files is required.
type Options struct {
	// Files is the project: a Root, a git commit or memory.
	Files fs.FS
	// Checks are more checks for rules to name, besides the built-in ones.
	Checks []*checks.Check
	Limits data.Limits
	// Getenv finds the address of a database. Without it, none can be reached.
	Getenv func(name string) string
	// Stream reads every row, even where the database that holds both sides could compare them.
	Stream bool
	// Base is an earlier state of the project. Faults of files that it had too are listed and do not block.
	Base fs.FS
	// History is the project's git history: see OpenHistory. Without it, a rule that needs git is blocked.
	History checks.History
	// Differences, if set, is told of every record that does not reconcile, from many goroutines.
	// The violation's texts are valid during the call.
	Differences func(reconcile.Difference, reports.Violation)
	// Progress, if set, is told of records as they are read, from many goroutines.
	Progress func(records int)
	// TableProgress, if set, is told how many tables of a migration are done, from many goroutines.
	TableProgress func(done, all int)

	cache       *contractCache
	definitions *definitions
}

// Run judges what a request names. Bad input gives a blocked report; the only error is that of ctx.
func Run(ctx context.Context, request reports.Request, options Options) (*reports.Report, error) {
	return NewPlan(request, options).Run(ctx)
}

// A Root is a folder on disk, as the Files of a run. Close it after the run.
type Root interface {
	fs.FS
	Close() error
}

// OpenRoot opens a project root that no path can leave, by .. or by a link.
func OpenRoot(dir string) (Root, error) {
	root, err := tree.OpenDir(dir)
	if err != nil {
		return nil, err
	}
	return root, nil
}

// OpenRootForCaller is OpenRoot, but the paths in a request may lie anywhere.
// Those that a contract or project file names still stay inside.
func OpenRootForCaller(dir string) (Root, error) {
	root, err := tree.OpenDir(dir)
	if err != nil {
		return nil, err
	}
	return tree.Unconfined{Dir: root}, nil
}

// Blocked returns the report of a run that an error kept from starting.
func Blocked(err error) *reports.Report {
	part := reports.NewPart("", "")
	part.Tally.AddError(InputValid.Rule(), reports.OutcomeBlocked, "", err)
	return reports.Assemble(reports.Draft{Kind: reports.KindShape, Parts: []*reports.Part{part}})
}
