package main

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// spoolPipes returns the root that the caller opened, with standard input and the pipes that a request names.
func (j *judging) spoolPipes(request reports.Request, root fs.FS) (*source.Pipes, error) {
	onDisk, isOnDisk := root.(tree.Unconfined)
	if !isOnDisk {
		return nil, errors.New("pipes need a project on disk")
	}
	return source.SpoolPipes(onDisk, slices.Concat(request.Paths, request.Source, request.Derived), j.stdin)
}
