package git

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

// The bounds on links are those of os.Root and of Linux.
const (
	maxLinks      = 8
	maxLinkLength = 4096
)

var errEscapes = errors.New("path escapes from parent") // os.Root's words

// A Snapshot is the project root as a commit has it, with no checkout. Files hold the bytes
// that git stores. A submodule is an empty folder, and so is a root that the commit lacks.
// Links are followed only inside the root. It is safe for concurrent use.
type Snapshot struct {
	root  *node
	blobs *blobReader
}

// Commit returns the files of a commit. The caller closes it.
func (r *Repo) Commit(commit string) (*Snapshot, error) {
	return r.snapshot(commit, r.prefix)
}

func (r *Repo) snapshot(commit, prefix string) (*Snapshot, error) {
	entries, err := r.list(commit)
	if err != nil {
		return nil, err
	}
	root := newFolder(".")
	for _, e := range entries {
		if name, inside := strings.CutPrefix(e.path, prefix); inside && !root.insert(name, e) {
			return nil, problemf("commit %s holds the path %q, which git would not check out", commit, e.path).
				WithHint("find the damage with `git fsck`")
		}
	}
	return &Snapshot{root: root, blobs: &blobReader{git: r.git}}, nil
}

// Close ends the git process behind the snapshot.
func (s *Snapshot) Close() error {
	s.blobs.close()
	return nil
}

// Open implements fs.FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	found, err := s.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if found.IsDir() {
		return &openFolder{node: found, unread: found.entries()}, nil
	}
	return &openFile{node: found, blobs: s.blobs}, nil
}

// ReadDir implements fs.ReadDirFS.
func (s *Snapshot) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := s.find("readdir", name, true)
	if err != nil {
		return nil, err
	}
	if !found.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: syscall.ENOTDIR}
	}
	return found.entries(), nil
}

// Stat implements fs.StatFS.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	return asInfo(s.find("stat", name, true))
}

// Lstat implements fs.ReadLinkFS.
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) {
	return asInfo(s.find("lstat", name, false))
}

func asInfo(found *node, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	return found, nil
}

// ReadLink implements fs.ReadLinkFS.
func (s *Snapshot) ReadLink(name string) (string, error) {
	found, err := s.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	target, err := s.target(found)
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return target, nil
}

func (s *Snapshot) target(link *node) (string, error) {
	if link.mode != modeLink || link.size == 0 || link.size > maxLinkLength {
		return "", fs.ErrInvalid
	}
	target, err := s.blobs.read(link.entry)
	return string(target), err
}

// find returns the node at a path, under the name that it was asked by.
func (s *Snapshot) find(op, name string, followLast bool) (*node, error) {
	found, err := s.walk(name, followLast)
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	named := *found
	named.name = path.Base(name)
	return &named, nil
}

func (s *Snapshot) walk(name string, followLast bool) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	trail, links := []*node{s.root}, 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		here, part := trail[len(trail)-1], rest[0]
		next := here.children[part]
		rest = rest[1:]
		switch {
		case !here.IsDir():
			return nil, syscall.ENOTDIR
		case part == "." || part == "":
		case part == ".." && here == s.root:
			return nil, errEscapes
		case part == "..":
			trail = trail[:len(trail)-1]
		case next == nil:
			return nil, fs.ErrNotExist
		case next.mode == modeLink && (followLast || len(rest) > 0):
			links++
			if links > maxLinks {
				return nil, syscall.ELOOP
			}
			target, err := s.target(next)
			if err != nil {
				return nil, err
			}
			if path.IsAbs(target) {
				return nil, errEscapes
			}
			rest = slices.Concat(strings.Split(target, "/"), rest)
		default:
			trail = append(trail, next)
		}
	}
	return trail[len(trail)-1], nil
}
