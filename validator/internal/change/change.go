// Package change describes a project before and after a change: its base, its edits, and
// which files are tests or say what a command does.
package change

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/tree"
)

// A Change is the working tree against its merge base.
type Change struct {
	// Repo and Work are nil outside git, where the working tree is its own base and has no edits.
	Repo *git.Repo
	Work *git.WorkTree
	Base git.Base

	// Before is the tip of the base. It sets the terms.
	Before fs.FS
	// After is what merging would give: the working tree, with the base's own edits since the two parted.
	After fs.FS
	// Fork is the merge base, which the edits start from.
	Fork fs.FS

	// Edits lie inside the project root, and Outside beyond it. A submodule is one edit.
	Edits, Outside []git.Change
	// Behind lists the files that only the base has changed, and that After takes from it.
	Behind []string

	limits  data.Limits
	files   map[string]git.Change // by each name of each edit, and of each edit inside a submodule
	folders map[string]bool       // the folders that hold an edit
	opaque  []string              // the changed submodules whose files cannot be listed
	whole   fs.FS                 // the tip of the base from the top of the repository, once it is needed
	closers []io.Closer
}

// None returns the change that leaves a project's files as they are.
func None(files fs.FS, limits data.Limits) *Change {
	return &Change{
		Before: files, After: files, Fork: files,
		limits: limits, files: map[string]git.Change{}, folders: map[string]bool{},
	}
}

// Options says which change to open.
type Options struct {
	// Dir is the project root.
	Dir string
	// Base is a git ref. It is "" for the default branch.
	Base string
	// Outputs lists files that a run writes. They are no part of the change, unless the base has them.
	Outputs []string
	Limits  data.Limits
	// WithoutBase opens the working tree alone, as if it lay outside git.
	WithoutBase bool
}

// Open compares the working tree with its base. The caller closes the change.
func Open(ctx context.Context, options Options) (*Change, error) {
	root, err := tree.OpenDir(options.Dir)
	if err != nil {
		return nil, err
	}
	c := None(root, options.Limits)
	c.closers = append(c.closers, root)
	if options.WithoutBase {
		return c, nil
	}
	c.Repo, err = git.Open(ctx, options.Dir)
	if errors.Is(err, git.ErrNoRepository) && options.Base == "" {
		return c, nil
	}
	if err == nil {
		err = c.readGit(options)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Change) readGit(options Options) (err error) {
	if c.Base, err = c.Repo.FindBase(options.Base); err != nil {
		return err
	}
	if c.Before, err = c.openCommit(c.Base.Tip); err != nil {
		return err
	}
	if c.Work, err = c.Repo.WorkTree(); err != nil {
		return err
	}
	edits, err := c.Work.Changes(c.Base.Fork)
	if err != nil {
		return err
	}
	c.setEdits(edits, options.Outputs)
	c.Fork = c.Before
	if c.Base.Tip == c.Base.Fork {
		return nil
	}
	if c.Fork, err = c.openCommit(c.Base.Fork); err != nil {
		return err
	}
	theirs, err := c.Repo.Between(c.Base.Fork, c.Base.Tip)
	c.Behind = slices.DeleteFunc(theirs, c.Has)
	c.After = newOverlay(c.After, c.Before, c.Behind)
	return err
}

func (c *Change) openCommit(commit string) (fs.FS, error) {
	snapshot, err := c.Repo.Commit(commit)
	if err != nil {
		return nil, err
	}
	c.closers = append(c.closers, snapshot)
	return snapshot, nil
}

// LeaveOut takes files that a run writes out of the change, unless the base has them.
func (c *Change) LeaveOut(isOutput func(name string) bool) {
	edits := slices.DeleteFunc(slices.Concat(c.Edits, c.Outside), func(edit git.Change) bool {
		return edit.Kind == git.Added && isOutput(edit.Path)
	})
	c.setEdits(edits, nil)
}

func (c *Change) setEdits(edits []git.Change, outputs []string) {
	c.Edits, c.Outside, c.opaque = nil, nil, nil
	clear(c.files)
	clear(c.folders)
	for _, edit := range edits {
		switch {
		case edit.Outside:
			c.Outside = append(c.Outside, edit)
		case edit.Kind == git.Added && slices.Contains(outputs, edit.Path):
		default:
			c.Edits = append(c.Edits, edit)
			c.index(edit)
		}
	}
}

func (c *Change) index(edit git.Change) {
	for _, name := range Names(edit) {
		c.files[name] = edit
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			c.folders[folder] = true
		}
	}
	if edit.Opaque {
		c.opaque = append(c.opaque, edit.Path)
	}
	for _, inner := range edit.Inside {
		c.index(inner)
	}
}

// Close releases the project's files.
func (c *Change) Close() {
	for _, closer := range c.closers {
		_ = closer.Close() // they were only read
	}
}

// InGit reports whether the project has a base of its own.
func (c *Change) InGit() bool { return c.Repo != nil }

// Names returns the path of an edit and, if the file was renamed, its old path too.
func Names(edit git.Change) []string {
	if edit.OldPath == "" {
		return []string{edit.Path}
	}
	return []string{edit.Path, edit.OldPath}
}

// Files returns edits with each submodule replaced by the edits of its files, where those are known.
func Files(edits []git.Change) []git.Change {
	var files []git.Change
	for _, edit := range edits {
		if edit.Submodule && !edit.Opaque {
			files = append(files, Files(edit.Inside)...)
		} else {
			files = append(files, edit)
		}
	}
	return files
}

// Uncommitted lists the files in which the working tree differs from the commit that is checked out.
func (c *Change) Uncommitted() ([]string, error) {
	if !c.InGit() {
		return nil, nil
	}
	edits := slices.Concat(c.Edits, c.Outside)
	if c.Base.Head != c.Base.Fork {
		var err error
		if edits, err = c.Work.Changes(c.Base.Head); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, edit := range edits {
		names = append(names, Names(edit)...)
	}
	return names, nil
}
