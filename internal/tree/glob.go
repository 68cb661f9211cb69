package tree

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/reports"
)

// List returns the entries of a folder, by name.
func (t *Tree) List(ref Ref) ([]fs.DirEntry, error) {
	name := t.Name(ref.Path)
	file, err := t.open(name, ref.Typed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	folder, ok := file.(fs.ReadDirFile)
	if !ok {
		return nil, explain(name, fs.ErrNotExist)
	}
	entries, err := folder.ReadDir(-1)
	if err != nil {
		return nil, explain(name, err)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Glob returns the files that match a pattern, sorted; ** crosses folders. A
// folder that cannot be listed is an error, so that no file is silently left out.
func (t *Tree) Glob(pattern Ref) ([]string, error) {
	name := t.Name(pattern.Path)
	if !doublestar.ValidatePattern(name) {
		return nil, reports.Problemf(
			reports.Position{Path: name},
			"this is not a valid file pattern",
		).WithHint(
			"close each [ and {",
		)
	}
	base, rest := doublestar.SplitPattern(name)
	return t.Below(Ref{Path: base, Typed: pattern.Typed}, rest)
}

// Below returns the files in a folder whose path from it matches a pattern, sorted.
// It follows links to folders, and gives a file that they lead to more than once by one name.
func (t *Tree) Below(folder Ref, pattern string) ([]string, error) {
	var found []string
	files := subtree{t, folder, map[string]bool{}}
	err := doublestar.GlobWalk(files, pattern, func(name string, entry fs.DirEntry) error {
		if !entry.IsDir() && !slices.Contains(strings.Split(name, "/"), ".git") {
			found = append(found, t.Name(files.ref(name).Path))
		}
		return nil
	}, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.Sort(found)
	found = slices.Compact(found)
	if len(files.links) > 0 {
		found = t.withoutAliases(found)
	}
	return found, nil
}

// subtree is a folder of a Tree, for the pattern library to list.
type subtree struct {
	tree   *Tree
	folder Ref
	// links holds the links to folders that were met.
	links map[string]bool
}

func (s subtree) ref(name string) Ref {
	return Ref{Path: path.Join(s.folder.Path, name), Typed: s.folder.Typed}
}

func (s subtree) Open(name string) (fs.File, error) {
	return s.tree.open(s.tree.Name(s.ref(name).Path), s.folder.Typed)
}
