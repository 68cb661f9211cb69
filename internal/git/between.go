package git

import (
	"maps"
	"slices"
	"strings"
)

// Between returns the paths inside the project root at which two commits differ, sorted.
func (r *Repo) Between(from, to string) ([]string, error) {
	unshared := map[string]entry{}
	for _, commit := range []string{from, to} {
		entries, err := r.list(commit)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			name, inside := strings.CutPrefix(e.path, r.prefix)
			switch {
			case !inside:
			case unshared[name] == e:
				delete(unshared, name)
			default:
				unshared[name] = e
			}
		}
	}
	return slices.Sorted(maps.Keys(unshared)), nil
}

// ChangedSince lists the paths that a commit changed since its merge base with another. A rename is two.
func (r *Repo) ChangedSince(other, commit string) ([]string, error) {
	paths, err := r.git.records("", "diff-tree", "-r", "-z", "--name-only", "--no-renames",
		"--ignore-submodules=none", "--merge-base", "--end-of-options", other, commit, "--")
	for i := range paths {
		paths[i] = r.relative(paths[i])
	}
	return paths, err
}
