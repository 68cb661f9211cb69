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

// A node is a file, link or folder of a Snapshot, and its own fs.DirEntry.
type node struct {
	name     string
	children map[string]*node // nil unless it is a folder
	entry    *entry           // nil for a folder
	contents *contents
}

func newFolder(name string) *node { return &node{name: name, children: map[string]*node{}} }

// insert adds a file or an empty folder below n. It refuses what only a forged tree holds: a name twice, "..", ".git".
func (n *node) insert(path string, leaf *node) bool {
	name, rest, nested := strings.Cut(path, "/")
	if name == "" || name == "." || name == ".." || strings.EqualFold(name, ".git") {
		return false
	}
	child, taken := n.children[name]
	switch {
	case taken:
		return nested && child.IsDir() && child.insert(rest, leaf)
	case nested:
		n.children[name] = newFolder(name)
		return n.children[name].insert(rest, leaf)
	default:
		leaf.name = name
		n.children[name] = leaf
		return true
	}
}

func (n *node) entries() []fs.DirEntry {
	entries := make([]fs.DirEntry, 0, len(n.children))
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		entries = append(entries, n.children[name])
	}
	return entries
}

func (n *node) Name() string               { return n.name }
func (n *node) IsDir() bool                { return n.children != nil }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Stat() (fs.FileInfo, error) { return n.Info() }
func (n *node) isLink() bool               { return n.Type() == fs.ModeSymlink }

func (n *node) Info() (fs.FileInfo, error) {
	if n.IsDir() {
		return nodeInfo{node: n}, nil
	}
	found, err := n.contents.locate(*n.entry)
	if err != nil {
		return nil, err
	}
	return nodeInfo{node: n, size: found.size}, nil
}

func (n *node) Mode() fs.FileMode {
	switch {
	case n.IsDir():
		return fs.ModeDir | 0o755
	case n.entry.mode == modeLink:
		return fs.ModeSymlink | 0o777
	case n.entry.mode == modeExecutable:
		return 0o755
	default:
		return 0o644
	}
}

// target returns where a link leads.
func (n *node) target() (string, error) {
	if !n.isLink() {
		return "", fs.ErrInvalid
	}
	found, err := n.contents.locate(*n.entry)
	if err != nil {
		return "", err
	}
	if found.size == 0 || found.size > maxLinkLength {
		return "", fs.ErrInvalid
	}
	target, err := n.contents.blobs.read(n.entry.id)
	return string(target), err
}

// A nodeInfo is the fs.FileInfo of a node.
type nodeInfo struct {
	*node
	size int64
}

func (i nodeInfo) Size() int64        { return i.size }
func (i nodeInfo) ModTime() time.Time { return time.Time{} }
func (i nodeInfo) Sys() any           { return nil }

// An openFile asks git for its content at the first Read.
type openFile struct {
	*node
	content io.ReadCloser
}

func (f *openFile) Read(buffer []byte) (int, error) {
	if f.content == nil {
		content, err := f.contents.open(*f.entry)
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
