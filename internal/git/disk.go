package git

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/validator/validator/reports"
)

var errChanged = errors.New("it changed while it was being read")

// A disk hashes the files of a working tree as they are, unconverted.
type disk struct {
	repo     *Repo
	settings settings
	folders  sync.Map // path to whether it is a real folder
}

func (r *Repo) onDisk(name string) string { return filepath.Join(r.git.dir, filepath.FromSlash(name)) }

// read fills in a file's mode and id. It leaves the id empty if there is no such file.
func (d *disk) read(file *workFile) error {
	info, err := os.Lstat(d.repo.onDisk(file.path))
	switch {
	case errors.Is(err, fs.ErrNotExist), !d.isFolder(path.Dir(file.path)):
		if file.skipped && d.settings.sparse {
			file.entry = file.staged
		}
		return nil
	case err != nil:
	case info.IsDir():
		err = d.readSubmodule(file)
	case info.Mode()&fs.ModeSymlink != 0:
		var target string
		target, err = os.Readlink(d.repo.onDisk(file.path))
		file.mode, file.literal = modeLink, []byte(filepath.ToSlash(target))
		file.id = d.repo.format.id("blob", file.literal)
	case info.Mode().IsRegular():
		file.mode, file.size = d.modeOf(info, file.staged.mode), info.Size()
		hash := d.repo.format.hasher("blob", file.size)
		err = d.repo.copyFile(io.MultiWriter(hash, crFinder{&file.hasCR}), file)
		file.rawID = sum(hash)
		file.id = file.rawID
	}
	return d.repo.unreadable(file, err)
}

// isFolder reports whether a path is a folder, with no link on the way. What lies behind a link is not in the tree.
func (d *disk) isFolder(name string) bool {
	if known, ok := d.folders.Load(name); ok || name == "." {
		return known != false
	}
	info, err := os.Lstat(d.repo.onDisk(name))
	// A folder that may not be looked into is not gone: reading its files gives the reason.
	folder := (errors.Is(err, fs.ErrPermission) || err == nil && info.IsDir()) && d.isFolder(path.Dir(name))
	d.folders.Store(name, folder)
	return folder
}

func (d *disk) modeOf(info fs.FileInfo, staged mode) mode {
	switch {
	case staged == modeLink && !d.settings.symlinks:
		return modeLink
	case d.settings.fileMode && info.Mode()&0o100 != 0, !d.settings.fileMode && staged == modeExecutable:
		return modeExecutable
	default:
		return modeFile
	}
}

// readSubmodule reads a folder that git listed as one path. .gitmodules has no say in it.
func (d *disk) readSubmodule(file *workFile) error {
	dir := d.repo.onDisk(file.path)
	if _, err := os.Lstat(filepath.Join(dir, ".git")); errors.Is(err, fs.ErrNotExist) {
		if file.staged.mode != modeSubmodule {
			return nil // a folder took a file's place, and its files are listed on their own
		}
		file.entry = file.staged
		inside, err := os.ReadDir(dir)
		if len(inside) > 0 {
			return problemf("the submodule is not checked out, yet holds files that git does not see").
				WithHint("empty the folder, then run `git submodule update --init`")
		}
		return err
	}
	nested, err := Open(d.repo.git.ctx, dir)
	if err != nil {
		return err
	}
	file.mode = modeSubmodule
	file.id, err = nested.WorkTreeID(nil)
	if err != nil {
		return err
	}
	committed, _, err := nested.git.ask("rev-parse", "--verify", "--quiet", "HEAD^{tree}")
	if committed == file.id {
		file.id, err = nested.Resolve("HEAD")
	}
	return err
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// copyFile copies a file's bytes, which must be as many as when it was scanned.
func (r *Repo) copyFile(to io.Writer, file *workFile) error {
	from, err := os.OpenFile(r.onDisk(file.path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer from.Close()
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	copied, err := io.CopyBuffer(to, io.LimitReader(from, file.size+1), buffer[:])
	if err == nil && copied != file.size {
		return errChanged
	}
	return err
}

// unreadable places an error in a file, without its absolute path.
func (r *Repo) unreadable(file *workFile, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if _, worded := errors.AsType[*reports.Problem](err); err != nil && !worded {
		err = problemf(
			"the file cannot be compared with git: %v",
			err,
		).WithHint(
			"if it is no part of the project, add it to .gitignore",
		)
	}
	return reports.InFile(r.relative(file.path), err)
}

// A crFinder notes whether a carriage return is written to it.
type crFinder struct{ found *bool }

func (f crFinder) Write(content []byte) (int, error) {
	*f.found = *f.found || bytes.IndexByte(content, '\r') >= 0
	return len(content), nil
}
