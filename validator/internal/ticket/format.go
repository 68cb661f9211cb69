package ticket

import (
	"slices"

	"github.com/validator/validator/internal/tree"
)

// A Format is one way to keep tickets and results in a project. It is all that the gate knows of a workflow.
type Format interface {
	// List returns the paths of a project's tickets.
	List(files *tree.Tree) []string
	// IDOf returns the id of the ticket or result at a path, or "" if the path is of neither.
	IDOf(path string) string
	// Read reads the ticket at a path that List gave.
	Read(files *tree.Tree, path string) (*Ticket, error)
	// ReadResult reads a result. If there is none, the error is fs.ErrNotExist.
	ReadResult(files *tree.Tree, path string) (*Result, error)

	// IsResultName reports whether a file is named as a result is, wherever it lies.
	IsResultName(path string) bool
	// Contracts names the built-in contracts that judge one ticket and one result.
	Contracts() (ticket, result string)
	// Whereabouts says, for a hint, where tickets lie.
	Whereabouts() string

	// Runners returns the names that the workflow gives whoever worked on a ticket, besides those in its result.
	Runners(ticketID string) []string
	// ReviewCommand returns the command that records a decision, or "" if the project has none.
	// recordPath is "" for a ticket with no evidence.
	ReviewCommand(t *Ticket, decision Decision, recordPath string) string
}

// RunnerNames returns every name by which the author of a ticket's work is known. result may be nil.
func RunnerNames(format Format, ticketID string, result *Result) []string {
	names := append([]string{"runner"}, format.Runners(ticketID)...)
	if result != nil {
		names = append(names, result.Runners...)
	}
	return names
}

// IsAmong reports whether a name is one of some names.
func IsAmong(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return SameName(name, other) })
}
