package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// onDisk returns where a path that the caller typed lies.
func (j *judging) onDisk(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(j.root, name)
}

// inRoot returns a typed path from the project root, if it lies inside.
func (j *judging) inRoot(name string) string {
	if name == "" {
		return ""
	}
	root, err := filepath.Abs(j.root)
	if err == nil && filepath.IsAbs(name) {
		relative, err := filepath.Rel(root, name)
		if err == nil && filepath.IsLocal(relative) {
			name = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}

func (j *judging) exists(name string) bool {
	_, err := os.Lstat(j.onDisk(name))
	return name != "" && err == nil
}

// openRoot opens the project for a command that ends in no report.
func (j *judging) openRoot() (validator.Root, error) {
	root, err := validator.OpenRoot(j.root)
	if err != nil {
		return nil, failure{noRoot(err)}
	}
	return root, nil
}

func noRoot(err error) error {
	problem := reports.Problemf(reports.Position{}, "the project root cannot be opened: %v", err)
	return problem.WithHint("check --project-root")
}

// create starts a file that appears whole or not at all, and makes the folders on the way.
func (j *judging) create(name string) (*atomicfile.File, error) {
	folder, base := filepath.Split(j.onDisk(name))
	folder = filepath.Clean(folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return atomicfile.Create(folder, base)
}

func (j *judging) write(name string, content []byte) error {
	file, err := j.create(name)
	if err != nil {
		return unwritable(name, err)
	}
	defer file.Discard()
	if _, err := file.Write(content); err != nil {
		return unwritable(name, err)
	}
	return unwritable(name, file.Commit())
}

// unwritable words an error in writing a file. It returns nil for nil.
func unwritable(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	problem := reports.Problemf(reports.Position{Path: name}, "the file cannot be written: %v", err)
	return problem.WithHint("check the folder's permissions and free space")
}
