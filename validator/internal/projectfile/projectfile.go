// Package projectfile turns the names that test and coverage tools give to source files into paths of the project.
// Tools write absolute paths, file URLs, Go import paths, or only the end of a path.
package projectfile

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validator/validator/internal/lazyregexp"
)

// foreignFolders hold files that the project did not write.
var foreignFolders = []string{".git", "node_modules", "site-packages", ".venv"}

var (
	moduleLine   = lazyregexp.New(`(?m)^\s*module\s+"?([^\s"]+)`)
	firstElement = lazyregexp.New(`^[\pL\pN._@+-]*`)
)

// A Finder finds files in the folder that a command ran in. It belongs to one goroutine.
type Finder struct {
	dir string
	// roots holds the absolute spellings of dir, each with a final slash. A tool may have resolved links.
	roots []string
	// byName holds the project's files by their last element. It is built when it is first needed.
	byName map[string][]string
	// modules holds the folder of each Go module, by module path.
	modules map[string]string
}

// New returns a Finder for a folder. "" is the current folder.
func New(dir string) *Finder {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return &Finder{dir: dir}
	}
	finder := &Finder{dir: absolute}
	spellings := []string{absolute}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err == nil && resolved != absolute {
		spellings = []string{resolved, absolute}
	}
	for _, spelling := range spellings {
		if spelling != filepath.Dir(spelling) { // every path starts with the file system's root
			finder.roots = append(finder.roots, filepath.ToSlash(spelling)+"/")
		}
	}
	return finder
}

// Shorten makes every absolute path into the folder that a text holds relative.
func (f *Finder) Shorten(text string) string {
	return f.shorten(text, func(string) bool { return true })
}

// ShortenExisting is Shorten for the name of a test, which must be the same in every folder. It leaves a path whose
// first element is not in the folder: in a project at /app, the test "GET /app/users" is not about a file.
func (f *Finder) ShortenExisting(text string) string {
	return f.shorten(text, func(first string) bool {
		_, err := os.Lstat(filepath.Join(f.dir, first))
		return first != "" && err == nil
	})
}

func (f *Finder) shorten(text string, wanted func(first string) bool) string {
	for _, root := range f.roots {
		for _, spelling := range []string{"file://" + root, root, filepath.FromSlash(root)} {
			text = withoutRoot(text, spelling, wanted)
		}
	}
	return text
}

// withoutRoot removes a root from each path in a text that starts with it.
func withoutRoot(text, root string, wanted func(first string) bool) string {
	if !strings.Contains(text, root) {
		return text
	}
	parts := strings.Split(text, root)
	var shortened strings.Builder
	shortened.WriteString(parts[0])
	for i, after := range parts[1:] {
		// The root /app is also the middle of src/app/main.js.
		last, _ := utf8.DecodeLastRuneInString(parts[i])
		isMidPath := unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.' || i > 0 && parts[i] == ""
		if isMidPath || !wanted(firstElement().FindString(after)) {
			shortened.WriteString(root)
		}
		shortened.WriteString(after)
	}
	return shortened.String()
}

// Exact returns the project file that an absolute path, a file URL or a path from the folder names.
func (f *Finder) Exact(name string) (string, bool) {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		name = address.Path
	}
	name = path.Clean(filepath.ToSlash(name))
	for _, root := range f.roots {
		name = strings.TrimPrefix(name, root)
	}
	if !filepath.IsLocal(name) || slices.ContainsFunc(strings.Split(name, "/"), isForeign) {
		return "", false
	}
	info, err := os.Stat(filepath.Join(f.dir, name))
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	return name, true
}

// Ending returns the project file whose path ends with the given folders and name, if there is only one.
func (f *Finder) Ending(end string) (string, bool) {
	f.index()
	end = path.Clean(filepath.ToSlash(end))
	var found []string
	for _, name := range f.byName[path.Base(end)] {
		if name == end || strings.HasSuffix(name, "/"+end) {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return "", false
	}
	return found[0], true
}

// FromAnyFolder is Exact, but also takes a path from a subfolder, as a runner prints it that works in one part of
// a monorepo. A bare file name says too little.
func (f *Finder) FromAnyFolder(name string) (string, bool) {
	file, found := f.Exact(name)
	if found || !filepath.IsLocal(name) || !strings.Contains(name, "/") {
		return file, found
	}
	return f.Ending(name)
}

// Go returns the project file that a package's import path, followed by a file name, stands for.
func (f *Finder) Go(name string) (string, bool) {
	f.index()
	// The longest module path wins, because one module may lie inside another.
	for module := path.Dir(name); module != "." && module != "/"; module = path.Dir(module) {
		if folder, ok := f.modules[module]; ok {
			return f.Exact(path.Join(folder, strings.TrimPrefix(name, module)))
		}
	}
	return "", false
}

func (f *Finder) index() {
	if f.byName != nil {
		return
	}
	f.byName = map[string][]string{}
	files := os.DirFS(f.dir)
	// A folder that cannot be listed only means that its files are not found.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.IsDir() && isForeign(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			f.byName[entry.Name()] = append(f.byName[entry.Name()], name)
		}
		return nil
	})
	f.indexModules()
}

func (f *Finder) indexModules() {
	f.modules = map[string]string{}
	// Of two copies of a module, the one nearer the top is the real one.
	manifests := slices.Clone(f.byName["go.mod"])
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	for _, manifest := range manifests {
		if module, ok := moduleIn(filepath.Join(f.dir, manifest)); ok {
			f.modules[module] = path.Dir(manifest)
		}
	}
	// The folder may itself be a part of a module that starts above it.
	for above := f.dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if module, ok := moduleIn(filepath.Join(above, "go.mod")); ok {
			f.modules[path.Join(module, filepath.ToSlash(strings.TrimPrefix(f.dir, above)))] = "."
			return
		}
	}
}

// moduleIn returns the module path that a go.mod file declares.
func moduleIn(manifest string) (string, bool) {
	info, err := os.Stat(manifest)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	content, err := os.ReadFile(manifest)
	match := moduleLine().FindSubmatch(content)
	if err != nil || match == nil {
		return "", false
	}
	return string(match[1]), true
}

func isForeign(folder string) bool { return slices.Contains(foreignFolders, folder) }
