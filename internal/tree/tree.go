// Package tree is the one place where a run opens files. It hashes every byte
// that it hands out, so that a report is bound to exactly what was judged.
package tree

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Ref names a file and says why it is read.
type Ref struct {
	Path string
	Role reports.Role
	// Typed is set for a path that the caller typed. Only such a path may lie outside the root.
	Typed bool
}

// An Opener opens files that may lie outside the root. A file system that has
// this method lets typed paths lie anywhere.
type Opener interface {
	// OpenTyped opens a slash-separated path: absolute, or relative to the root.
	OpenTyped(name string) (fs.File, error)
	// Relative returns an absolute path relative to the root, if it lies inside.
	Relative(absolute string) (string, bool)
}

// A Tree reads files and remembers their digests. It is safe for concurrent use.
type Tree struct {
	files  fs.FS
	limits data.Limits

	mutex    sync.Mutex
	bindings []reports.Binding
	digests  map[reports.Subject]string
	// walks holds all that lies below each folder which a ** pattern has searched.
	walks map[Ref]func() (walked, error)
	// families holds the folders among which a hidden one has its number.
	families map[family]func() []fs.DirEntry
}

// New returns a Tree over a work tree, a git commit or memory.
func New(files fs.FS, limits data.Limits) *Tree {
	return &Tree{
		files:   files,
		limits:  limits,
		digests: map[reports.Subject]string{},
		walks:   map[Ref]func() (walked, error){},

		families: map[family]func() []fs.DirEntry{},
	}
}

// Name returns a path as reports spell it: clean, with slashes, and relative to the root if it lies inside.
func (t *Tree) Name(name string) string {
	if opener, ok := t.files.(Opener); ok && filepath.IsAbs(name) {
		if relative, inside := opener.Relative(name); inside {
			name = relative
		}
	}
	return path.Clean(filepath.ToSlash(name))
}

func (t *Tree) open(name string, typed bool) (file fs.File, err error) {
	stored, err := t.reveal(Ref{Path: name, Typed: typed})
	if err != nil {
		return nil, err
	}
	opener, anywhere := t.files.(Opener)
	switch {
	case typed && anywhere:
		file, err = opener.OpenTyped(stored)
	case !fs.ValidPath(name) || filepath.IsAbs(name):
		return nil, outside(name)
	default:
		file, err = t.files.Open(stored)
	}
	if _, piped := file.(Piped); name == StandardInput && !piped {
		if err == nil {
			_ = file.Close()
		}
		return nil, errNoStandardInput()
	}
	if err != nil {
		return nil, explain(name, err)
	}
	return file, nil
}

// Stat describes a file or folder without reading it.
func (t *Tree) Stat(ref Ref) (fs.FileInfo, error) {
	file, err := t.open(t.Name(ref.Path), ref.Typed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, explain(t.Name(ref.Path), err)
	}
	return info, nil
}

// Has reports whether something is at a path inside the root. What is there but
// cannot be opened counts, so that reading it gives the reason.
func (t *Tree) Has(name string) bool {
	if _, err := t.Stat(Ref{Path: name}); !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	_, err := fs.Lstat(t.files, t.Name(name)) // a link that leads nowhere
	return err == nil
}

// IsLink reports whether the last element of a path is a symbolic link.
func (t *Tree) IsLink(ref Ref) bool {
	name := t.Name(ref.Path)
	entries, _ := t.List(Ref{Path: path.Dir(name), Typed: ref.Typed}) // opening the file will say why not
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == path.Base(name) && entry.Type()&fs.ModeSymlink != 0
	})
}

// Bind records a digest. It fails if the same path was read before with other content.
func (t *Tree) Bind(binding reports.Binding) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if earlier, seen := t.digests[binding.Subject()]; seen && earlier != binding.Fingerprint() {
		return changed(binding.Path)
	}
	t.digests[binding.Subject()] = binding.Fingerprint()
	t.bindings = append(t.bindings, binding)
	return nil
}

// Bindings lists everything that was read.
func (t *Tree) Bindings() []reports.Binding {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return reports.SortBindings(t.bindings)
}

// Limits returns the limits of the run.
func (t *Tree) Limits() data.Limits { return t.limits }

func changed(name string) error {
	return reports.Problemf(reports.Position{Path: name}, "the file changed while it was being read").
		WithHint("wait for whatever writes it to finish, then run again")
}

func outside(name string) error {
	return reports.Problemf(reports.Position{Path: name}, "the path leads outside the project root").
		WithHint("put the file inside the project, with no link or .. that leaves it, or choose another --project-root")
}

// missing is a Problem that errors.Is takes for fs.ErrNotExist.
type missing struct{ *reports.Problem }

func (m missing) Unwrap() error        { return m.Problem }
func (m missing) Is(target error) bool { return target == fs.ErrNotExist }

// explain words an error of the operating system without its absolute path.
func explain(name string, err error) error {
	at := reports.Position{Path: name}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		problem := reports.Problemf(at, "the file does not exist").
			WithHint("check the path: a relative one starts at the project root")
		return missing{problem}
	case strings.Contains(err.Error(), "escapes from parent"): // os.Root does not export this error
		return outside(name)
	default:
		return reports.Problemf(at, "the file cannot be read: %v", err)
	}
}
