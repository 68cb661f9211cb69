package workcopy

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// An adder brings ignored paths into a copy. Its paths are from the top, and have slashes.
// It replaces nothing that the copy has, and never writes through a link.
type adder struct {
	trees
	// writtenBy, if set, is the time after which an ignored file that was written is left out.
	writtenBy time.Time
	gone      map[string]bool // what must stay absent
	copied    weight
	linked    []string
}

// ignoreUnreadable drops the error for what has vanished or may not be read: a command could not read it either.
func ignoreUnreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// makeFolder makes a folder in the copy. It reports false if a file or link is in the way.
func (a *adder) makeFolder(name string) (bool, error) {
	if isFolder(a.copy, name) {
		return true, nil
	}
	if made, err := a.makeFolder(path.Dir(name)); !made {
		return false, err
	}
	err := os.Mkdir(filepath.Join(a.copy, name), 0o777)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

// create makes a file or link in the copy by calling write, unless something is in the way.
func (a *adder) create(name string, write func(to string) error) error {
	if made, err := a.makeFolder(path.Dir(name)); !made {
		return err
	}
	if err := write(filepath.Join(a.copy, name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (a *adder) link(name string) error {
	a.linked = append(a.linked, name)
	return a.create(name, func(to string) error { return os.Symlink(filepath.Join(a.real, name), to) })
}

func (a *adder) copyLink(name string) error {
	target, err := os.Readlink(filepath.Join(a.real, name))
	if err != nil {
		return ignoreUnreadable(err)
	}
	return a.create(name, func(to string) error { return os.Symlink(a.linkTarget(name, target), to) })
}

// copyFile keeps the file's time. The code is newer, so that make and its like build the file again.
func (a *adder) copyFile(name string) error {
	from, err := os.Open(filepath.Join(a.real, name))
	if err != nil {
		return ignoreUnreadable(err)
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	return a.create(name, func(to string) error {
		file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
		if err != nil {
			return err
		}
		_, err = io.Copy(file, from)
		return cmp.Or(err, file.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
	})
}
