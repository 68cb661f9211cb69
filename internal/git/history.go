package git

import (
	"slices"
	"strings"
)

// Parents returns the ids of a commit's parents in order, also those that a shallow clone lacks.
func (r *Repo) Parents(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	object, err := r.git.line("cat-file", "commit", commit)
	var parents []string
	for _, line := range strings.Split(object, "\n")[1:] { // they follow the tree
		parent, ok := strings.CutPrefix(line, "parent ")
		if !ok {
			break
		}
		parents = append(parents, parent)
	}
	return parents, err
}

// MergeBase returns the best common ancestor of two commits. Having none is an error.
func (r *Repo) MergeBase(a, b string) (string, error) {
	first, second, err := r.resolveBoth(a, b)
	if err != nil {
		return "", err
	}
	base, found, err := r.git.ask("merge-base", first, second)
	if found || err != nil {
		return base, err
	}
	return "", r.lacking("choose a --base that the change was branched from", "%s and %s have no common ancestor", a, b)
}

// IsAncestor reports whether a is b or one of its ancestors. Where a shallow clone cannot tell, it fails.
func (r *Repo) IsAncestor(a, b string) (bool, error) {
	first, second, err := r.resolveBoth(a, b)
	if err != nil {
		return false, err
	}
	if _, yes, err := r.git.ask("merge-base", "--is-ancestor", first, second); yes || err != nil {
		return yes, err
	}
	shallow, err := r.Shallow()
	if shallow {
		_, err = r.MergeBase(a, b)
	}
	return false, err
}

// Subjects returns the subject of a commit and of each ancestor that the clone has, newest first.
func (r *Repo) Subjects(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	return r.log("%s", commit)
}

// An Author is who a commit says wrote it. Anyone can write any name; .mailmap is not applied.
type Author struct{ Name, Email string }

// Authors returns the distinct authors of the commits that to has and from lacks, sorted.
func (r *Repo) Authors(from, to string) ([]Author, error) {
	from, to, err := r.resolveBoth(from, to)
	if err != nil {
		return nil, err
	}
	lines, err := r.log("%an%x00%ae", from+".."+to)
	slices.Sort(lines)
	var authors []Author
	for _, line := range slices.Compact(lines) {
		name, email, _ := strings.Cut(line, "\x00")
		authors = append(authors, Author{Name: name, Email: email})
	}
	return authors, err
}

func (r *Repo) log(format, commits string) ([]string, error) {
	out, err := r.git.output("", "rev-list", "--topo-order", "--no-commit-header", "--encoding=UTF-8",
		"--format="+format, commits, "--")
	return terminated(out, "\n"), err
}

// Ancestors returns the id of a commit and of each ancestor that the clone has.
func (r *Repo) Ancestors(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	return r.log("%H", commit)
}
