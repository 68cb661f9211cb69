// Package validator applies contracts to artifacts and returns a Validation Report that is bound
// by SHA-256 to everything it read. It writes nothing but its own temporary files.
package validator

import (
	"context"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// Options holds what a run is handed. Only Files is required.
type Options = engine.Options

// A Root is a folder on disk, as the Files of a run. Close it after the run.
type Root = engine.Root

// A Plan is a request with its contracts loaded and its files found.
type Plan = engine.Plan

// A Job is one contract and its artifacts.
type Job = engine.Job

// A ContractCache lets many runs over the same files load a contract once.
type ContractCache = engine.ContractCache

// InputValid blocks a request or an input file that cannot be followed.
var InputValid = engine.InputValid

// Workflows lists the built-in contracts that judge the state of a whole workflow.
var Workflows = engine.Workflows

// Run judges what a request names. Bad input gives a blocked report; the only error is that of ctx.
func Run(ctx context.Context, request reports.Request, options Options) (*reports.Report, error) {
	return engine.Run(ctx, request, options)
}

// NewPlan loads what a request needs. What is wrong with it goes into the report.
func NewPlan(request reports.Request, options Options) *Plan { return engine.NewPlan(request, options) }

// OpenRoot opens a project root that no path can leave, by .. or by a link.
func OpenRoot(dir string) (Root, error) { return engine.OpenRoot(dir) }

// OpenRootForCaller is OpenRoot, but for the paths in a request, which may lie anywhere.
func OpenRootForCaller(dir string) (Root, error) { return engine.OpenRootForCaller(dir) }

// OpenHistory returns the git history of the project in dir.
func OpenHistory(ctx context.Context, dir, base string) checks.History {
	return engine.OpenHistory(ctx, dir, base)
}

// Merge combines the reports at paths.
func Merge(paths []string, options Options) *reports.Report { return engine.Merge(paths, options) }

// Checks lists the built-in checks.
func Checks() []*checks.Check { return engine.Checks() }

// Explain returns the check that has a name among known.
func Explain(name string, known []*checks.Check) (check *checks.Check, hint string) {
	return engine.Explain(name, known)
}

// FieldNames returns the top-level fields of a request's source and derived data.
func FieldNames(ctx context.Context, request reports.Request, options Options) (source, derived []string, err error) {
	return engine.FieldNames(ctx, request, options)
}
