package git

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/reports"
)

// CopyTo writes the files that the scan saw, in the whole repository and its submodules, into the empty folder dir.
// A file that has changed since is taken from git's objects. If they lack it, that is an error.
func (w *WorkTree) CopyTo(dir string) error { return w.copyFiles(w.files, dir) }

func (w *WorkTree) copyFiles(files []*workFile, dir string) error {
	var present []*workFile
	for _, file := range files {
		if !file.absent {
			present = append(present, file)
		}
	}
	for _, folder := range foldersOf(present) {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	rewritten := make([]bool, len(present))
	err := parallel.Each(w.repo.git.ctx, len(present), func(_, i int) error {
		err := w.copyOne(present[i], filepath.Join(dir, present[i].path))
		if errors.Is(err, errChanged) {
			rewritten[i] = true
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	var stored []entry
	for i, file := range present {
		if !rewritten[i] {
			continue
		}
		if file.id != file.staged.id {
			problem := problemf("the file changed during this run, and git does not hold what it was before").
				WithHint("commit or stage the file; if a command writes it, add it to .gitignore")
			return reports.InFile(w.repo.relative(file.path), problem)
		}
		stored = append(stored, file.entry)
	}
	return w.repo.checkOut(stored, w.stagedEntries(), dir)
}

func (w *WorkTree) stagedEntries() []entry {
	var staged []entry
	for _, file := range w.files {
		if file.staged.id != "" {
			staged = append(staged, file.staged)
		}
	}
	return staged
}

// copyOne returns errChanged if the file is no longer what the scan saw.
func (w *WorkTree) copyOne(file *workFile, to string) error {
	switch {
	case file.nested != nil:
		if err := os.Mkdir(to, 0o777); err != nil {
			return err
		}
		return reports.InFile(w.repo.relative(file.path), file.nested.CopyTo(to))
	case file.mode == modeSubmodule:
		return os.Mkdir(to, 0o777)
	case file.mode == modeLink && file.literal != nil:
		return os.Symlink(filepath.FromSlash(string(file.literal)), to)
	default:
		return w.repo.copyRegular(file, to)
	}
}

func (r *Repo) copyRegular(file *workFile, to string) error {
	info, err := os.Lstat(r.onDisk(file.path))
	if errors.Is(err, fs.ErrPermission) {
		return r.unreadable(file, err)
	}
	if err != nil || !info.Mode().IsRegular() {
		return errChanged
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if file.rawID == "" && stampOf(info) == file.stamp {
		err = r.copyFile(out, file)
	} else {
		hash := r.format.hasher("blob", file.size)
		err = r.copyFile(io.MultiWriter(out, hash), file)
		if err == nil && sum(hash) != cmp.Or(file.rawID, file.id) {
			err = errChanged
		}
	}
	return cmp.Or(err, out.Chmod(file.perm), out.Close())
}

// Ignored returns the files and whole folders that git ignores now, in submodules too.
// Paths are from the top of the repository. One may lie within another.
func (w *WorkTree) Ignored() ([]string, error) {
	ignored, err := w.repo.untracked("--ignored", "--directory")
	if err != nil {
		return nil, err
	}
	for _, file := range w.files {
		if file.nested == nil {
			continue
		}
		inside, err := file.nested.Ignored()
		if err != nil {
			return nil, err
		}
		for _, name := range inside {
			ignored = append(ignored, file.path+"/"+name)
		}
	}
	return ignored, nil
}
