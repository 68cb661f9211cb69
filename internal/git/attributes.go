package git

import (
	"path"
	"path/filepath"
	"strings"
)

// attributes holds the attributes of one path that are set or have a value.
type attributes map[string]string

// hasOpaqueFilter reports whether a program that we do not run, such as git-crypt, stands between the file
// and what git stores.
func (a attributes) hasOpaqueFilter() bool { return a["filter"] != "" && a["filter"] != lfsFilter }

// attributes returns the attributes of paths. flags go to `git check-attr`.
func (p program) attributes(paths []string, flags ...string) (map[string]attributes, error) {
	args := append([]string{"check-attr", "-z", "--stdin", "--all"}, flags...)
	records, err := p.records(nulTerminated(paths), args...)
	all := map[string]attributes{}
	for ; len(records) >= 3; records = records[3:] {
		file, name, value := records[0], records[1], records[2]
		if all[file] == nil {
			all[file] = attributes{}
		}
		if value != "unset" {
			all[file][name] = value
		}
	}
	return all, err
}

// currentAttributes returns the attributes that the working tree and the user's settings give to paths.
func (r *Repo) currentAttributes(paths []string) (map[string]attributes, error) {
	// Git is given an index that does not exist: it would expand a sparse one, and write trees as it does.
	return r.git.with("GIT_INDEX_FILE=" + filepath.Join(r.common, "no-such-index")).attributes(paths)
}

// committedAttributes returns the attributes that the entries of a commit give to paths.
func (r *Repo) committedAttributes(commit []entry, paths []string) (map[string]attributes, error) {
	rules := attributeFiles(commit)
	if len(rules) == 0 {
		return nil, nil
	}
	scratch, err := r.newScratch("false")
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	if err := scratch.reader.stage(rules); err != nil {
		return nil, err
	}
	return scratch.reader.attributes(paths, "--cached")
}

func attributeFiles(entries []entry) []entry {
	var found []entry
	for _, e := range entries {
		if path.Base(e.path) == ".gitattributes" {
			found = append(found, e)
		}
	}
	return found
}

// markFiltered sets Filtered on changes, whose paths are from the top of the repository.
func (r *Repo) markFiltered(changes []Change, commit []entry) error {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
		if change.OldPath != "" {
			paths = append(paths, change.OldPath)
		}
	}
	current, err := r.currentAttributes(paths)
	if err != nil {
		return err
	}
	old, err := r.committedAttributes(commit, paths)
	if err != nil {
		return err
	}
	filtered := func(name string) bool { return current[name].hasOpaqueFilter() || old[name].hasOpaqueFilter() }
	for i, change := range changes {
		changes[i].Filtered = filtered(change.Path) || filtered(change.OldPath)
	}
	return nil
}

func nulTerminated(paths []string) string {
	var list strings.Builder
	for _, name := range paths {
		list.WriteString(name)
		list.WriteByte(0)
	}
	return list.String()
}

func pathsOf(files []*workFile) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.path
	}
	return paths
}

func entryPaths(entries []entry) []string {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.path
	}
	return paths
}
