package change

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// An overlay is the working tree with some files as the base has them, or lacks them.
type overlay struct {
	work, base fs.FS
	taken      map[string]bool
	folders    map[string]bool // those that hold a taken file, at any depth
}

func newOverlay(work, base fs.FS, taken []string) fs.FS {
	o := &overlay{work: work, base: base, taken: map[string]bool{}, folders: map[string]bool{".": true}}
	for _, name := range taken {
		o.taken[name] = true
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			o.folders[folder] = true
		}
	}
	return o
}

// layer returns the file system that answers for a name.
func (o *overlay) layer(name string) fs.FS {
	if o.taken[name] && !o.folders[name] {
		return o.base
	}
	if info, err := fs.Lstat(o.work, name); o.folders[name] && (err != nil || !info.IsDir() && o.taken[name]) {
		return o.base
	}
	return o.work
}

func (o *overlay) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(o.layer(name), name) }
func (o *overlay) ReadLink(name string) (string, error)   { return fs.ReadLink(o.layer(name), name) }

func (o *overlay) Open(name string) (fs.File, error) {
	if !o.taken[name] && !o.folders[name] {
		return o.work.Open(name)
	}
	file, err := o.layer(name).Open(name)
	if err != nil || !o.folders[name] {
		return file, err
	}
	entries, err := o.list(name)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &folder{file, entries}, nil
}

func (o *overlay) list(name string) ([]fs.DirEntry, error) {
	var merged []fs.DirEntry
	for _, files := range []fs.FS{o.work, o.base} {
		entries, err := fs.ReadDir(files, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			child := path.Join(name, entry.Name())
			if o.taken[child] || o.folders[child] {
				if o.layer(child) == files {
					merged = append(merged, entry)
				}
			} else if files == o.work {
				merged = append(merged, entry)
			}
		}
	}
	slices.SortFunc(merged, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return merged, nil
}

// A folder is an open folder of an overlay.
type folder struct {
	fs.File
	entries []fs.DirEntry
}

func (f *folder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.entries) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.entries) {
		count = len(f.entries)
	}
	next := f.entries[:count]
	f.entries = f.entries[count:]
	return next, nil
}
