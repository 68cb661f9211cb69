package change

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source"
)

// A manifest is a file that holds a runner's settings among others, such as a project's dependencies.
// Its function returns those settings alone, as text that is equal when they are.
var manifests = map[string]func(name, text string) string{
	"package.json":   fieldsOf(packageTestFields...),
	"pyproject.toml": fieldsOf("tool.pytest", "tool.coverage", "tool.tox", "project.entry-points.pytest11"),
	"setup.cfg":      iniSections,
	"go.mod":         moduleDirectives,
}

var packageTestFields = []string{"jest", "vitest", "mocha", "ava", "tap", "c8", "nyc", "babel", "jest-junit"}

// testSources matches what in a build of Maven or Gradle says where the tests are taken from.
var testSources = lazyregexp.New(`(?s:<test(SourceDirectory|Resources|OutputDirectory|ClassesDirectory)>.*?` +
	`</test(SourceDirectory|Resources|OutputDirectory|ClassesDirectory)>)|.*([sS]rcDir|testClassesDirs).*`)

// baseTestSettings reports whether an edit of a manifest changes how the tests run, or what they import. If so, it
// returns the change's file with the base's settings, or nil where the file is to be taken from the base whole.
func (c *Change) baseTestSettings(edit git.Change, finder *testFinder) (spliced []byte, edited bool) {
	if path.Base(edit.Path) == "Cargo.toml" && edit.Kind == git.Modified && !c.isUnreadable(edit.Path) {
		spliced = c.cargoWithBaseTests(edit.Path, finder)
		return spliced, spliced != nil
	}
	var fields []string // of package.json
	for _, name := range Names(edit) {
		isManifest := manifests[path.Base(name)] != nil || glob.MatchAny(buildFiles, name)
		if isManifest && c.isUnreadable(name) {
			return nil, true
		}
		if isManifest && settingsOf(c.Fork, name) != settingsOf(c.After, name) {
			fields = append(fields, packageTestFields...)
		}
		if c.redirectsTests(name, finder) {
			fields = append(fields, packageAliasFields...)
		}
	}
	if len(fields) > 0 && path.Base(edit.Path) == "package.json" && edit.Kind == git.Modified {
		spliced = c.packageWithBaseFields(edit.Path, fields)
	}
	return spliced, len(fields) > 0
}

// isUnreadable reports whether the change has a file that is too large to compare.
func (c *Change) isUnreadable(name string) bool {
	_, readable := Text(c.After, name)
	return !readable && IsFile(c.After, name)
}

// settingsOf returns the test settings in a manifest or a build file. A missing file has none.
func settingsOf(files fs.FS, name string) string {
	text, _ := Text(files, name)
	if extract := manifests[path.Base(name)]; extract != nil {
		return extract(name, text)
	}
	return strings.Join(strings.Fields(strings.Join(testSources().FindAllString(text, -1), " ")), " ")
}

// packageWithBaseFields returns an edited package.json with some fields as the base has them.
// The rest of that file says how the change's code is loaded, so it cannot be taken from the base whole.
func (c *Change) packageWithBaseFields(name string, fields []string) []byte {
	before := parseFile(c.Fork, name)
	after := parseFile(c.After, name)
	spliced := data.NewObject(nil, nil)
	for i, field := range after.Names() {
		if !slices.Contains(fields, field) {
			spliced = spliced.With(field, after.Items()[i])
		}
	}
	for i, field := range before.Names() {
		if slices.Contains(fields, field) {
			spliced = spliced.With(field, before.Items()[i])
		}
	}
	return spliced.AppendJSON(nil)
}

// fieldAt returns the value at a path of names, such as tool.pytest.
func fieldAt(value data.Value, at string) data.Value {
	for field := range strings.SplitSeq(at, ".") {
		value = value.Field(field)
	}
	return value
}

// parseFile returns a document, which is absent if the file is missing or malformed.
func parseFile(files fs.FS, name string) data.Value {
	text, _ := Text(files, name)
	document, _ := source.ParseSettings(name, []byte(text), nil)
	return document
}

// fieldsOf returns the settings of a manifest that lie at some paths. A malformed file is all settings.
func fieldsOf(paths ...string) func(name, text string) string {
	return func(name, text string) string {
		document, err := source.ParseSettings(name, []byte(text), nil)
		if err != nil {
			return strings.TrimSpace(text)
		}
		var settings []byte
		for _, at := range paths {
			if value := fieldAt(document, at); value.Kind() != data.Absent {
				settings = value.AppendJSON(append(settings, at...))
			}
		}
		return string(settings)
	}
}

var (
	// iniSection matches the line that starts a section. One that is indented, or not closed, continues a value.
	iniSection  = lazyregexp.New(`^\[[^#;]*\]\s*([#;].*)?$`)
	testSection = lazyregexp.New(`^\[\s*(tool:pytest|pytest|coverage:|tox:|testenv)`)
)

// endsPythonLine reports whether Python's splitlines, by which pytest reads its settings, ends a line at a character.
func endsPythonLine(r rune) bool {
	return strings.ContainsRune("\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r)
}

// iniSections returns the sections of setup.cfg that configure tests.
func iniSections(_, text string) string {
	var settings []string
	inside := false
	for _, line := range strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), endsPythonLine) {
		if iniSection().MatchString(line) {
			inside = testSection().MatchString(line)
		}
		if inside && strings.TrimSpace(line) != "" {
			settings = append(settings, line)
		}
	}
	return strings.Join(settings, "\n")
}

// moduleDirectives returns what in go.mod decides which tests run, and with which assertions: the file's being
// there, which takes its folder out of ./..., the folders that it ignores, and the modules that it replaces.
func moduleDirectives(_, text string) string {
	if text == "" {
		return ""
	}
	settings := []string{"module"}
	ignoring := false
	for _, line := range trimmedLines(text) {
		if ignoring || strings.HasPrefix(line, "ignore") || strings.Contains(line, "=>") {
			settings = append(settings, line)
		}
		ignoring = ignoring && line != ")" || strings.HasPrefix(line, "ignore") && strings.Contains(line, "(")
	}
	return strings.Join(settings, "\n")
}
