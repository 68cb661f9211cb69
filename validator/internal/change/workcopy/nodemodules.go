package workcopy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const nodeModules = "node_modules"

// stores lists the folders of node_modules in which pnpm, Yarn, Bun and Deno keep each package beside links to
// its dependencies.
var stores = []string{".pnpm", ".store", ".bun", ".deno"}

// generatedPackages lists the other hidden folders of node_modules that hold code. The rest are tools' caches.
var generatedPackages = []string{".prisma"}

// addNodeModules makes a node_modules folder in the copy, with a link to each installed package.
// A link that is there already is kept, so one to a package of the workspace leads into the copy.
func (a *adder) addNodeModules(folder string) error {
	return a.addPackages(folder, a.workspaceUsers(folder))
}

// addPackages copies the packages in toCopy, and links the others.
func (a *adder) addPackages(folder string, toCopy map[string]bool) error {
	entries, err := os.ReadDir(filepath.Join(a.real, folder))
	if err != nil {
		return ignoreUnreadable(err)
	}
	if made, err := a.makeFolder(folder); !made {
		return err
	}
	for _, entry := range entries {
		base := entry.Name()
		name := path.Join(folder, base)
		switch {
		case !entry.IsDir(), toCopy[name]:
			err = a.copyAll(name)
		case base == ".bin", base == nodeModules, isScope(base), slices.Contains(stores, base):
			err = a.addPackages(name, toCopy)
		case !strings.HasPrefix(base, "."), slices.Contains(generatedPackages, base):
			err = a.link(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isScope reports whether a folder is a scope, such as @types. In a store, @types+node@20.0.0 is a package.
func isScope(base string) bool { return strings.LastIndex(base, "@") == 0 }

// copyAll copies a file, a link or a whole folder.
func (a *adder) copyAll(name string) error {
	info, err := os.Lstat(filepath.Join(a.real, name))
	switch {
	case err != nil:
		return ignoreUnreadable(err)
	case info.Mode().Type() == fs.ModeSymlink:
		return a.copyLink(name)
	case info.Mode().IsRegular():
		return a.copyFile(name)
	case !info.IsDir():
		return nil
	}
	entries, err := os.ReadDir(filepath.Join(a.real, name))
	for _, entry := range entries {
		if err := a.copyAll(path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return ignoreUnreadable(err)
}
