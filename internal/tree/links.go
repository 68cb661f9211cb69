package tree

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

const (
	// maxFolderLinks bounds one search, since links that lead to links can make it exponential.
	maxFolderLinks = 10_000
	// maxHops ends a cycle of links.
	maxHops = 40
)

// ReadDir lists a link to a folder as a folder, which is empty if the search is inside it already.
func (s subtree) ReadDir(name string) ([]fs.DirEntry, error) {
	if path.Base(name) == gitFolder {
		return nil, nil
	}
	if s.links[name] {
		loops, err := s.loops(name)
		if loops || err != nil {
			return nil, err
		}
	}
	entries, err := s.tree.List(s.ref(name))
	for i, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		inner := path.Join(name, entry.Name())
		if info, err := s.tree.Stat(s.ref(inner)); err == nil && info.IsDir() {
			s.links[inner] = true
			entries[i] = linkedFolder{entry}
		}
	}
	return entries, err
}

type linkedFolder struct{ fs.DirEntry }

func (linkedFolder) IsDir() bool       { return true }
func (linkedFolder) Type() fs.FileMode { return fs.ModeDir }

// loops reports whether a link leads to a folder on the way to it.
func (s subtree) loops(link string) (bool, error) {
	name := s.tree.Name(s.ref(link).Path)
	target, inside := s.tree.resolve(name)
	at := reports.Position{Path: name}
	if !inside {
		return false, reports.Problemf(at, "this link to a folder leads outside the project root, and is not followed").
			WithHint("name the folder that it leads to, or a pattern that leaves it out")
	}
	if len(s.links) > maxFolderLinks {
		return false, reports.Problemf(at, "the search has met more than %d links to folders", maxFolderLinks).
			WithHint("start the pattern in a narrower folder")
	}
	for link != "." {
		link = path.Dir(link)
		if above, _ := s.tree.resolve(s.tree.Name(s.ref(link).Path)); above == target {
			return true, nil
		}
	}
	return false, nil
}

// resolve returns a path with no link in it, if the path stays inside the root.
func (t *Tree) resolve(name string) (resolved string, inside bool) {
	if path.IsAbs(name) {
		return "", false
	}
	resolved = "."
	rest := strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) {
			return "", false
		}
		target, err := fs.ReadLink(t.files, next)
		if err != nil { // it is no link
			resolved = next
			continue
		}
		target = filepath.ToSlash(target)
		hops++
		if path.IsAbs(target) || hops > maxHops {
			return "", false
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, true
}

// withoutAliases keeps one name for each file that linked folders give several. The name with no link in it wins.
func (t *Tree) withoutAliases(names []string) []string {
	resolvedFolders := map[string]string{}
	realPath := func(name string) string {
		folder := path.Dir(name)
		if resolvedFolders[folder] == "" {
			resolved, _ := t.resolve(folder)
			resolvedFolders[folder] = cmp.Or(resolved, folder)
		}
		return path.Join(resolvedFolders[folder], path.Base(name))
	}
	chosen := map[string]string{} // by real path
	for _, name := range names {
		file := realPath(name)
		if chosen[file] == "" || file == name {
			chosen[file] = name
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return chosen[realPath(name)] != name })
}
