package git

import "strings"

// Tips returns the commits at a branch here and at its copy on origin, for those of the two that exist.
func (r *Repo) Tips(branch string) ([]string, error) {
	refs, err := r.git.output(
		"",
		"for-each-ref",
		"--format=%(objectname) %(refname)",
		"refs/heads",
		"refs/remotes/origin",
	)
	var tips []string
	for _, line := range terminated(refs, "\n") {
		commit, ref, _ := strings.Cut(line, " ")
		if ref == "refs/heads/"+branch || ref == "refs/remotes/origin/"+branch {
			tips = append(tips, commit)
		}
	}
	return tips, err
}

// Ancestors returns the id of a commit and of each ancestor that the clone has.
func (r *Repo) Ancestors(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	return r.log("%H", commit)
}

// ChangedSince lists the paths that a commit changed since its merge base with another. A rename is two.
func (r *Repo) ChangedSince(other, commit string) ([]string, error) {
	paths, err := r.git.records(
		"",
		"diff-tree",
		"-r",
		"-z",
		"--name-only",
		"--no-renames",
		"--ignore-submodules=none",
		"--merge-base",
		"--end-of-options",
		other,
		commit,
		"--",
	)
	for i := range paths {
		paths[i] = r.relative(paths[i])
	}
	return paths, err
}

// Complete returns an error, with the fix, if the clone lacks part of its history. what says what is needed.
func (r *Repo) Complete(what string) error {
	shallow, err := r.Shallow()
	if shallow {
		return problemf("this shallow clone cannot tell %s", what).WithHint(shallowHint)
	}
	return err
}
