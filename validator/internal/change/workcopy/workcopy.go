// Package workcopy makes a temporary copy of a working tree, with some of its files as a commit has them,
// so that a test command can run there and leave the real tree alone.
//
// Tracked and untracked files are copied. What git ignores is sorted in ignored.go: dependencies are linked,
// build output and caches are left out, and the rest is copied while it is small.
package workcopy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/validator/validator/internal/git"
)

// A Spec says how a copy differs from the working tree. Paths have slashes and are from the project root.
// One that lies outside it starts with "../".
type Spec struct {
	Commit string
	// Revert lists the paths that are as Commit has them, or absent if it lacks them.
	// A path may lie in a submodule, or be one.
	Revert []string
	// Replace gives files their content, after Revert.
	Replace map[string][]byte
	// Ignored, if set, keeps out the ignored files that have been written since it was listed.
	Ignored *Ignored
	// Folders lists those that the command changes to. One may be a project with a virtualenv of its own.
	Folders []string
}

// A Copy is a temporary working tree. The caller closes it.
type Copy struct {
	// Dir is the project root inside the copy.
	Dir string
	// Env is the whole environment for a command that runs there.
	Env []string

	temp string
}

// New copies the whole repository as work saw it.
func New(repo *git.Repo, work *git.WorkTree, spec Spec) (*Copy, error) {
	temp, err := newTempDir()
	if err != nil {
		return nil, fmt.Errorf("copy the working tree: %w", err)
	}
	made := &Copy{temp: temp}
	if err := made.fill(repo, work, spec); err != nil {
		return nil, errors.Join(fmt.Errorf("copy the working tree: %w", err), made.Close())
	}
	return made, nil
}

// newTempDir returns a path with no link in it, since programs compare paths after they resolve them.
func newTempDir() (string, error) {
	dir, err := os.MkdirTemp("", "validator-copy-")
	if err != nil {
		return "", err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (c *Copy) fill(repo *git.Repo, work *git.WorkTree, spec Spec) error {
	trees := trees{
		real: repo.Top(),
		copy: filepath.Join(c.temp, "tree", filepath.Base(repo.Top())),
		temp: c.temp,
	}
	if err := os.MkdirAll(trees.copy, 0o777); err != nil {
		return err
	}
	if err := work.CopyTo(trees.copy); err != nil {
		return err
	}
	top, err := os.OpenRoot(trees.copy)
	if err != nil {
		return err
	}
	defer top.Close()
	edits := &editor{top: top, prefix: repo.Prefix(), gone: map[string]bool{}}
	if err := edits.revert(work, spec, filepath.Join(c.temp, "commit")); err != nil {
		return err
	}
	if err := edits.replace(spec.Replace); err != nil {
		return err
	}
	if err := edits.makeFolder(path.Clean(repo.Prefix())); err != nil { // Commit may lack the project
		return err
	}
	if err := trees.redirectLinks(); err != nil {
		return err
	}
	if err := trees.linkNeighbours(); err != nil {
		return err
	}
	linked, err := addIgnored(trees, work, spec.Ignored, edits.gone)
	if err != nil {
		return err
	}
	if err := trees.redirectYarn(); err != nil {
		return err
	}
	// A pattern such as `.venv/` matches only a folder, so git must be told to ignore a link in its place.
	if err := work.ShareHistory(trees.copy, linked); err != nil {
		return err
	}
	c.Dir = filepath.Join(trees.copy, repo.Prefix())
	c.Env, err = trees.environment(c.Dir, spec.Folders)
	return err
}

// Close deletes the copy. It follows no link.
func (c *Copy) Close() error {
	if os.RemoveAll(c.temp) == nil {
		return nil
	}
	// A command may leave folders that cannot be written to, as Go does in its module cache.
	_ = filepath.WalkDir(c.temp, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700) // if this fails, so does RemoveAll, and says why
		}
		return nil
	})
	return os.RemoveAll(c.temp)
}
