package tree

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/internal/glob"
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
	if !glob.IsValid(name) {
		return nil, reports.Problemf(reports.Position{Path: name}, "this is not a valid file pattern").
			WithHint("close each [ and {")
	}
	base, rest := glob.Split(name)
	return t.Below(Ref{Path: base, Typed: pattern.Typed}, rest)
}

// Below returns the files in a folder whose path from it matches a pattern, sorted.
// It follows links to folders, and gives a file that they lead to more than once by one name.
// For patterns that start with **, a Tree walks each folder once and remembers what it held.
func (t *Tree) Below(folder Ref, pattern string) ([]string, error) {
	var found walked
	var err error
	if pattern == "**" || strings.HasPrefix(pattern, "**/") {
		found, err = t.everythingBelow(folder)
		found.names = matching(found.names, pattern)
	} else {
		found, err = t.walk(folder, pattern)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, name := range found.names {
		names = append(names, t.Name(path.Join(folder.Path, name)))
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if found.metLink {
		names = t.withoutAliases(names)
	}
	return names, nil
}

// walked is what a walk found.
type walked struct {
	// names holds paths from the folder that was walked.
	names []string
	// metLink says that a link to a folder was met, so two names may be of one file.
	metLink bool
}

func (t *Tree) walk(folder Ref, pattern string) (walked, error) {
	var names []string
	files := subtree{tree: t, folder: folder, links: map[string]bool{}}
	err := doublestar.GlobWalk(files, pattern, func(name string, entry fs.DirEntry) error {
		if !entry.IsDir() && !slices.Contains(strings.Split(name, "/"), gitFolder) {
			names = append(names, name)
		}
		return nil
	}, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return walked{}, err
	}
	return walked{names: names, metLink: len(files.links) > 0}, nil
}

// everythingBelow walks a folder once, or a project with many patterns would be walked once for each.
func (t *Tree) everythingBelow(folder Ref) (walked, error) {
	key := Ref{Path: t.Name(folder.Path), Typed: folder.Typed}
	t.mutex.Lock()
	if t.walks[key] == nil {
		t.walks[key] = sync.OnceValues(func() (walked, error) { return t.walk(key, "**") })
	}
	walk := t.walks[key]
	t.mutex.Unlock()
	return walk()
}

// notLiteral matches the parts of a pattern that stand for other text. It errs on the side of matching too much.
var notLiteral = regexp.MustCompile(`(?s)[\[{\\].*|[*?/]`)

// matching returns the names that match a pattern. Most are ruled out quickly, by lacking its longest literal part.
func matching(names []string, pattern string) []string {
	literal := slices.MaxFunc(notLiteral.Split(pattern, -1), func(a, b string) int { return len(a) - len(b) })
	var matches []string
	for _, name := range names {
		if strings.Contains(name, literal) && glob.Match(pattern, name) {
			matches = append(matches, name)
		}
	}
	return matches
}

// gitFolder is never searched.
const gitFolder = ".git"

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
