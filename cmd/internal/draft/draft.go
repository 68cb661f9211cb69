// Package draft writes the first version of a project's files, for a person to finish.
package draft

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

var keyLike = regexp.MustCompile(`(^|[^A-Za-z])(?i:id|key|no|number)$|[a-z](Id|ID|Key)$`)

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
	var mappings, keys []string
	unread, unmapped := slices.Clone(source.Names), slices.Clone(derived.Names)
	for _, fold := range []func(string) string{func(name string) string { return name }, letters} {
		sources, targets := groups(unread, fold), groups(unmapped, fold)
		unmapped = slices.DeleteFunc(unmapped, func(name string) bool {
			from := sources[fold(name)]
			if len(from) != 1 || len(targets[fold(name)]) != 1 {
				return false
			}
			mappings, unread = append(
				mappings,
				mapping(from[0], name),
			), slices.DeleteFunc(unread, func(n string) bool {
				return n == from[0]
			})
			if keyLike.MatchString(name) {
				keys = append(keys, name)
			}
			return true
		})
	}
	var text strings.Builder
	stem, _, _ := strings.Cut(path.Base(derived.Path), ".")
	fmt.Fprintf(
		&text,
		"// Drafted from column names alone. Settle each TODO, and add a transform where values "+
			"change.\ncontract_id: %s\nversion: \"1\"\n\n",
		quote(stem+"-mapping"),
	)
	text.WriteString(source.declaration("source") + derived.declaration("derived") + "\n")
	if len(keys) > 0 {
		key := keys[max(slices.IndexFunc(keys, func(name string) bool { return letters(name) == "id" }), 0)]
		fmt.Fprintf(
			&text,
			"// TODO: check that this derived field identifies a record.\nrecord_key: [%s]\n",
			quotePath(key),
		)
	} else {
		text.WriteString(
			"// TODO: name the derived fields that identify a record, in place of keyless.\n" +
				"// record_key: [\"id\"]\nkeyless: true\n",
		)
	}
	text.WriteString("missing_mapping_policy: \"fail\"\n\nfield_mappings: [\n" + strings.Join(mappings, ""))
	for _, name := range unmapped {
		fmt.Fprintf(
			&text,
			"// TODO: unmapped. Map it, give it a formula, or list it under ignore.\n// %s",
			mapping(suggest.Closest(name, unread), name),
		)
	}
	text.WriteString("]\n")
	if len(unread) > 0 {
		text.WriteString("\ndropped: [\n")
		for _, name := range unread {
			fmt.Fprintf(
				&text,
				"// %s, // TODO: nothing reads this source field. Map it, or drop it on purpose.\n",
				quotePath(name),
			)
		}
		text.WriteString("]\n")
	}
	return format.Source([]byte(text.String()))
}

func groups(names []string, fold func(string) string) map[string][]string {
	grouped := map[string][]string{}
	for _, name := range names {
		grouped[fold(name)] = append(grouped[fold(name)], name)
	}
	return grouped
}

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
