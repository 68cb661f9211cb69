package tree

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// openFlags keeps the opening of a named pipe from waiting for a writer.
const openFlags = os.O_RDONLY | syscall.O_NONBLOCK

// A Dir is a folder on disk that no path can leave, by .. or by a link.
type Dir struct {
	root *os.Root
	path string
}

// OpenDir opens a project root.
func OpenDir(path string) (*Dir, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("project root: %w", err)
	}
	// Or a named pipe would be opened, and wait for a writer.
	root, err := os.OpenRoot(absolute + string(filepath.Separator))
	if err != nil {
		return nil, explain(path, err)
	}
	return &Dir{root: root, path: absolute}, nil
}

// Open implements fs.FS.
func (d *Dir) Open(name string) (fs.File, error) {
	return asFile(d.root.OpenFile(filepath.FromSlash(name), openFlags, 0))
}

// Lstat implements fs.ReadLinkFS.
func (d *Dir) Lstat(name string) (fs.FileInfo, error) { return d.root.Lstat(filepath.FromSlash(name)) }

// ReadLink implements fs.ReadLinkFS.
func (d *Dir) ReadLink(name string) (string, error) { return d.root.Readlink(filepath.FromSlash(name)) }

// Close releases the folder.
func (d *Dir) Close() error { return d.root.Close() }

// Unconfined is a Dir in which a path that the caller typed may lie anywhere.
type Unconfined struct{ *Dir }

// OpenTyped implements Opener.
func (d Unconfined) OpenTyped(name string) (fs.File, error) {
	return asFile(os.OpenFile(d.onDisk(name), openFlags, 0))
}

func (d Unconfined) onDisk(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return name
	}
	return d.path + string(filepath.Separator) + name
}

// Relative implements Opener.
func (d Unconfined) Relative(absolute string) (string, bool) {
	relative, err := filepath.Rel(d.path, absolute)
	return relative, err == nil && filepath.IsLocal(relative)
}

func asFile(file *os.File, err error) (fs.File, error) {
	if err != nil {
		return nil, err
	}
	return file, nil
}
