package workcopy

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/validator/validator/internal/git"
)

// A weight is how much there is to copy.
type weight struct{ bytes, files int64 }

// An ignored file or folder is copied up to maxEach, until the copies add up to maxTotal. Past that it is linked.
var (
	maxEach  = weight{bytes: 64 << 20, files: 10_000}
	maxTotal = weight{bytes: 512 << 20, files: 50_000}
)

func (w weight) plus(other weight) weight {
	return weight{w.bytes + other.bytes, w.files + other.files}
}
func (w weight) exceeds(limit weight) bool { return w.bytes > limit.bytes || w.files > limit.files }

// A treatment is what becomes of an ignored path.
type treatment int

const (
	copyIfSmall treatment = iota
	leaveOut
	linkWhole
	linkPackages
)

// cacheNames lists the folders in which tools keep what they made from the code. Many go by a file's time, and would
// take one tree's output for the other's. tox and nox install the project itself into theirs.
var cacheNames = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox",
	".gradle", ".kotlin",
	".turbo", ".nx", ".parcel-cache", ".vite", ".vitest", ".jest-cache", ".nyc_output", ".swc",
}

// cacheMarkers lists the files that mark a folder as a cache. CMake and Meson write the real tree's path into theirs,
// and would build that tree from a copy.
var cacheMarkers = []string{"CACHEDIR.TAG", "CMakeCache.txt", "meson-private"}

// builtBeside gives, for a folder of build output, the files beside it that show whose it is.
var builtBeside = map[string][]string{
	"target": {"Cargo.toml", "pom.xml", "build.sbt"},
	"build":  {"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
}

// treatmentOf sorts an ignored path, which is given as it is on disk.
func treatmentOf(name string, kind fs.FileMode) treatment {
	base := filepath.Base(name)
	holds := func(child string) bool { return exists(filepath.Join(name, child)) }
	liesBeside := func(sibling string) bool { return exists(filepath.Join(filepath.Dir(name), sibling)) }
	switch {
	case kind.IsRegular() && (path.Ext(base) == ".pyc" || path.Ext(base) == ".tsbuildinfo"):
		return leaveOut
	case kind.IsRegular():
		return copyIfSmall
	case !kind.IsDir() && kind != fs.ModeSymlink: // a socket, a pipe or a device
		return leaveOut
	case kind.IsDir() && (holds("pyvenv.cfg") || holds("conda-meta")): // before the tag, which uv puts in its own
		return linkWhole
	case holds("pyvenv.cfg"):
		return copyIfSmall // it is a link already
	case base == nodeModules && holds("."):
		return linkPackages
	case slices.Contains(cacheNames, base), slices.ContainsFunc(cacheMarkers, holds):
		return leaveOut
	case slices.ContainsFunc(builtBeside[base], liesBeside):
		return leaveOut
	default:
		return copyIfSmall
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Ignored is what git ignored at one moment.
type Ignored struct {
	paths []string
	at    time.Time
}

// ListIgnored lists what git ignores now.
func ListIgnored(work *git.WorkTree) (*Ignored, error) {
	paths, err := work.Ignored()
	slices.Sort(paths)
	return &Ignored{paths: paths, at: time.Now()}, err
}

// addIgnored brings in what git ignores, but for what lies in gone. It returns the paths at which it made a link
// to the real tree. With no list, it makes one.
func addIgnored(trees trees, work *git.WorkTree, listed *Ignored, gone map[string]bool) (_ []string, err error) {
	a := &adder{trees: trees, gone: gone}
	if listed != nil {
		a.writtenBy = listed.at
	} else if listed, err = ListIgnored(work); err != nil {
		return nil, err
	}
	handled := map[string]bool{}
	for _, name := range listed.paths {
		if liesIn(handled, name) || liesIn(gone, name) {
			continue
		}
		handled[name] = true
		if err := a.add(name, true); err != nil {
			return nil, err
		}
	}
	return a.linked, nil
}

// liesIn reports whether a set holds a path, or a folder above it.
func liesIn(set map[string]bool, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if set[name] {
			return true
		}
	}
	return false
}

// add brings in one path. A large folder that is outermost still becomes a folder of the copy's own, with each
// of its entries copied or linked, so that what a command writes into it stays in the copy.
func (a *adder) add(name string, outermost bool) error {
	source := filepath.Join(a.real, name)
	info, err := os.Lstat(source)
	if err != nil || a.gone[name] || source == a.temp {
		return ignoreUnreadable(err)
	}
	if info.Mode().IsRegular() && !a.writtenBy.IsZero() && info.ModTime().After(a.writtenBy) {
		return nil
	}
	// What the copy has already is the working tree's or the commit's, and stays.
	_, err = os.Lstat(filepath.Join(a.copy, name))
	taken := err == nil
	bothAreFolders := info.IsDir() && isFolder(a.copy, name)
	if taken && !bothAreFolders {
		return nil
	}
	treatment := treatmentOf(source, info.Mode().Type())
	switch {
	case treatment == leaveOut:
		return nil
	case treatment == linkPackages:
		return a.addNodeModules(name)
	case taken:
		return a.addEntries(name)
	case treatment == linkWhole:
		return a.link(name)
	case info.Mode().Type() == fs.ModeSymlink:
		return a.copyLink(name)
	}
	size := weigh(source)
	small := !size.exceeds(maxEach) && !a.copied.plus(size).exceeds(maxTotal)
	switch {
	case info.IsDir() && (small || outermost):
		return a.addEntries(name)
	case small:
		a.copied = a.copied.plus(size)
		return a.copyFile(name)
	default:
		return a.link(name)
	}
}

// addEntries makes no folder for entries that are all left out: Python would take it for a package.
func (a *adder) addEntries(folder string) error {
	entries, err := os.ReadDir(filepath.Join(a.real, folder))
	if err != nil {
		return ignoreUnreadable(err)
	}
	if len(entries) == 0 {
		_, err := a.makeFolder(folder)
		return err
	}
	if exists(filepath.Join(a.real, folder, ".git")) && !isFolder(a.real, path.Join(folder, ".git")) {
		return nil // another worktree of some repository, which git commands in a copy of it would change
	}
	for _, entry := range entries {
		if err := a.add(path.Join(folder, entry.Name()), false); err != nil {
			return err
		}
	}
	return nil
}

// weigh adds up what would be copied of a file or folder. It stops once that is past maxEach.
func weigh(name string) weight {
	var total weight
	_ = filepath.WalkDir(name, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what cannot be read is not copied
		}
		if entry.IsDir() && treatmentOf(name, fs.ModeDir) != copyIfSmall {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			total = total.plus(weight{bytes: info.Size(), files: 1})
		}
		if total.exceeds(maxEach) {
			return fs.SkipAll
		}
		return nil
	})
	return total
}
