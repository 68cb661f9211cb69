package git

import (
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A scratch is a temporary repository over the user's working tree. It has an index and
// an object store of its own, and none of the user's settings, so no filter or diff driver.
type scratch struct {
	dir string
	// writer cannot see the user's objects. If it could, git would set the time of each that it is asked to write.
	writer program
	reader program // sees them too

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
	s.writer = r.git.isolated(dir, r.git.dir)
	s.reader = s.writer.with("GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quote(r.objects()))
	options := []option{
		{"core.looseCompression", "0"},
		{"core.safecrlf", "false"},
		{"core.autocrlf", autoCRLF},
	}
	if err := r.initialize(dir, options); err != nil {
		s.remove()
		return nil, fmt.Errorf("make a temporary repository: %w", err)
	}
	return s, nil
}

// initialize makes dir the git folder of an empty repository with r's hash function.
func (r *Repo) initialize(dir string, options []option) error {
	for _, folder := range []string{"objects/info", "refs/heads", "refs/tags", "info"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return err
		}
	}
	var config strings.Builder
	fmt.Fprintf(&config, "[core]\nrepositoryFormatVersion=1\n[extensions]\nobjectFormat=%s\n", r.format)
	for _, option := range options {
		section, subsection, name := option.parts()
		if subsection != "" {
			section += " " + quote(subsection)
		}
		fmt.Fprintf(&config, "[%s]\n%s=%s\n", section, name, quote(option.value))
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "config"), []byte(config.String()), 0o600),
	)
}

// isolated returns git for a repository of our own, with none of the user's settings.
func (p program) isolated(gitDir, workTree string) program {
	p.dir = workTree
	return p.with(
		"GIT_DIR="+gitDir,
		"GIT_WORK_TREE="+workTree,
		"GIT_CONFIG_GLOBAL="+nullDevice,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=0",
		"GIT_CONFIG_PARAMETERS=",
	)
}

// stage puts entries in the index. It is only for a repository of our own.
func (p program) stage(entries []entry) error {
	var records strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&records, "%s %s\t%s\x00", e.mode, e.id, e.path)
	}
	_, err := p.output(records.String(), "update-index", "-z", "--index-info")
	return err
}

func (s *scratch) remove() { os.RemoveAll(s.dir) }

// override gives every path attributes that outrank those of any .gitattributes.
func (s *scratch) override(attributes string) error {
	return os.WriteFile(filepath.Join(s.dir, "info", "attributes"), []byte("* "+attributes+"\n"), 0o600)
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
