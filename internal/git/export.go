package git

import (
	"fmt"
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
	if err := os.CopyFS(dir, files); err != nil {
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	defer folder.Close()
	project := filepath.Clean(filepath.FromSlash(r.prefix))
	if err := folder.MkdirAll(project, 0o777); err != nil { // the commit may lack it, or have a link there
		return "", fmt.Errorf("export %s: %w", commit, err)
	}
	return filepath.Join(dir, project), nil
}
