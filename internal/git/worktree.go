package git

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/validator/validator/internal/crash"
)

// A WorkTree is one scan of the working tree: staged, unstaged and untracked files, less
// the untracked ones that git ignores. It is what `git add --all` would stage, except that
//   - every file is read: no timestamp, assume-unchanged or skip-worktree bit is believed;
//   - no filter is run (Git LFS pointers are computed), and `ident` strips nothing;
//   - a .gitignore cannot hide itself among files that count;
//   - a submodule with uncommitted changes differs from every commit.
type WorkTree struct {
	repo  *Repo
	files []*workFile
}

// A workFile is an entry of the working tree, with what is needed to store it.
type workFile struct {
	entry
	staged  entry  // the index's entry; it has no id when the file is untracked
	skipped bool   // the index says that it is not checked out
	rawID   string // the id of the bytes on disk
	hasCR   bool
	literal []byte // what git stores for a link or an LFS file
}

// settings holds what git knows about how this checkout was made.
type settings struct {
	fileMode, symlinks, sparse bool
	lfs                        bool
	autoCRLF                   string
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
	files, listErr := r.candidates()
	settings, settingsErr := r.settings()
	if err := cmp.Or(listErr, settingsErr); err != nil {
		return nil, err
	}
	disk := &disk{repo: r, settings: settings}
	faults := make([]error, len(files))
	var readers errgroup.Group
	var relay crash.Relay
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		readers.Go(func() error {
			defer relay.Catch()
			faults[i] = disk.read(file)
			return r.git.ctx.Err()
		})
	}
	interrupted := readers.Wait()
	relay.Raise()
	if err := cmp.Or(interrupted, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file *workFile) bool { return file.id == "" })
	if err := r.convert(files, settings); err != nil {
		return nil, err
	}
	return &WorkTree{repo: r, files: files}, nil
}

// ID returns the id of the git tree of the whole repository, less the files for which leaveOut
// (which may be nil) is true. Committing the working tree does not change it.
func (w *WorkTree) ID(leaveOut func(path string) bool) string {
	var kept []entry
	for _, file := range w.files {
		if leaveOut == nil || !leaveOut(w.repo.relative(file.path)) {
			kept = append(kept, file.entry)
		}
	}
	id, _ := w.repo.format.tree(kept)
	return id
}

// candidates lists the paths that are in the index or untracked, unread.
func (r *Repo) candidates() ([]*workFile, error) {
	// Without --sparse git would expand a sparse index, and write trees as it does.
	records, err := r.git.records("", "ls-files", "-z", "-t", "--sparse", "--stage", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var files []*workFile
	seen := map[string]bool{} // a path in conflict is listed once for each side
	for _, record := range records {
		tag, name, _ := strings.Cut(record, " ")
		file := &workFile{skipped: tag == "S"}
		if tag != "?" {
			var facts string
			facts, name, _ = strings.Cut(name, "\t")
			fields := strings.Fields(facts) // mode, id, stage
			file.staged = entry{path: name, mode: mode(fields[0]), id: fields[1]}
		}
		if file.staged.mode == "0"+modeTree {
			entries, err := r.listTree(file.staged.id, name)
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				seen[e.path] = true
				files = append(files, &workFile{entry: entry{path: e.path}, staged: e, skipped: true})
			}
			continue
		}
		file.path = strings.TrimSuffix(name, "/") // a nested repository has one
		if !seen[file.path] {
			seen[file.path] = true
			files = append(files, file)
		}
	}
	// A new .gitignore that ignores itself would hide files without a trace. It counts wherever it lies
	// beside files that do; in a folder that it hides whole, such as .venv, it is left alone.
	for _, file := range files {
		for folder := file.path; folder != "."; {
			folder = path.Dir(folder)
			if rules := path.Join(folder, ".gitignore"); !seen[rules] {
				seen[rules] = true
				files = append(files, &workFile{entry: entry{path: rules}})
			}
		}
	}
	return files, nil
}

func (r *Repo) settings() (settings, error) {
	var err error
	get := func(key, kind, fallback string) (value string) {
		if err == nil {
			value, err = r.config(key, kind, fallback)
		}
		return value
	}
	found := settings{
		fileMode: get("core.fileMode", "bool", "true") == "true",
		symlinks: get("core.symlinks", "bool", "true") == "true",
		sparse:   get("core.sparseCheckout", "bool", "false") == "true",
		lfs:      get("filter.lfs.clean", "bool-or-str", "false") != "false",
		autoCRLF: get("core.autocrlf", "bool-or-str", "false"),
	}
	return found, err
}
