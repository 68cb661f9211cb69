package git

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Export writes a commit into the empty folder dir and returns the project root inside it.
// It writes the whole repository, which a command may need, with no .git and no submodules.
// Files hold the bytes that git stores: no attribute leaves one out or rewrites it.
func (r *Repo) Export(commit, dir string) (root string, err error) {
	files, err := r.snapshot(commit, "")
	if err != nil {
		return "", err
	}
	defer files.Close()
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	defer folder.Close()
	if err := files.export(folder, files.root); err != nil {
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	project := filepath.Clean(filepath.FromSlash(r.prefix))
	if err := folder.MkdirAll(project, 0o777); err != nil { // the commit may lack it, or have a link there
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	return filepath.Join(dir, project), nil
}

// export writes what a folder holds. Unlike os.CopyFS it cannot be led out of its
// folder where a link and a folder have names that differ only in case.
func (s *Snapshot) export(to *os.Root, folder *node) error {
	for _, child := range folder.children {
		if err := s.exportNode(to, child); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) exportNode(to *os.Root, n *node) error {
	switch {
	case n.IsDir():
		if err := to.MkdirAll(n.name, 0o777); err != nil {
			return err
		}
		below, err := to.OpenRoot(n.name)
		if err != nil {
			return err
		}
		defer below.Close()
		return s.export(below, n)
	case n.isLink():
		target, err := n.target()
		if err != nil {
			return err
		}
		return to.Symlink(target, n.name)
	default:
		content := &openFile{node: n}
		defer content.Close()
		file, err := to.OpenFile(n.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, n.Mode())
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return cmp.Or(err, file.Close())
	}
}
