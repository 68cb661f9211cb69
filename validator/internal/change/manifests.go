package change

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/git"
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

// editsTestSettings reports whether an edit changes the runner's settings in a manifest.
func (c *Change) editsTestSettings(edit git.Change) bool {
	for _, name := range Names(edit) {
		settingsOf := manifests[path.Base(name)]
		if settingsOf == nil {
			continue
		}
		before, _ := Text(c.Fork, name) // a missing file has no settings
		after, _ := Text(c.After, name)
		if settingsOf(name, before) != settingsOf(name, after) {
			return true
		}
	}
	return false
}

// withBaseTestSettings returns an edited package.json with the base's test settings, and nil for any other file.
// The rest of that file says how the change's code is loaded, so it cannot be taken from the base whole.
func (c *Change) withBaseTestSettings(edit git.Change) []byte {
	if path.Base(edit.Path) != "package.json" || edit.Kind != git.Modified {
		return nil
	}
	before := parseFile(c.Fork, edit.Path)
	after := parseFile(c.After, edit.Path)
	spliced := data.NewObject(nil, nil)
	for i, field := range after.Names() {
		if !slices.Contains(packageTestFields, field) {
			spliced = spliced.With(field, after.Items()[i])
		}
	}
	for i, field := range before.Names() {
		if slices.Contains(packageTestFields, field) {
			spliced = spliced.With(field, before.Items()[i])
		}
	}
	return spliced.AppendJSON(nil)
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
			value := document
			for field := range strings.SplitSeq(at, ".") {
				value = value.Field(field)
			}
			if value.Kind() != data.Absent {
				settings = value.AppendJSON(append(settings, at...))
			}
		}
		return string(settings)
	}
}

var testSection = lazyregexp.New(`^\[\s*(tool:pytest|pytest|coverage:|tox:|testenv)`)

// iniSections returns the sections of setup.cfg that configure tests.
func iniSections(_, text string) string {
	var settings []string
	inside := false
	for _, line := range trimmedLines(text) {
		if strings.HasPrefix(line, "[") {
			inside = testSection().MatchString(line)
		}
		if inside && line != "" {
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
