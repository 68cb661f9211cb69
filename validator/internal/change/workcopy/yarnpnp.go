package workcopy

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

var (
	// pnpLocation matches where Yarn's Plug'n'Play says that a package lies, from the folder of its own file.
	pnpLocation = lazyregexp.New(`("packageLocation": ")([^"\\]+)"`)
	// pnpVirtual matches the location of a package with peer dependencies. Its number counts the steps
	// up from the folder that holds __virtual__, and the rest leads down from there.
	pnpVirtual = lazyregexp.New(`^(.*/)(__virtual__/[^/]+/)(\d{1,3})/(.*)$`)
)

// redirectYarn leads Plug'n'Play in the copy to Yarn's cache, which it names by a path from the real tree.
func (t trees) redirectYarn() error {
	return filepath.WalkDir(t.copy, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == nodeModules || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || entry.Name() != ".pnp.cjs" && entry.Name() != ".pnp.data.json":
			return nil
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		folder, _ := inside(t.copy, filepath.Dir(name))
		redirected := pnpLocation().ReplaceAllStringFunc(string(content), func(entry string) string {
			parts := pnpLocation().FindStringSubmatch(entry)
			return parts[1] + t.redirectPackage(folder, parts[2]) + `"`
		})
		return os.WriteFile(name, []byte(redirected), 0o666)
	})
}

// redirectPackage returns the location that leads from a folder of the copy to the package of a real location.
func (t trees) redirectPackage(folder, location string) string {
	virtual := pnpVirtual().FindStringSubmatch(location)
	if virtual == nil {
		return t.fromCopy(folder, location)
	}
	holder, name, rest := virtual[1], virtual[2], virtual[4]
	steps, _ := strconv.Atoi(virtual[3]) // it is digits
	target := t.fromCopy(filepath.Join(folder, holder), strings.Repeat("../", steps)+rest)
	steps = 0
	for strings.HasPrefix(target, "../") {
		target = strings.TrimPrefix(target, "../")
		steps++
	}
	return holder + name + strconv.Itoa(steps) + "/" + target
}

// fromCopy respells the path to a folder outside the real tree, so that it leads there from a folder of the copy.
func (t trees) fromCopy(folder, location string) string {
	target := filepath.Join(t.real, folder, location)
	if _, inTree := inside(t.real, target); inTree {
		return location
	}
	relative, err := filepath.Rel(filepath.Join(t.copy, folder), target)
	if err != nil {
		return location // it is on another drive, and the run will say that it finds no package
	}
	return filepath.ToSlash(relative) + "/"
}
