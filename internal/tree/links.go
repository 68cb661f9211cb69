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
	if s.links[name] {
		if loops, err := s.loops(name); loops || err != nil {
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
			s.links[inner], entries[i] = true, linkedFolder{entry}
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
	if !inside {
		return false, reports.Problemf(
			reports.Position{Path: name},
			"this link to a folder leads outside the project root, and is not followed",
		).
			WithHint(
				"name the folder that it leads to, or a pattern that leaves it out",
			)
	} else if len(s.links) > maxFolderLinks {
		return false, reports.Problemf(
			reports.Position{Path: name},
			"the search has met more than %d links to folders",
			maxFolderLinks,
		).WithHint(
			"start the pattern in a narrower folder",
		)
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
	resolved, rest := ".", strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if !fs.ValidPath(next) || path.IsAbs(name) || hops > maxHops {
			return "", false
		}
		if target, err := fs.ReadLink(t.files, next); err != nil {
			resolved = next
		} else {
			name, hops = filepath.ToSlash(target), hops+1
			rest = append(strings.Split(name, "/"), rest...)
		}
	}
	return resolved, true
}

// withoutAliases drops the names that reach, through a linked folder, a file that another name does. One with
// no link wins.
func (t *Tree) withoutAliases(names []string) []string {
	chosen, folders := map[string]string{}, map[string]string{}
	own := func(name string) string {
		folder := path.Dir(name)
		if folders[folder] == "" {
			resolved, _ := t.resolve(folder)
			folders[folder] = cmp.Or(resolved, folder)
		}
		return path.Join(folders[folder], path.Base(name))
	}
	for _, name := range names {
		if file := own(name); chosen[file] == "" || file == name {
			chosen[file] = name
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return chosen[own(name)] != name })
}
