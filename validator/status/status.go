// Package status answers what the gate, which judges one change, does not: may this epic close,
// what blocks this ticket, and does the workflow's database tell the truth? It writes nothing.
package status

import (
	"context"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/railyard"
)

// What a caller hands in and gets back.
type (
	// Options holds what a run is handed. Dir and Engine.Files are required.
	Options = railyard.Options
	// A Board says where tickets stand.
	Board = railyard.Board
	// A Card says where one ticket stands.
	Card = railyard.Card
	// A Stage is how far a ticket has come.
	Stage = railyard.Stage
	// A Blocker is one rule that keeps a ticket from being accepted.
	Blocker = railyard.Blocker
	// A Ruling is a decision on an action, its reason and the way on.
	Ruling = railyard.Ruling
	// A Decision is "allow", "warn" or "block".
	Decision = railyard.Decision
	// A Database is the workflow's database, as it was read.
	Database = railyard.Database
	// A Row is one ticket in it.
	Row = railyard.Row
)

// Nobody is the next actor of a ticket that needs no more work.
const Nobody = railyard.Nobody

// Status returns the board of all tickets or, with an id, of one ticket or one epic's.
func Status(ctx context.Context, id string, options Options) (*Board, error) {
	return railyard.Status(ctx, id, options)
}

// EpicReady judges whether an epic may close. Bad input gives a blocked report; the only error is that of ctx.
func EpicReady(ctx context.Context, id string, options Options) (*reports.Report, error) {
	return railyard.EpicReady(ctx, id, options)
}

// ReleaseReady judges whether all of the project's work is done.
func ReleaseReady(ctx context.Context, options Options) (*reports.Report, error) {
	return railyard.ReleaseReady(ctx, options)
}

// Audit judges whether the workflow's database agrees with its own events and with the files.
func Audit(ctx context.Context, options Options) (*reports.Report, error) {
	return railyard.Audit(ctx, options)
}

// MayWrite rules on writing or deleting a file under a ticket or, if ticketID is "", under none.
func MayWrite(ctx context.Context, ticketID, name string, options Options) (Ruling, error) {
	return railyard.MayWrite(ctx, ticketID, name, options)
}

// MayRetry rules on one more attempt at a ticket. failed is how many the caller itself knows to have failed.
func MayRetry(ctx context.Context, ticketID string, failed int, options Options) (Ruling, error) {
	return railyard.MayRetry(ctx, ticketID, failed, options)
}

// OpenDatabase reads the workflow's database.
func OpenDatabase(ctx context.Context, options Options) (*Database, error) {
	return railyard.OpenDatabase(ctx, options)
}

// Locations returns the data that tickets and their contracts name.
func Locations(ctx context.Context, options Options) []string {
	return railyard.Locations(ctx, options)
}

// Within returns a path from the project root if it lies inside, and else an absolute one.
func Within(dir, name string) (path string, inside bool) { return railyard.Within(dir, name) }

// Lanes lists the lanes that tickets lie in.
func Lanes() []string { return railyard.Lanes() }

// Checks documents what status and ready report.
func Checks() []*checks.Check { return railyard.Checks() }
