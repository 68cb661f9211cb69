// Package validator applies contracts to artifacts and returns a Validation Report that is bound by SHA-256
// to everything it read. It writes nothing but its own temporary files.
//
// [Run] is all that most callers need. Package gate judges a change, and package prove shows that a contract can fail.
package validator

import (
	"context"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// Options holds what a run is handed. Only Files, the project, is required. The others are Checks, Limits,
// Getenv, Stream, Base, History, Differences, Progress and TableProgress.
type Options = engine.Options

// Run judges what a request names. Bad input gives a blocked report; the only error is that of ctx.
func Run(ctx context.Context, request reports.Request, options Options) (*reports.Report, error) {
	return engine.Run(ctx, request, options)
}

// A Plan is a request with its contracts loaded and its files found, for a caller
// that must know what a run will read before it starts.
type Plan = engine.Plan

// NewPlan loads what a request needs. What is wrong with it goes into the plan's report.
func NewPlan(request reports.Request, options Options) *Plan { return engine.NewPlan(request, options) }

// ValidateRequest says why a request cannot be followed in full, or returns nil. Run gives a blocked report for one.
func ValidateRequest(request reports.Request) error { return engine.ValidateRequest(request) }

// A Root is a folder on disk, as the Files of a run. Close it after the run.
type Root = engine.Root

// OpenRoot opens a project root that no path can leave, by .. or by a link.
func OpenRoot(dir string) (Root, error) { return engine.OpenRoot(dir) }

// OpenRootForCaller is OpenRoot, but the paths in a request may lie anywhere.
// Those that a contract or project file names still stay inside.
func OpenRootForCaller(dir string) (Root, error) { return engine.OpenRootForCaller(dir) }

// OpenHistory returns the git history of the project in dir, as the History of a run. The change is the working tree
// against its merge base with the ref base, or with the default branch if base is "".
func OpenHistory(ctx context.Context, dir, base string) checks.History {
	return engine.OpenHistory(ctx, dir, base)
}

// OpenBase returns the project in dir as it is at its merge base with a ref, as the Base of a run.
func OpenBase(ctx context.Context, dir, ref string) (Root, error) {
	return engine.OpenBase(ctx, dir, ref)
}

// Merge combines the reports at paths. All the shards of one run give that run's own report.
// Any other set gives the worst of its verdicts, and must cover what validator.cue binds.
func Merge(paths []string, options Options) *reports.Report { return engine.Merge(paths, options) }

// Blocked returns the report of a run that an error kept from starting.
func Blocked(err error) *reports.Report { return engine.Blocked(err) }

// Checks lists the built-in checks.
func Checks() []*checks.Check { return engine.Checks() }

// Explain returns the check that has a name, among known or as a rule of a built-in contract.
// With none, hint says what may have been meant.
func Explain(name string, known []*checks.Check) (check *checks.Check, hint string) {
	return engine.Explain(name, known)
}

// Workflows lists the workflows whose state a request can name.
func Workflows() []string { return engine.Workflows() }

// FieldNames returns the top-level fields of a request's source and derived data.
func FieldNames(
	ctx context.Context,
	request reports.Request,
	options Options,
) (ofSource, ofDerived []string, err error) {
	return engine.FieldNames(ctx, request, options)
}

// SurveyTables pairs the tables and columns of a request's sides by name. It returns nil if they are single tables.
func SurveyTables(ctx context.Context, request reports.Request, options Options) (*migration.Survey, error) {
	return engine.SurveyTables(ctx, request, options)
}

// InputRule returns the rule that a request breaks when it cannot be followed.
func InputRule() reports.Rule { return engine.InputValid.Rule() }
