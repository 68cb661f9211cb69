// Package atomicfile writes files that appear whole or not at all. Unlike
// renameio, it also streams on Windows, and inside an os.Root.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// A File is being written under a temporary name. Discard it unless it was committed.
type File struct {
	*os.File
	root            *os.Root
	name, temporary string
}

// Create starts a file at a path that cannot leave the folder dir, and makes the folders on the way.
func Create(dir, name string) (*File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	name = filepath.FromSlash(name)
	f := &File{root: root, name: name, temporary: filepath.Join(filepath.Dir(name), ".validator-"+rand.Text())}
	if err = root.MkdirAll(filepath.Dir(name), 0o777); err == nil {
		f.File, err = root.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return f, nil
}

// Commit gives the file its name.
func (f *File) Commit() error {
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return f.root.Rename(f.temporary, f.name)
}

// Discard removes the file if it was not committed, and releases it.
func (f *File) Discard() {
	_ = f.Close() // each of these fails only where there is nothing left to do
	_ = f.root.Remove(f.temporary)
	_ = f.root.Close()
}

// Write writes a whole file at a path that cannot leave the folder dir.
func Write(dir, name string, content []byte) error {
	file, err := Create(dir, name)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.Commit()
}
