package gate

import (
	"context"

	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/railyard"
	"github.com/validator/validator/validator/internal/ticket"
)

// This is the one file of the gate that knows which workflow keeps the tickets.

// newFormat returns the format in which a project keeps its tickets.
func newFormat(ctx context.Context, dir string, options engine.Options) ticket.Format {
	return railyard.NewFormat(ctx, railyard.Options{Dir: dir, Engine: options})
}

// isWorkflowFile reports whether a file is about the work and no part of it: a ticket, a result or evidence.
// Such files are left out of the checks of the diff, and of the tree that a receipt names.
func isWorkflowFile(name string) bool {
	return railyard.IsStateFile(name) || evidence.IsFile(name)
}
