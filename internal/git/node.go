package git

import (
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A node is a file, link or folder of a Snapshot, and its own fs.FileInfo.
type node struct {
	entry
	name     string
	children map[string]*node // nil unless it is a folder
}

func newFolder(name string) *node { return &node{name: name, children: map[string]*node{}} }

// insert adds an entry below n. It refuses what only a forged tree holds: a name twice, "..", ".git".
func (n *node) insert(path string, e entry) bool {
	name, rest, nested := strings.Cut(path, "/")
	child, taken := n.children[name]
	if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") ||
		taken && (!nested || !child.IsDir()) {
		return false
	}
	if !taken {
		child = &node{entry: e, name: name}
		if nested || e.mode == modeSubmodule {
			child = newFolder(name)
		}
		n.children[name] = child
	}
	return !nested || child.insert(rest, e)
}

func (n *node) entries() []fs.DirEntry {
	entries := make([]fs.DirEntry, 0, len(n.children))
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		entries = append(entries, fs.FileInfoToDirEntry(n.children[name]))
	}
	return entries
}

func (n *node) Name() string               { return n.name }
func (n *node) Size() int64                { return n.size }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) IsDir() bool                { return n.children != nil }
func (n *node) Sys() any                   { return nil }
func (n *node) Stat() (fs.FileInfo, error) { return n, nil }

func (n *node) Mode() fs.FileMode {
	switch {
	case n.IsDir():
		return fs.ModeDir | 0o755
	case n.mode == modeLink:
		return fs.ModeSymlink | 0o777
	case n.mode == modeExecutable:
		return 0o755
	default:
		return 0o644
	}
}

// An openFile asks git for its content at the first Read, so that Stat costs nothing.
type openFile struct {
	*node
	blobs   *blobReader
	content io.ReadCloser
}

func (f *openFile) Read(buffer []byte) (int, error) {
	if f.content == nil {
		content, err := f.blobs.open(f.entry)
		if err != nil {
			return 0, err
		}
		f.content = content
	}
	return f.content.Read(buffer)
}

func (f *openFile) Close() error {
	if f.content == nil {
		return nil
	}
	return f.content.Close()
}

type openFolder struct {
	*node
	unread []fs.DirEntry
}

func (f *openFolder) Close() error { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.name, Err: syscall.EISDIR}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := f.unread[:count:count]
	f.unread = f.unread[count:]
	return entries, nil
}
