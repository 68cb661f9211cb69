package workcopy

import (
	"io/fs"
	"os"
	"path/filepath"
)

// trees holds the tops of the real working tree and of its copy. The paths are absolute, with no link in them.
type trees struct {
	real string
	copy string
	temp string // holds the copy, and the other files that it needs
}

// inside returns an absolute path from a folder, if it lies there.
func inside(folder, name string) (string, bool) {
	relative, err := filepath.Rel(folder, name)
	return relative, err == nil && filepath.IsLocal(relative)
}

// redirect returns the place in the copy that matches an absolute path in the real tree, however that is spelled.
// Any other path comes back as it is.
func (t trees) redirect(name string) string {
	if _, ours := inside(t.temp, name); ours || !filepath.IsAbs(name) {
		return name
	}
	if relative, found := inside(t.real, name); found {
		return filepath.Join(t.copy, relative)
	}
	// The path may lead into the tree through a link, as /tmp does on macOS, and its end need not exist.
	for folder := filepath.Clean(name); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		resolved, err := filepath.EvalSymlinks(folder)
		if err != nil {
			continue
		}
		if relative, found := inside(t.real, resolved); found {
			rest, _ := inside(folder, name)
			return filepath.Join(t.copy, relative, rest)
		}
	}
	return name
}

// linkTarget returns the target that makes a link at a path from the top mean in the copy what it means in the
// real tree: the same file if it lies outside, and otherwise that file's copy.
func (t trees) linkTarget(name, target string) string {
	if filepath.IsAbs(target) {
		return t.redirect(target)
	}
	fromTop := filepath.Join(filepath.Dir(name), target)
	if filepath.IsLocal(fromTop) {
		return target
	}
	return t.redirect(filepath.Join(t.real, fromTop))
}

// redirectLinks gives each link that is already in the copy its linkTarget.
func (t trees) redirectLinks() error {
	return fs.WalkDir(os.DirFS(t.copy), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		link := filepath.Join(t.copy, name)
		old, err := os.Readlink(link)
		if err != nil {
			return err
		}
		target := t.linkTarget(name, old)
		if target == old {
			return nil
		}
		if err := os.Remove(link); err != nil {
			return err
		}
		return os.Symlink(target, link)
	})
}

// linkNeighbours puts a link beside the copy for all that lies beside the real tree, so that a dependency
// such as `replace example.com/lib => ../lib` is found.
func (t trees) linkNeighbours() error {
	parent := filepath.Dir(t.real)
	neighbours, err := os.ReadDir(parent)
	if err != nil || parent == t.real {
		return ignoreUnreadable(err)
	}
	for _, neighbour := range neighbours {
		name := filepath.Join(parent, neighbour.Name())
		if _, holdsCopy := inside(name, t.copy); holdsCopy || name == t.real || neighbour.Name() == ".git" {
			continue
		}
		// Windows lets only some users make links, and few projects need these.
		_ = os.Symlink(name, filepath.Join(filepath.Dir(t.copy), neighbour.Name()))
	}
	return nil
}
