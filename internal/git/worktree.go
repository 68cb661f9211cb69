package git

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/validator/validator/internal/parallel"
)

// A WorkTree is one scan of the working tree: staged, unstaged and untracked files, less
// the untracked ones that git ignores. It is what `git add --all` would stage, except that
//   - a file is read unless its size, inode and both its times, to the nanosecond, are those in the index.
//     No setting of git's, and no assume-unchanged or skip-worktree bit, makes that test weaker;
//   - no filter is run (Git LFS pointers are computed), and `ident` strips nothing;
//   - a .gitignore cannot hide itself among files that count;
//   - a submodule with uncommitted changes differs from every commit.
type WorkTree struct {
	repo      *Repo
	files     []*workFile // sorted by path, as the entries of a commit are
	untracked []string
}

// A workFile is an entry of the working tree, with what is needed to store it.
type workFile struct {
	entry

	staged   entry // the index's entry; it has no id when the file is untracked
	recorded stamp // the index's stamp, if it can be believed
	skipped  bool  // the index says that it is not checked out

	absent  bool        // a sparse checkout leaves it out, so it is as the index has it
	stamp   stamp       // as the scan found it
	perm    fs.FileMode // of a regular file
	size    int64
	rawID   string // the id of the bytes on disk, if they were read
	hasCR   bool
	literal []byte    // what git stores for a link or an LFS file
	nested  *WorkTree // the files of a submodule that is checked out
}

func filesByPath(files []*workFile) map[string]*workFile {
	byPath := make(map[string]*workFile, len(files))
	for _, file := range files {
		byPath[file.path] = file
	}
	return byPath
}

// Changes is WorkTree followed by [WorkTree.Changes].
func (r *Repo) Changes(from string) ([]Change, error) {
	work, err := r.WorkTree()
	if err != nil {
		return nil, err
	}
	return work.Changes(from)
}

// WorkTreeID is WorkTree followed by [WorkTree.ID].
func (r *Repo) WorkTreeID(leaveOut func(path string) bool) (string, error) {
	work, err := r.WorkTree()
	if err != nil {
		return "", err
	}
	return work.ID(leaveOut), nil
}

// WorkTree scans the working tree, for a caller that wants both its changes and its id.
func (r *Repo) WorkTree() (*WorkTree, error) {
	// This comes first: if the index is written again meanwhile, an earlier time only has more files read.
	indexWritten, err := r.indexWritten()
	if err != nil {
		return nil, err
	}
	settings, err := r.settings()
	if err != nil {
		return nil, err
	}
	untracked, err := r.untracked()
	if err != nil {
		return nil, err
	}
	files, err := r.candidates(untracked)
	if err != nil {
		return nil, err
	}
	disk := &disk{repo: r, settings: settings, indexWritten: indexWritten}
	faults := make([]error, len(files)) // kept in order, so that every run names the same one
	interrupted := parallel.Each(r.git.ctx, len(files), func(_, i int) error {
		faults[i] = disk.read(files[i])
		return nil
	})
	if err := cmp.Or(interrupted, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file *workFile) bool { return file.id == "" })
	if err := disk.convert(files); err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b *workFile) int { return strings.Compare(a.path, b.path) })
	return &WorkTree{repo: r, files: files, untracked: untracked}, nil
}

// Untracked is [Repo.Untracked] at the time of the scan.
func (w *WorkTree) Untracked() []string { return w.repo.allRelative(w.untracked) }

// ID returns the id of the git tree of the whole repository, less the files for which leaveOut
// (which may be nil) is true. Committing the working tree does not change it.
func (w *WorkTree) ID(leaveOut func(path string) bool) string {
	kept := make([]entry, 0, len(w.files))
	for _, file := range w.files {
		if leaveOut == nil || !leaveOut(w.repo.relative(file.path)) {
			kept = append(kept, file.entry)
		}
	}
	id, _ := w.repo.format.tree(kept)
	return id
}
