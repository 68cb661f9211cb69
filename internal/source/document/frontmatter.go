package document

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A frontMatter reads the block at the top of a Markdown file, and returns the offset of what follows it.
type frontMatter func(text string, limits data.Limits) (fields data.Value, body int, err error)

func noFields() data.Value { return data.NewObject(nil, nil).At(1, 1) }

// lateFrontMatter matches a block that would be front matter but for the space before it. A thematic break has
// no key on its next line.
var lateFrontMatter = regexp.MustCompile(
	`\A\s+---[ \t]*\n(?:#.*\n)*(?:[\pL\pN_.$-]+|"[^"\n]*"|'[^'\n]*')[ \t]*:(?:[ \t].*)?\n(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\z)`,
)

func errLateFrontMatter() *reports.Problem {
	return reports.Problemf(reports.Position{Line: 1}, "the front matter does not open on the first line").
		WithHint("start the file with a line that is exactly ---, with no blank line before it and no space after it")
}

func yamlFrontMatter(text string, limits data.Limits) (data.Value, int, error) {
	if lateFrontMatter.MatchString(text) {
		return data.Value{}, 0, errLateFrontMatter()
	}
	end := 0
	for line := range strings.Lines(text) {
		mark := strings.TrimRight(line, " \t\n")
		if end == 0 && mark != "---" {
			return noFields(), 0, nil
		}
		if end > 0 && (mark == "---" || mark == "...") {
			fields, err := yamlFields(text[:end], limits)
			return fields, end + len(line), err
		}
		end += len(line)
	}
	return data.Value{}, 0, errUnclosed()
}

func yamlFields(block string, limits data.Limits) (data.Value, error) {
	documents, err := parseYAML(block, limits)
	if err != nil || len(documents) == 0 {
		return noFields(), err
	}
	if last := documents[len(documents)-1]; len(documents) > 1 || last.Kind() != data.Object {
		return data.Value{}, reports.Problemf(
			last.Position(""),
			"the front matter is not one mapping of keys to values",
		).WithHint(
			"write each field as key: value",
		)
	}
	return documents[0].At(1, 1), nil
}

func errUnclosed() error {
	return reports.Problemf(reports.Position{Line: 1}, "the front matter opens here and is never closed").
		WithHint("end it with a line that is exactly ---, followed by a line break")
}

// railyardFrontMatter reads Railyard's line grammar, in which every value is text.
// It refuses a block that Railyard's shape checker and its scripts would read differently.
func railyardFrontMatter(text string, _ data.Limits) (data.Value, int, error) {
	const fence = "---\n"
	if !strings.HasPrefix(strings.TrimSpace(text), "---") {
		return data.Value{}, 0, errLateFrontMatter().
			WithHint(
				"every .md file in inbox/ or epics/ is read as a ticket or an epic: move a README or notes " +
					"elsewhere, or else start the file with a line that is exactly ---",
			)
	} else if !strings.HasPrefix(text, fence) {
		return data.Value{}, 0, errLateFrontMatter()
	}
	end := strings.Index(text, "\n"+fence) + 1
	if end == 0 {
		return data.Value{}, 0, errUnclosed()
	}
	fields, lines, at := &data.Parts{}, map[string]int{}, reports.Position{Line: 1, Column: 1}
	for line := range strings.Lines(text[len(fence):end]) {
		at.Line++
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		key, rest, err := railyardField(line, at)
		if err != nil {
			return data.Value{}, 0, err
		}
		if first, repeated := lines[key]; repeated {
			return data.Value{}, 0, errRepeatedKey(key, at, first)
		}
		value := strings.TrimSpace(rest)
		column := len(key) + len(":") + strings.Index(rest, value) + 1
		lines[key], fields.Names = at.Line, append(fields.Names, key)
		fields.Items = append(
			fields.Items,
			data.NewText(strings.Trim(strings.Trim(value, `"`), "'")).At(at.Line, column),
		)
	}
	return data.Composite(data.Object, fields).At(1, 1), end + len(fence), nil
}

func railyardField(line string, at reports.Position) (key, rest string, err error) {
	key, rest, found := strings.Cut(line, ":")
	switch {
	case !found:
		err = reports.Problemf(
			at,
			"this front matter line has no colon",
		).WithHint(
			"write key: value on one line; Railyard's front matter has no lists or continuation lines",
		)
	case strings.TrimSpace(key) == "":
		err = reports.Problemf(at, "this front matter line has no key before its colon").WithHint("write key: value")
	case key != strings.TrimLeftFunc(key, unicode.IsSpace):
		err = reports.Problemf(
			at,
			"the key %q is indented, so Railyard's scripts do not see it",
			strings.TrimSpace(key),
		).WithHint(
			"start the line with the key; Railyard's front matter has no nesting",
		)
	case key != strings.TrimSpace(key):
		err = reports.Problemf(
			at,
			"the key %q has a space before its colon, so Railyard's scripts do not see it",
			strings.TrimSpace(key),
		).WithHint(
			"remove the space",
		)
	}
	return key, rest, err
}
