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
			if name, inside := strings.CutPrefix(e.path, r.prefix); inside && unshared[name] == e {
				delete(unshared, name)
			} else if inside {
				unshared[name] = e
			}
		}
	}
	return slices.Sorted(maps.Keys(unshared)), nil
}
