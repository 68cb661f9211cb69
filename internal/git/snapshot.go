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

// A Snapshot is the project root as a commit has it, with no checkout. Files hold the bytes that git stores,
// or their content where Git LFS has fetched it. A submodule holds its files if this clone has its commit,
// and is otherwise an empty folder, as is a root that the commit lacks.
// Links are followed only inside the root. It is safe for concurrent use.
type Snapshot struct {
	root    *node
	prefix  string // the root from the top of the repository
	readers []*blobReader
}

// Commit returns the files of a commit. The caller closes it.
func (r *Repo) Commit(commit string) (*Snapshot, error) {
	return r.snapshot(commit, r.prefix)
}

// WholeCommit is Commit for the whole repository: its paths start at the top, not at the project root.
func (r *Repo) WholeCommit(commit string) (*Snapshot, error) {
	return r.snapshot(commit, "")
}

func (r *Repo) snapshot(commit, prefix string) (*Snapshot, error) {
	s := &Snapshot{root: newFolder("."), prefix: prefix}
	if err := s.mount(r, commit, ""); err != nil {
		return nil, err
	}
	return s, nil
}

// mount adds the files of a commit at a folder, which is empty or ends in a slash.
func (s *Snapshot) mount(r *Repo, commit, folder string) error {
	entries, err := r.list(commit)
	if err != nil {
		return err
	}
	settings, err := r.settings()
	if err != nil {
		return err
	}
	if settings.partial {
		if err := r.requireContent(commit); err != nil {
			return err
		}
	}
	contents := r.newContents(entries, settings)
	s.readers = append(s.readers, contents.blobs)
	for i, e := range entries {
		leaf := &node{entry: &entries[i], contents: contents}
		if e.mode == modeSubmodule {
			leaf = newFolder("")
		}
		name, inside := strings.CutPrefix(folder+e.path, s.prefix)
		if inside && !s.root.insert(name, leaf) {
			return problemf("commit %s holds the path %q, which git would not check out", commit, e.path).
				WithHint("find the damage with `git fsck`")
		}
		if e.mode != modeSubmodule || !inside && !within(s.prefix, folder+e.path) {
			continue
		}
		nested, err := r.submodule(e, entries)
		if nested != nil && err == nil {
			err = s.mount(nested, e.id, folder+e.path+"/")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close ends the git processes behind the snapshot.
func (s *Snapshot) Close() error {
	for _, reader := range s.readers {
		reader.close()
	}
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
	return &openFile{node: found}, nil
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
	return found.Info()
}

// ReadLink implements fs.ReadLinkFS.
func (s *Snapshot) ReadLink(name string) (string, error) {
	found, err := s.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	target, err := found.target()
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return target, nil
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
	trail := []*node{s.root} // the folders that lead here, so that ".." can go back
	links := 0
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		here := trail[len(trail)-1]
		part := rest[0]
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
		case next.isLink() && (followLast || len(rest) > 0):
			links++
			if links > maxLinks {
				return nil, syscall.ELOOP
			}
			target, err := next.target()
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
