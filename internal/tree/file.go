package tree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A File is an open regular file that hashes what is read from it.
type File struct {
	// Name is the path as reports spell it.
	Name string

	tree   *Tree
	role   reports.Role
	file   fs.File
	info   fs.FileInfo
	hash   hash.Hash // nil after CopyUnbound
	read   int64
	closed bool
}

// Open opens a regular file. The caller must Close it, and trust nothing that it read unless Close succeeds.
func (t *Tree) Open(ref Ref) (*File, error) {
	name := t.Name(ref.Path)
	file, err := t.open(name, ref.Typed)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	at := reports.Position{Path: name}
	switch {
	case err != nil:
		err = explain(name, err)
	case info.IsDir():
		err = reports.Problemf(at, "this is a directory, not a file").WithHint("name a file in it")
	case !info.Mode().IsRegular():
		err = reports.Problemf(at, "this is a pipe or a device, not a file that can be read again").
			WithHint("save the data to a file or, on the command line, put its format before the pipe, as in csv:PIPE")
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &File{Name: name, tree: t, role: ref.Role, file: file, info: info, hash: sha256.New()}, nil
}

// Size returns the length of the file in bytes.
func (f *File) Size() int64 { return f.info.Size() }

// CopyUnbound copies a file whose content is bound in another form, as a database is by its rows. The file is
// not hashed, so the system may copy it without our reading it, and Close only checks that it has not changed.
func (f *File) CopyUnbound(to io.Writer) error {
	f.hash = nil
	copied, err := io.Copy(to, io.LimitReader(f.file, f.Size()-f.read))
	f.read += copied
	return err
}

func (f *File) Read(buffer []byte) (int, error) {
	n, err := f.file.Read(buffer)
	if f.hash != nil {
		f.hash.Write(buffer[:n])
	}
	f.read += int64(n)
	switch {
	case f.read > f.Size():
		return n, changed(f.Name) // a file that keeps growing would never end
	case err != nil && !errors.Is(err, io.EOF):
		return n, explain(f.Name, err)
	}
	return n, err
}

// Close hashes what was left unread and binds the file. It fails if the file changed meanwhile.
func (f *File) Close() error {
	if f.closed {
		return nil
	}
	defer f.Abandon()
	if err := f.checkUnchanged(); err != nil || f.hash == nil {
		return err
	}
	_, piped := f.file.(Piped)
	digest := hex.EncodeToString(f.hash.Sum(nil))
	return f.tree.Bind(reports.Binding{Path: f.Name, Role: f.role, SHA256: digest, Piped: piped})
}

// checkUnchanged hashes what was left unread, and fails if the file has changed since it was opened.
func (f *File) checkUnchanged() error {
	if f.read < f.Size() {
		if _, err := io.Copy(io.Discard, f); err != nil {
			return err
		}
	}
	now, err := f.file.Stat()
	if err != nil {
		return explain(f.Name, err)
	}
	if f.read != f.Size() || now.Size() != f.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return changed(f.Name)
	}
	return nil
}

// Abandon closes the file without binding it, for a run that ends with no verdict on it.
func (f *File) Abandon() {
	if !f.closed {
		f.closed = true
		_ = f.file.Close() // it was only read
	}
}

// ReadFile reads, hashes and binds a whole file.
func (t *Tree) ReadFile(ref Ref) ([]byte, error) {
	file, err := t.Open(ref)
	if err != nil {
		return nil, err
	}
	defer file.Abandon()
	if file.Size() > int64(t.limits.Of(data.DocumentBytes)) {
		at := reports.Position{Path: file.Name}
		return nil, t.limits.Exceeded(data.DocumentBytes, at, "the file is too large to hold whole")
	}
	content := make([]byte, file.Size())
	_, err = io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return nil, changed(file.Name)
	}
	if err != nil {
		return nil, err
	}
	return content, file.Close()
}

// Among reports whether one of others leads to a file, by any spelling or link.
func (t *Tree) Among(file Ref, others ...Ref) bool {
	info, err := t.Stat(file)
	name := t.Name(file.Path)
	return err == nil && slices.ContainsFunc(others, func(other Ref) bool {
		otherInfo, err := t.Stat(other)
		return err == nil && (t.Name(other.Path) == name || os.SameFile(info, otherInfo))
	})
}
