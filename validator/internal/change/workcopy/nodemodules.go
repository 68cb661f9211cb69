package workcopy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// hiddenPackages lists the hidden folders of node_modules that hold code: the stores of pnpm, Yarn, Bun and Deno,
// and Prisma's generated client. Every other hidden folder, but for .bin, is some tool's cache.
var hiddenPackages = []string{".pnpm", ".store", ".bun", ".deno", ".prisma"}

// addPackages makes a node_modules folder in the copy, with a link to each installed package. A link that is there
// already is kept, so one to a package of the workspace leads into the copy.
func (a *adder) addPackages(folder string) error {
	entries, err := os.ReadDir(filepath.Join(a.real, folder))
	if err != nil {
		return ignoreUnreadable(err)
	}
	if made, err := a.makeFolder(folder); !made {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.Type() == fs.ModeSymlink:
			err = a.copyLink(name)
		case entry.Type().IsRegular():
			err = a.copyFile(name)
		case entry.Name() == ".bin", strings.HasPrefix(entry.Name(), "@"):
			err = a.addPackages(name)
		case !hidden, slices.Contains(hiddenPackages, entry.Name()):
			err = a.link(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
