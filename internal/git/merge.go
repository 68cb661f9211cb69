package git

import "cmp"

// IsMergeOf reports whether a commit holds exactly the files that merging head into base gives,
// be it a merge, a squash or a rebase. A merge with conflicts gives none. The clone must be complete.
func (r *Repo) IsMergeOf(commit, base, head string) (bool, error) {
	base, head, resolveErr := r.resolveBoth(base, head)
	commit, err := r.Resolve(commit)
	if err := cmp.Or(resolveErr, err); err != nil {
		return false, err
	}
	scratch, err := r.newScratch("false")
	if err != nil {
		return false, err
	}
	defer scratch.remove()
	merge := scratch.reader.call("merge-tree", "--write-tree", "--no-messages", base, head)
	merged, err := merge.Output()
	conflicts := merge.ProcessState.ExitCode() == 1 && len(merged) > 0
	if conflicts {
		return false, nil
	}
	if err != nil {
		return false, merge.explain(err)
	}
	tree, err := r.git.output("", "rev-parse", commit+"^{tree}")
	return err == nil && tree == string(merged), err
}
