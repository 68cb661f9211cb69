package change

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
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

var testSection = regexp.MustCompile(`^\[\s*(tool:pytest|pytest|coverage:|tox:|testenv)`)

// iniSections returns the sections of setup.cfg that configure tests.
func iniSections(_, text string) string {
	var settings []string
	inside := false
	for _, line := range trimmedLines(text) {
		if strings.HasPrefix(line, "[") {
			inside = testSection.MatchString(line)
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

var (
	// setupSetting matches a setting of a JavaScript runner that loads code of the project, and its value.
	setupSetting = regexp.MustCompile(
		`(?i)\b(?:\w*setup\w*|\w*teardown|\w*environment|\w*runner|\w*sequencer|reporters|` +
			`\w*processor|transform|snapshotSerializers|\w*resolver|preset|require|filter)["']?\s*:\s*` +
			`(\[[^\]]*\]|\{[^}]*\}|[^,\n]*)`,
	)
	quoted = regexp.MustCompile("[\"'`](?:<rootDir>/)?([^\"'`]+)[\"'`]")
	// pytestPlugins matches the modules that pytest is told to load.
	pytestPlugins = regexp.MustCompile(`pytest_plugins\s*=\s*([\[(][^\])]*|.*)|-p["', ]+([\w.]+)`)
)

// isScript reports whether a runner's configuration could load a file.
func isScript(name string) bool {
	return glob.Match("**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,py}", name)
}

func withoutExtension(name string) string {
	if isScript(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// setupFiles returns the scripts that the base's runner configuration loads before the tests, without their
// extensions. Such a script can weaken every assertion, whatever it is called.
func (c *Change) setupFiles() []string {
	var found []string
	for _, folder := range append(slices.Collect(maps.Keys(c.folders)), ".") {
		entries, _ := fs.ReadDir(c.Fork, folder) // a new folder has no configuration in the base
		for _, entry := range entries {
			for _, loaded := range loadedBy(c.Fork, path.Join(folder, entry.Name())) {
				found = append(found, withoutExtension(path.Join(folder, loaded)))
			}
		}
	}
	return found
}

// loadedBy returns the scripts that one file of a runner's configuration names, from its own folder.
func loadedBy(files fs.FS, name string) []string {
	settingsOf := manifests[path.Base(name)]
	if settingsOf == nil && !glob.MatchAny(runnerFiles, name) {
		return nil
	}
	text, _ := Text(files, name)
	if settingsOf != nil {
		text = settingsOf(name, text)
	}
	var loaded []string
	for _, setting := range setupSetting.FindAllStringSubmatch(text, -1) {
		for _, value := range quoted.FindAllStringSubmatch(setting[1], -1) {
			loaded = append(loaded, value[1])
		}
	}
	for _, plugins := range pytestPlugins.FindAllStringSubmatch(text, -1) {
		for _, module := range quoted.FindAllStringSubmatch(plugins[1]+`"`+plugins[2]+`"`, -1) {
			loaded = append(loaded, strings.ReplaceAll(module[1], ".", "/"))
		}
	}
	return loaded
}
