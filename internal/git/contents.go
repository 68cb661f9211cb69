package git

import (
	"io"
	"os"
	"sync"
)

// A contents reads the files of one commit of one repository. A Snapshot has one more for each submodule.
type contents struct {
	blobs      *blobReader
	lfs        lfsStore // "" if Git LFS has fetched nothing
	attributes func() (map[string]attributes, error)
	located    sync.Map // path to location
}

// A location says where a file's bytes are.
type location struct {
	size    int64
	lfsFile string // "" if they are the blob's
}

func (r *Repo) newContents(commit []entry, settings settings) *contents {
	c := &contents{blobs: &blobReader{git: r.git}}
	if store := r.lfsStore(settings); store.inUse() {
		c.lfs = store
	}
	c.attributes = sync.OnceValues(func() (map[string]attributes, error) {
		return r.committedAttributes(commit, entryPaths(commit))
	})
	return c
}

// locate asks for a file's size only when it is wanted: for all of a large commit that takes longer than listing it.
func (c *contents) locate(file entry) (location, error) {
	if known, ok := c.located.Load(file.path); ok {
		return known.(location), nil
	}
	size, err := c.blobs.size(file.id)
	if err != nil {
		return location{}, err
	}
	found := location{size: size}
	if c.lfs != "" && size < longestPointer && file.mode != modeLink {
		found, err = c.followPointer(file, found)
		if err != nil {
			return location{}, err
		}
	}
	c.located.Store(file.path, found)
	return found, nil
}

// followPointer returns the place in the LFS store that a blob points to, or else the blob's own.
func (c *contents) followPointer(file entry, blob location) (location, error) {
	content, err := c.blobs.read(file.id)
	if err != nil {
		return blob, err
	}
	pointer, isPointer := parsePointer(content)
	if !isPointer {
		return blob, nil
	}
	attributesOf, err := c.attributes()
	if err != nil || attributesOf[file.path]["filter"] != lfsFilter {
		return blob, err
	}
	if name, found := c.lfs.find(pointer); found {
		return location{size: pointer.size, lfsFile: name}, nil
	}
	return blob, nil
}

func (c *contents) open(file entry) (io.ReadCloser, error) {
	found, err := c.locate(file)
	switch {
	case err != nil:
		return nil, err
	case found.lfsFile != "":
		return os.Open(found.lfsFile)
	default:
		return c.blobs.open(file.id, found.size)
	}
}
