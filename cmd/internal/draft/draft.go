// Package draft writes the first version of a project's files, for a person to finish.
package draft

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

var keyLike = lazyregexp.New(`(^|[^A-Za-z])(?i:id|key|no|number)$|[a-z](Id|ID|Key)$`)

// A Side is a data set, and the names of its fields.
type Side struct {
	// Storage says how it was saved. The draft says the same.
	Storage reports.Storage
	Path    string
	Names   []string
}

// Contract drafts a mapping contract from names alone: derived values are never a source of
// truth. It maps only names that are the same but for case and punctuation, and marks the rest.
func Contract(source, derived Side) ([]byte, error) {
	matches, unread, unmapped := matchNames(source.Names, derived.Names)
	stem, _, _ := strings.Cut(path.Base(derived.Path), ".")

	var text strings.Builder
	text.WriteString("// Drafted from column names alone. Settle each TODO, and add a transform where values change.\n")
	fmt.Fprintf(&text, "contract_id: %s\nversion: \"1\"\n\n", quote(stem+"-mapping"))
	text.WriteString(source.declaration("source") + derived.declaration("derived") + "\n")
	if key := likelyKey(matches); key != "" {
		text.WriteString("// TODO: check that this derived field identifies a record.\n")
		fmt.Fprintf(&text, "record_key: [%s]\n", quotePath(key))
	} else {
		text.WriteString("// TODO: name the derived fields that identify a record, in place of keyless.\n")
		text.WriteString("// record_key: [\"id\"]\nkeyless: true\n")
	}
	text.WriteString("missing_mapping_policy: \"fail\"\n\nfield_mappings: [\n")
	for _, m := range matches {
		text.WriteString(mapping(m.source, m.derived))
	}
	for _, name := range unmapped {
		fmt.Fprintf(&text, "// TODO: unmapped. Map it, give it a formula, or list it under ignore.\n// %s",
			mapping(suggest.Closest(name, unread), name))
	}
	text.WriteString("]\n")
	if len(unread) > 0 {
		text.WriteString("\ndropped: [\n")
		for _, name := range unread {
			fmt.Fprintf(&text, "// %s, // TODO: nothing reads this source field. Map it, or drop it on purpose.\n",
				quotePath(name))
		}
		text.WriteString("]\n")
	}
	return format.Source([]byte(text.String()))
}

// A match is a source field and the derived field of the same name.
type match struct{ source, derived string }

// matchNames pairs the names that are the same, and then those that differ only in case and punctuation. A name with
// several candidates is not paired. It also returns the source's and the derived names that are left.
func matchNames(source, derived []string) (matches []match, unread, unmapped []string) {
	unread = slices.Clone(source)
	unmapped = derived
	asWritten := func(name string) string { return name }
	for _, fold := range []func(string) string{asWritten, letters} {
		sources, targets := groups(unread, fold), groups(unmapped, fold)
		var left []string
		for _, name := range unmapped {
			candidates := sources[fold(name)]
			if len(candidates) != 1 || len(targets[fold(name)]) != 1 {
				left = append(left, name)
				continue
			}
			matches = append(matches, match{source: candidates[0], derived: name})
			unread = slices.DeleteFunc(unread, func(other string) bool { return other == candidates[0] })
		}
		unmapped = left
	}
	return matches, unread, unmapped
}

// likelyKey returns the derived field that is named id, or else the first that is named like a key, or "".
func likelyKey(matches []match) string {
	key := ""
	for _, m := range matches {
		if !keyLike().MatchString(m.derived) {
			continue
		}
		if letters(m.derived) == "id" {
			return m.derived
		}
		if key == "" {
			key = m.derived
		}
	}
	return key
}

// groups sorts names by what fold makes of them.
func groups(names []string, fold func(string) string) map[string][]string {
	grouped := map[string][]string{}
	for _, name := range names {
		grouped[fold(name)] = append(grouped[fold(name)], name)
	}
	return grouped
}

// letters returns a name in lower case, with nothing but its letters and digits.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func mapping(source, derived string) string {
	switch source {
	case derived:
		return fmt.Sprintf("{source_path: %s},\n", quotePath(source))
	case "":
		return fmt.Sprintf("{derived_path: %s, formula: \"\"},\n", quotePath(derived))
	default:
		return fmt.Sprintf("{source_path: %s, derived_path: %s},\n", quotePath(source), quotePath(derived))
	}
}

func quote(text string) string     { return literal.String.Quote(text) }
func quotePath(name string) string { return quote(data.FieldPath(name).String()) }

// declaration returns the lines of a contract that say where a side is, and how it was saved.
func (s Side) declaration(role string) string {
	lines := fmt.Sprintf("%s: path: %s\n", role, quote(s.Path))
	for _, setting := range s.Storage.Each() {
		name := setting.Given()[0]
		object, _ := json.Marshal(setting) // texts and numbers always encode, and JSON is CUE
		value := strings.TrimSuffix(strings.TrimPrefix(string(object), `{"`+name+`":`), "}")
		lines += fmt.Sprintf("%s: %s: %s\n", role, name, value)
	}
	return lines
}
