package git

import (
	"slices"
	"strings"
)

// ProjectFiles lists, in order, the files under the project root that git tracks or that `git add` would take.
func (r *Repo) ProjectFiles() ([]string, error) {
	listed, err := r.git.records("", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	var names []string
	for _, name := range listed {
		if inRoot, ok := strings.CutPrefix(name, r.prefix); ok {
			names = append(names, inRoot)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Ignores reports whether the repository ignores a path. The user's own list of ignored files does not count,
// since other clones lack it.
func (r *Repo) Ignores(name string) (bool, error) {
	const noUserList = "core.excludesFile=" + nullDevice
	_, ignored, err := r.git.ask("-c", noUserList, "check-ignore", "--quiet", "--no-index", "--", r.prefix+name)
	return ignored, err
}
