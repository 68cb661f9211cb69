package tree

import (
	"io/fs"
	"path"
)

// Digest returns the SHA-256 of a file, without holding it in memory.
func (t *Tree) Digest(name string) (string, error) {
	own := New(t.files, t.limits) // so that the file is not bound to t's report
	file, err := own.Open(Ref{Path: name})
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return "", err
	}
	return own.Bindings()[0].SHA256, nil
}

// LinkOn returns the first link on the way to a file, which may be the file itself, or "".
func LinkOn(files fs.FS, name string) string {
	for ; name != "." && fs.ValidPath(name); name = path.Dir(name) {
		// Lstat would have a commit ask git for the file's size.
		if _, err := fs.ReadLink(files, name); err == nil {
			return name
		}
	}
	return ""
}
