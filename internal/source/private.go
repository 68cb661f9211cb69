package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

const temporaryPattern = "validator-*"

// A privateCopy gives random access to exactly the bytes that were hashed.
type privateCopy struct {
	*os.File
	size   int64
	linked bool // the system does not let an open file be removed
}

func newPrivateCopy(from io.Reader) (*privateCopy, error) {
	file, err := os.CreateTemp("", temporaryPattern)
	if err != nil {
		return nil, copyFault(err)
	}
	private := &privateCopy{File: file, linked: os.Remove(file.Name()) != nil}
	private.size, err = io.Copy(file, from)
	if err == nil && private.size == 0 {
		err = errEmpty()
	}
	if err != nil {
		private.remove()
		return nil, copyFault(err)
	}
	return private, nil
}

func (c *privateCopy) remove() {
	_ = c.Close()
	if c.linked {
		_ = os.Remove(c.Name())
	}
}

// copyFault words a failure to write a temporary file, without that file's random name.
func copyFault(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return damaged(
		err,
		"a private copy of the file cannot be made",
		"free some disk space, or point TMPDIR at a folder that has room",
	)
}
