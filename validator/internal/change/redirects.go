package change

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
)

// A scriptImport is a name that a test file imports, and that is not a path.
type scriptImport struct{ script, name string }

var namedImport = lazyregexp.New(`(?:\bfrom|\bimport|\brequire(?:Actual|\.resolve)?)\s*\(?\s*` +
	"[\"'`]([^./\"'`\\s][^\"'`\\s]*)[\"'`]")

// testImports returns what the base's test files in JavaScript and TypeScript import by name.
func (c *Change) testImports(isTest func(name string) bool) []scriptImport {
	var imports []scriptImport
	// A commit can always be listed.
	_ = fs.WalkDir(c.Fork, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isScript(name) || path.Ext(name) == ".py" || !isTest(name) {
			return err
		}
		text, _ := Text(c.Fork, name)
		for _, match := range namedImport().FindAllStringSubmatch(text, -1) {
			imports = append(imports, scriptImport{script: name, name: match[1]})
		}
		return nil
	})
	return imports
}

// redirectsTests reports whether the edit of a package.json or a tsconfig.json leads an import of the base's
// tests away from a helper or a package. One that led to the code under test may follow that code anywhere.
func (c *Change) redirectsTests(name string, finder *testFinder) bool {
	var before, after []alias
	switch {
	case path.Base(name) == "package.json":
		before = packageAliases(c.Fork, name)
		after = packageAliases(c.After, name)
	case isTSConfig(name):
		var old, now tsConfig
		old.read(c.Fork, name)
		now.read(c.After, name)
		if now.malformed {
			return true // TypeScript may read what we cannot
		}
		before = old.aliases(c.Fork)
		after = now.aliases(c.After)
	}
	if slices.Equal(spellingsOf(before), spellingsOf(after)) {
		return false
	}
	isHelper := func(file string) bool {
		// TypeScript names a script without its extension, and a folder for its index.
		return finder.isTest(file) || finder.isTest(file+".ts") || finder.isTest(file+"/index.ts")
	}
	for _, a := range after {
		// The field `browser` can also put one file in the place of another.
		replacesHelper := isRelative(a.name) && isHelper(path.Join(a.folder, a.name))
		if replacesHelper && !slices.Contains(spellingsOf(before), a.spelling()) {
			return true
		}
	}
	return slices.ContainsFunc(finder.imports(), func(imported scriptImport) bool {
		old := resolve(before, imported)
		ledToCode := !old.leavesProject && !slices.ContainsFunc(old.files, isHelper)
		return !ledToCode && old.written != resolve(after, imported).written
	})
}

func (a alias) spelling() string { return a.name + " " + a.folder + string(a.targets.AppendJSON(nil)) }

func spellingsOf(aliases []alias) []string {
	var spellings []string
	for _, a := range aliases {
		spellings = append(spellings, a.spelling())
	}
	return spellings
}

// A PackageSwap is a package for tests that the change takes from somewhere other than the registry.
type PackageSwap struct {
	At   reports.Position
	Name string
}

var (
	dependencyFields = []string{"dependencies", "devDependencies", "optionalDependencies"}
	// overrideFields can replace a package at any depth, such as the assertions inside a runner.
	overrideFields = []string{"overrides", "resolutions", "pnpm.overrides", "pnpm.patchedDependencies"}
)

// SwappedPackages returns the packages of the base's tests whose source the change replaces in a package.json.
// A second run cannot try the base's, since only the change's packages are installed.
func (c *Change) SwappedPackages(command contracts.Command) []PackageSwap {
	finder := c.newTestFinder(command, nil)
	var swaps []PackageSwap
	for _, name := range c.Touched("**/package.json") {
		if finder.isTest(name) {
			continue // it is a fixture
		}
		before := parseFile(c.Fork, name)
		after := parseFile(c.After, name)
		for _, field := range dependencyFields {
			for _, swap := range newSources(name, before.Field(field), after.Field(field)) {
				if isForTests(before, swap.Name, finder) {
					swaps = append(swaps, swap)
				}
			}
		}
		for _, field := range overrideFields {
			swaps = append(swaps, newSources(name, fieldAt(before, field), fieldAt(after, field))...)
		}
	}
	return swaps
}

// isForTests reports whether a manifest takes a package from the registry for development or for its tests.
func isForTests(manifest data.Value, name string, finder *testFinder) bool {
	if declared := manifest.Field("devDependencies").Field(name); declared.IsText() {
		return !isOwnPackage(declared.Text())
	}
	declared := manifest.Field("dependencies").Field(name)
	isImported := func(imported scriptImport) bool { return strings.HasPrefix(imported.name+"/", name+"/") }
	return declared.IsText() && !isOwnPackage(declared.Text()) && slices.ContainsFunc(finder.imports(), isImported)
}

// isOwnPackage reports whether a dependency lies in the project, where its files are judged as any others are.
func isOwnPackage(version string) bool {
	kind, _, _ := strings.Cut(version, ":")
	return slices.Contains([]string{"workspace", "file", "link", "portal"}, kind)
}

// newSources returns the entries of a table of packages that name a new folder, address, patch or other package.
func newSources(file string, before, after data.Value) []PackageSwap {
	var swaps []PackageSwap
	for i, name := range after.Names() {
		old := before.Field(name)
		now := after.Items()[i]
		if now.Kind() == data.Object { // overrides nest
			swaps = append(swaps, newSources(file, old, now)...)
		} else if from := sourceOf(now.Text()); from != "" && from != sourceOf(old.Text()) {
			swaps = append(swaps, PackageSwap{At: now.Position(file), Name: name})
		}
	}
	return swaps
}

// sourceOf returns where a dependency comes from, without its version, or "" for the registry's package of its name.
func sourceOf(version string) string {
	isRange := !strings.ContainsAny(version, ":/") && !isRelative(version) && !strings.HasSuffix(version, ".tgz")
	if isRange || strings.HasPrefix(version, "catalog:") {
		return ""
	}
	if at := strings.LastIndex(version, "@"); strings.HasPrefix(version, "npm:") && at > len("npm:") {
		return version[:at]
	}
	return version
}
