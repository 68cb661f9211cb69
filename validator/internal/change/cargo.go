package change

import (
	"maps"
	"path"
	"reflect"

	"github.com/pelletier/go-toml/v2"
)

// A tomlTable is a table of Cargo.toml. It is written out again, so it keeps whatever it holds.
type tomlTable = map[string]any

// cargoWithBaseTests returns an edited Cargo.toml with the base's test targets, patches and sources of test
// helpers. It returns nil if the change leaves those alone.
func (c *Change) cargoWithBaseTests(name string, finder *testFinder) []byte {
	before, _ := Text(c.Fork, name)
	after, _ := Text(c.After, name)
	if before == "" || after == "" {
		return nil // the tests of a crate that comes or goes are compared by name
	}
	var base, written, spliced tomlTable
	if toml.Unmarshal([]byte(before), &base) != nil || toml.Unmarshal([]byte(after), &written) != nil {
		return []byte(before)
	}
	_ = toml.Unmarshal([]byte(after), &spliced) // it has just been read

	restore(base, spliced, "test", "patch", "replace")
	// A profile can switch off the checks for overflow, and debug assertions.
	if profiles := tableAt(spliced, "profile"); profiles != nil {
		restore(tableAt(base, "profile"), profiles, "test", "dev")
	}
	isCode := func(folder string) bool { return !finder.isTest(path.Join(path.Dir(name), folder, "src/lib.rs")) }
	restoreSources(base, spliced, "dev-dependencies", isCode)
	restoreSources(tableAt(base, "workspace"), tableAt(spliced, "workspace"), "dependencies", isCode)
	for target := range tableAt(base, "target") {
		old := tableAt(tableAt(base, "target"), target)
		restoreSources(old, tableAt(tableAt(spliced, "target"), target), "dev-dependencies", isCode)
	}
	if reflect.DeepEqual(spliced, written) {
		return nil
	}
	content, _ := toml.Marshal(spliced) // all of it came from TOML
	return content
}

// tableAt returns the table under a key, or nil.
func tableAt(table tomlTable, key string) tomlTable {
	inner, _ := table[key].(tomlTable)
	return inner
}

// restore makes some keys of a table as the base has them.
func restore(base, table tomlTable, keys ...string) {
	for _, key := range keys {
		delete(table, key)
		if value, found := base[key]; found {
			table[key] = value
		}
	}
}

// restoreSources puts back each dependency in a section that now comes from elsewhere.
// One in a folder that isCode accepts is left, since the change may move that code.
func restoreSources(base, manifest tomlTable, section string, isCode func(folder string) bool) {
	if manifest == nil {
		return
	}
	now := tomlTable{}
	maps.Copy(now, tableAt(manifest, section))
	for name, old := range tableAt(base, section) {
		if folder, isLocal := crateSource(old)["path"].(string); isLocal && isCode(folder) {
			continue
		}
		// Tests can use the crate's other dependencies too.
		current, found := now[name]
		if !found {
			current, found = tableAt(manifest, "dependencies")[name]
		}
		if found && !reflect.DeepEqual(crateSource(old), crateSource(current)) {
			now[name] = old
			manifest[section] = now
		}
	}
}

// crateSource returns the keys of a dependency that say where it comes from. A plain version has none.
func crateSource(dependency any) tomlTable {
	table, _ := dependency.(tomlTable)
	from := tomlTable{}
	restore(table, from, "path", "git", "branch", "tag", "rev", "package", "registry", "workspace")
	return from
}
