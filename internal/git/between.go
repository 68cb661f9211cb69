package git

import (
	"slices"
	"strings"
)

// Between returns the paths inside the project root at which two commits differ, sorted.
// A submodule is followed by the paths that differ within it, as far as a [Snapshot] shows them.
func (r *Repo) Between(from, to string) ([]string, error) {
	var sides [2]commitOf
	for i, commit := range []string{from, to} {
		entries, err := r.list(commit)
		if err != nil {
			return nil, err
		}
		sides[i] = commitOf{repo: r, entries: entries}
	}
	paths, err := between(sides)
	var inside []string
	for _, name := range paths {
		if rest, found := strings.CutPrefix(name, r.prefix); found {
			inside = append(inside, rest)
		}
	}
	slices.Sort(inside)
	return slices.Compact(inside), err
}

// A commitOf is a commit of a repository. The zero value has no files.
type commitOf struct {
	repo    *Repo
	entries []entry
}

// between returns the paths at which two commits differ, in no order and with repeats.
func between(sides [2]commitOf) ([]string, error) {
	var paths []string
	submodules := map[string][2]commitOf{}
	for i, side := range sides {
		other := sides[1-i].entries
		for _, e := range side.entries {
			at, found := slices.BinarySearchFunc(other, e, comparePaths)
			if found && other[at] == e {
				continue
			}
			paths = append(paths, e.path)
			if e.mode != modeSubmodule {
				continue
			}
			nested, err := side.submodule(e)
			if err != nil {
				return nil, err
			}
			pair := submodules[e.path]
			pair[i] = nested
			submodules[e.path] = pair
		}
	}
	for folder, pair := range submodules {
		inside, err := between(pair)
		if err != nil {
			return nil, err
		}
		for _, name := range inside {
			paths = append(paths, folder+"/"+name)
		}
	}
	return paths, nil
}

func (c commitOf) submodule(link entry) (commitOf, error) {
	repo, err := c.repo.submodule(link, c.entries)
	if repo == nil || err != nil {
		return commitOf{}, err
	}
	entries, err := repo.list(link.id)
	return commitOf{repo: repo, entries: entries}, err
}

// ChangedSince lists the paths that a commit changed since its merge base with another. A rename is two.
func (r *Repo) ChangedSince(other, commit string) ([]string, error) {
	paths, err := r.git.records("", "diff-tree", "-r", "-z", "--name-only", "--no-renames",
		"--ignore-submodules=none", "--merge-base", "--end-of-options", other, commit, "--")
	return r.allRelative(paths), err
}
