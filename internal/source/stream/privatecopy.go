package stream

import (
	"errors"
	"io"
	"io/fs"
	"os"
)

// TemporaryPattern names the temporary files and folders of readers.
const TemporaryPattern = "validator-*"

// A PrivateCopy gives random access to exactly the bytes that were hashed.
type PrivateCopy struct {
	*os.File
	Size   int64
	linked bool // the system does not let an open file be removed
}

// NewPrivateCopy copies the rest of a file to the temporary folder. The caller must Remove the copy.
func NewPrivateCopy(from io.Reader) (*PrivateCopy, error) {
	file, err := os.CreateTemp("", TemporaryPattern)
	if err != nil {
		return nil, CopyFault(err)
	}
	private := &PrivateCopy{File: file, linked: os.Remove(file.Name()) != nil}
	// Large writes cost the kernel less. The wrappers keep either end from copying with a buffer of its own.
	buffer := make([]byte, ChunkBytes)
	private.Size, err = io.CopyBuffer(struct{ io.Writer }{file}, struct{ io.Reader }{from}, buffer)
	if err == nil && private.Size == 0 {
		err = ErrEmpty()
	}
	if err != nil {
		private.Remove()
		return nil, CopyFault(err)
	}
	return private, nil
}

// Remove deletes the copy.
func (c *PrivateCopy) Remove() {
	_ = c.Close()
	if c.linked {
		_ = os.Remove(c.Name())
	}
}

// CopyFault words a failure to write a temporary file, without that file's random name.
func CopyFault(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Damaged(
		err,
		"a private copy of the file cannot be made",
		"free some disk space, or point TMPDIR at a folder that has room",
	)
}
