package git

import (
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A scratch is a temporary repository over the user's working tree. It has an index and
// an object store of its own, and none of the user's settings, so no filter or diff driver.
type scratch struct {
	dir string
	// writer cannot see the user's objects: git touches those that it is asked to write again.
	writer program
	reader program

	deflater *zlib.Writer
}

// newScratch makes a scratch repository. The caller removes it.
func (r *Repo) newScratch(autoCRLF string) (*scratch, error) {
	dir, err := os.MkdirTemp("", "validator-git-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("make a temporary repository: %w", err)
	}
	s := &scratch{dir: dir}
	s.writer = r.git.with("GIT_DIR="+dir, "GIT_WORK_TREE="+r.git.dir, "GIT_CONFIG_GLOBAL="+nullDevice,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=")
	s.reader = s.writer.with("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quote(r.objects))
	config := fmt.Sprintf(
		"[core]\nrepositoryFormatVersion=1\nlooseCompression=0\nsafecrlf=false\n"+
			"autocrlf=%s\n[extensions]\nobjectFormat=%s\n",
		quote(autoCRLF),
		r.format,
	)
	err = errors.Join(
		os.Mkdir(
			filepath.Join(dir, "objects"),
			0o700,
		),
		os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.Mkdir(filepath.Join(dir, "info"), 0o700),
		s.write("HEAD", "ref: refs/heads/main\n"),
		s.write("config", config),
	)
	if err != nil {
		s.remove()
		return nil, fmt.Errorf("make a temporary repository: %w", err)
	}
	return s, nil
}

func (s *scratch) remove() { os.RemoveAll(s.dir) }

func (s *scratch) write(name, content string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600)
}

// override gives every path attributes that outrank those of any .gitattributes.
func (s *scratch) override(attributes string) error {
	return s.write("info/attributes", "* "+attributes+"\n")
}

// store writes a loose object, whose content comes from fill.
func (s *scratch) store(kind, id string, size int64, fill func(io.Writer) error) error {
	folder := filepath.Join(s.dir, "objects", id[:2])
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(folder, id[2:]))
	if err != nil {
		return err
	}
	if s.deflater == nil {
		s.deflater, _ = zlib.NewWriterLevel(nil, zlib.NoCompression) // the level is valid
	}
	s.deflater.Reset(file)
	_, err = s.deflater.Write(header(kind, size))
	return cmp.Or(err, fill(s.deflater), s.deflater.Close(), file.Close())
}

func (s *scratch) storeBytes(kind, id string, content []byte) error {
	return s.store(kind, id, int64(len(content)), func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}
