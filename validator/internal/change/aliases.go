package change

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
)

// An alias says where the import of a name leads in JavaScript. The name and the targets may hold one *.
type alias struct {
	name string
	// targets is a text, or lists and conditions of texts. A file starts with a dot, and a package does not.
	targets data.Value
	// folder is the one that the targets start from.
	folder string
	// scope is the folder whose scripts the alias applies to.
	scope string
}

// packageAliasFields are the fields of package.json that say where an import leads.
var packageAliasFields = []string{"name", "main", "exports", "imports", "browser"}

func isTSConfig(name string) bool {
	return glob.MatchAny([]string{"**/*{ts,js}config*.json", "**/{tsconfig,typescript-config}/*.json"}, name)
}

// packageAliases returns the aliases of a package.json.
func packageAliases(files fs.FS, name string) []alias {
	manifest := parseFile(files, name)
	folder := path.Dir(name)
	var aliases []alias
	for _, field := range []string{"imports", "browser"} {
		table := manifest.Field(field)
		for i, key := range table.Names() {
			aliases = append(aliases, alias{key, table.Items()[i], folder, folder})
		}
	}
	own := manifest.Field("name").Text()
	if own == "" {
		return aliases
	}
	// The package itself, and any other of its workspace, can import it by its name.
	export := func(subpath string, targets data.Value) {
		aliases = append(aliases, alias{path.Join(own, subpath), targets, folder, "."})
	}
	exports := manifest.Field("exports")
	switch {
	case exports.Kind() == data.Absent:
		export(".", data.NewText("./"+cmp.Or(manifest.Field("main").Text(), "index.js")))
		export("*", data.NewText("./*"))
	case len(exports.Names()) > 0 && strings.HasPrefix(exports.Names()[0], "."):
		for i, subpath := range exports.Names() {
			export(subpath, exports.Items()[i])
		}
	default:
		export(".", exports)
	}
	return aliases
}

// A tsConfig is what a tsconfig.json, with those that it extends, says about imports.
type tsConfig struct {
	paths data.Value
	// pathsFolder holds the file that sets paths. baseURL is a folder from the project root, or "".
	pathsFolder, baseURL string
	malformed            bool
	// seen lists the files that were read, which ends a cycle.
	seen []string
}

// read adds a file's settings to those that it extends.
func (t *tsConfig) read(files fs.FS, name string) {
	if slices.Contains(t.seen, name) || !IsFile(files, name) {
		return
	}
	t.seen = append(t.seen, name)
	text, _ := Text(files, name)
	document, err := source.ParseOne(name, []byte(text), source.As("jsonc"), nil)
	t.malformed = t.malformed || err != nil
	folder := path.Dir(name)
	for _, parent := range textsIn(document.Field("extends")) {
		if isRelative(parent) {
			t.read(files, path.Join(folder, parent))
			t.read(files, path.Join(folder, parent+".json"))
		}
	}
	options := document.Field("compilerOptions")
	if paths := options.Field("paths"); paths.Kind() != data.Absent {
		t.paths = paths
		t.pathsFolder = folder
	}
	if baseURL := options.Field("baseUrl"); baseURL.IsText() {
		t.baseURL = path.Join(folder, baseURL.Text())
	}
}

// aliases returns those of paths, and one for each script or folder that baseUrl lets a bare name stand for.
// Another file may extend this one, so they apply anywhere.
func (t *tsConfig) aliases(files fs.FS) []alias {
	var aliases []alias
	for i, key := range t.paths.Names() {
		var targets []data.Value
		for _, target := range textsIn(t.paths.Items()[i]) {
			targets = append(targets, data.NewText("./"+path.Clean(target)))
		}
		aliases = append(aliases, alias{key, data.NewList(targets...), cmp.Or(t.baseURL, t.pathsFolder), "."})
	}
	entries, _ := fs.ReadDir(files, t.baseURL) // with no baseUrl there is no such folder
	for _, entry := range entries {
		name := withoutExtension(entry.Name())
		aliases = append(aliases,
			alias{name, data.NewText("./" + name), t.baseURL, "."},
			alias{name + "/*", data.NewText("./" + name + "/*"), t.baseURL, "."},
		)
	}
	return aliases
}

func isRelative(target string) bool { return strings.HasPrefix(target, ".") }

// textsIn returns every text in a value, at any depth.
func textsIn(value data.Value) []string {
	if value.IsText() {
		return []string{value.Text()}
	}
	var texts []string
	for _, item := range value.Items() {
		texts = append(texts, textsIn(item)...)
	}
	return texts
}

// A destination is where an import leads.
type destination struct {
	// written is equal for two destinations that are the same under every condition. It is "" if no alias applies.
	written string
	// files lists the targets in the project, and leavesProject is set if another is a package.
	files         []string
	leavesProject bool
}

// resolve follows an import. As in Node and TypeScript, the alias with the longest start before its * wins.
func resolve(aliases []alias, imported scriptImport) destination {
	var best alias
	var star string
	bestRank := -1
	for _, a := range aliases {
		filling, rank := a.match(imported.name)
		applies := a.scope == "." || glob.Within(a.scope, imported.script)
		if applies && rank > bestRank {
			best = a
			star = filling
			bestRank = rank
		}
	}
	if bestRank < 0 {
		return destination{leavesProject: true}
	}
	found := destination{written: best.folder + strings.ReplaceAll(string(best.targets.AppendJSON(nil)), "*", star)}
	for _, target := range textsIn(best.targets) {
		if isRelative(target) {
			found.files = append(found.files, path.Join(best.folder, strings.ReplaceAll(target, "*", star)))
		} else {
			found.leavesProject = true
		}
	}
	return found
}

// match returns what the alias's * stands for in a name, and how closely it matches: -1 if not at all.
func (a alias) match(name string) (star string, rank int) {
	const weightOfStart = 1000 // the end after the * only breaks a tie
	if a.name == name {
		return "", (len(name) + 1) * weightOfStart
	}
	start, end, isPattern := strings.Cut(a.name, "*")
	rest, starts := strings.CutPrefix(name, start)
	star, ends := strings.CutSuffix(rest, end)
	if !isPattern || !starts || !ends {
		return "", -1
	}
	return star, len(start)*weightOfStart + len(end)
}
