package checks

import (
	"errors"

	"github.com/validator/validator/reports"
)

// A History answers what checks ask of git. Paths are relative to the project
// root, and those outside it are left out. It is safe for concurrent use.
type History interface {
	// Head returns the id of the commit that is checked out.
	Head() (string, error)
	// Branch returns the branch that is checked out, or "".
	Branch() (string, error)
	// Changed lists the paths in which the working tree differs from the base, sorted. A rename is two.
	Changed() ([]string, error)
	// Subjects lists the subjects of the head commit and all its ancestors.
	Subjects() ([]string, error)
	// Reached reports whether the commit with a full id is on a branch, here or on origin.
	Reached(branch, commit string) (bool, error)
	// Texts returns the content of each file that matches a pattern at the tip of a branch, here or on origin.
	Texts(branch, pattern string) ([]string, error)
	// Delivered lists the paths that a commit changed since it forked from another. Both are full ids.
	// If the other is the very merge of the commit, it stands for its first parent.
	Delivered(since, commit string) ([]string, error)
	// AtBase returns the history of the base itself: it is on no branch and has changed nothing.
	AtBase() History
}

// ErrNotInHistory means that a complete clone has no such branch or commit.
var ErrNotInHistory = errors.New("not in the repository")

// ErrNoHistory returns the error for a question about git where there is none.
func ErrNoHistory() error {
	return reports.Problemf(reports.Position{}, "this rule needs git, and the project is not in a repository").
		WithHint("run it in a clone of the project, with its history")
}
