package source

import (
	"bytes"
	"io"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// lfsPointerStart opens the few lines that a checkout holds in place of a file that Git LFS has not fetched.
const lfsPointerStart = "version https://git-lfs.github.com/spec/"

// refusePointer refuses a pointer, which as a table of one column would equal any copy of itself.
func refusePointer(start []byte) error {
	if !bytes.HasPrefix(start, []byte(lfsPointerStart)) {
		return nil
	}
	const message = "this is a Git LFS pointer, and not the file that it stands for"
	return reports.Problemf(reports.Position{Line: 1}, message).
		WithHint("run `git lfs pull`, or give actions/checkout `lfs: true`")
}

// refuseStoredPointer looks for a pointer in a file that another reader has opened and refused.
func refuseStoredPointer(files *tree.Tree, ref tree.Ref) error {
	file, err := files.Open(ref)
	if err != nil {
		return nil // that reader's error says why
	}
	defer file.Abandon()
	start := make([]byte, len(lfsPointerStart))
	_, _ = io.ReadFull(file, start) // a shorter file is no pointer
	return refusePointer(start)
}
