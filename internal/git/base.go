package git

import "strings"

// A Base is what a change is compared with.
type Base struct {
	// Name is the ref as a person would write it, such as main or origin/main.
	Name string
	// Tip is the commit that the ref names, Head the one that is checked out, and Fork their merge base.
	Tip, Head, Fork string
}

// FindBase returns the base that a ref names, or the default branch if ref is "".
func (r *Repo) FindBase(ref string) (Base, error) {
	if ref == "" {
		branch, err := r.DefaultBranch()
		if err != nil {
			return Base{}, err
		}
		ref = branch
	}
	tip, head, err := r.resolveBoth(ref, "HEAD")
	if err != nil {
		return Base{}, err
	}
	fork, err := r.MergeBase(tip, head)
	return Base{Name: shortName(ref, tip), Tip: tip, Head: head, Fork: fork}, err
}

func shortName(ref, commit string) string {
	const shortID = 12
	if ref == commit {
		return commit[:shortID]
	}
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
}
