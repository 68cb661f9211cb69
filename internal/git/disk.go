package git

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/validator/validator/reports"
)

var errChanged = errors.New("it changed while it was being read")

// A disk reads the files of a working tree.
type disk struct {
	repo         *Repo
	settings     settings
	indexWritten int64
	folders      sync.Map // path to whether it is a real folder
}

func (r *Repo) onDisk(name string) string { return filepath.Join(r.git.dir, filepath.FromSlash(name)) }

// read fills in a file's mode and id, before any conversion. It leaves the id empty if there is no such file.
func (d *disk) read(file *workFile) error {
	info, err := os.Lstat(d.repo.onDisk(file.path))
	switch {
	case errors.Is(err, fs.ErrNotExist), !d.isFolder(parentOf(file.path)):
		if file.skipped && d.settings.sparse {
			file.entry = file.staged
			file.absent = true
		}
		return nil
	case err != nil:
	case info.IsDir():
		err = d.readSubmodule(file)
	case info.Mode()&fs.ModeSymlink != 0:
		err = d.readLink(file)
	case info.Mode().IsRegular():
		err = d.readRegular(file, info)
	}
	return d.repo.unreadable(file, err)
}

func (d *disk) readLink(file *workFile) error {
	target, err := os.Readlink(d.repo.onDisk(file.path))
	file.mode = modeLink
	file.literal = []byte(filepath.ToSlash(target))
	file.id = d.repo.format.id("blob", file.literal)
	return err
}

func (d *disk) readRegular(file *workFile, info fs.FileInfo) error {
	file.mode = d.modeOf(info, file.staged.mode)
	file.perm = info.Mode().Perm()
	file.size = info.Size()
	file.stamp = stampOf(info)
	if file.stamp.provesUntouched(file.recorded, d.indexWritten) {
		file.id = file.staged.id
		return nil
	}
	hash := d.repo.format.hasher("blob", file.size)
	err := d.repo.copyFile(io.MultiWriter(hash, crFinder{&file.hasCR}), file)
	file.rawID = sum(hash)
	file.id = file.rawID
	return err
}

// isFolder reports whether a path is a folder, with no link on the way. What lies behind a link is not in the tree.
func (d *disk) isFolder(name string) bool {
	if name == "" {
		return true
	}
	if known, ok := d.folders.Load(name); ok {
		return known.(bool)
	}
	info, err := os.Lstat(d.repo.onDisk(name))
	// A folder that may not be looked into is not gone: reading its files gives the reason.
	folder := errors.Is(err, fs.ErrPermission) || err == nil && info.IsDir()
	folder = folder && d.isFolder(parentOf(name))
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

// openWithoutWaiting opens a file for reading. A plain open would wait for ever if a named pipe took its place.
func openWithoutWaiting(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// copyFile copies a file's bytes, which must be as many as when it was scanned.
func (r *Repo) copyFile(to io.Writer, file *workFile) error {
	from, err := openWithoutWaiting(r.onDisk(file.path))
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
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if _, worded := errors.AsType[*reports.Problem](err); !worded {
		err = problemf("the file cannot be compared with git: %v", err).
			WithHint("if it is no part of the project, add it to .gitignore")
	}
	return reports.InFile(r.relative(file.path), err)
}

// A crFinder notes whether a carriage return is written to it.
type crFinder struct{ found *bool }

func (f crFinder) Write(content []byte) (int, error) {
	*f.found = *f.found || bytes.IndexByte(content, '\r') >= 0
	return len(content), nil
}
