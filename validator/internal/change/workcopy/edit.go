package workcopy

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/internal/git"
)

// An editor applies a Spec to a copy. Like git it follows no link: what lies behind one is not at that path.
type editor struct {
	top    *os.Root
	prefix string          // the project root from the top
	gone   map[string]bool // the files and folders that must be absent, from the top
}

// fromTop turns a path from the project root into one from the top of the repository.
func (e *editor) fromTop(name string) (string, error) {
	joined := path.Join(e.prefix, name)
	if !fs.ValidPath(joined) || joined == "." || slices.Contains(strings.Split(joined, "/"), ".git") {
		return "", fmt.Errorf("%q is no path of this repository", name)
	}
	return joined, nil
}

// revert puts the commit's files in place, by way of the new folder staging.
func (e *editor) revert(work *git.WorkTree, spec Spec, staging string) error {
	if len(spec.Revert) == 0 {
		return nil
	}
	var paths []string
	for _, name := range spec.Revert {
		name, err := e.fromTop(name)
		if err != nil {
			return err
		}
		paths = append(paths, name)
	}
	if err := os.Mkdir(staging, 0o777); err != nil {
		return err
	}
	if err := work.CheckOutTo(staging, spec.Commit, paths); err != nil {
		return err
	}
	for _, name := range paths {
		if err := e.remove(name); err != nil {
			return err
		}
	}
	return e.moveIn(staging)
}

// remove deletes a path, and the folders that this empties.
func (e *editor) remove(name string) error {
	e.gone[name] = true
	if !e.isFolder(path.Dir(name)) {
		return nil
	}
	if err := e.top.RemoveAll(name); err != nil {
		return err
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		emptied := e.top.Remove(folder) == nil
		if !emptied {
			break
		}
		e.gone[folder] = true
	}
	return nil
}

func (e *editor) moveIn(staging string) error {
	return fs.WalkDir(os.DirFS(staging), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return e.makeFolder(name)
		}
		delete(e.gone, name)
		return os.Rename(filepath.Join(staging, name), filepath.Join(e.top.Name(), name))
	})
}

func (e *editor) replace(contents map[string][]byte) error {
	for _, given := range slices.Sorted(maps.Keys(contents)) {
		name, err := e.fromTop(given)
		if err != nil {
			return err
		}
		if err := e.makeFolder(path.Dir(name)); err != nil {
			return err
		}
		perm := fs.FileMode(0o666)
		if info, err := e.top.Lstat(name); err == nil && info.Mode().IsRegular() {
			perm = info.Mode().Perm()
		}
		if err := e.top.RemoveAll(name); err != nil {
			return err
		}
		if err := e.top.WriteFile(name, contents[given], perm); err != nil {
			return err
		}
	}
	return nil
}

// makeFolder makes a folder and those above it, in the place of any file or link.
func (e *editor) makeFolder(name string) error {
	if e.isFolder(name) {
		return nil
	}
	if err := e.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := e.top.RemoveAll(name); err != nil {
		return err
	}
	delete(e.gone, name)
	return e.top.Mkdir(name, 0o777)
}

func (e *editor) isFolder(name string) bool { return isFolder(e.top.Name(), name) }

// isFolder reports whether a path from top is a folder, with no link on the way.
func isFolder(top, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		info, err := os.Lstat(filepath.Join(top, name))
		if err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}
