package document

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A frontMatter reads the block at the top of a Markdown file, and returns the offset of what follows it.
type frontMatter func(text string, limits data.Limits) (fields data.Value, body int, err error)

func noFields() data.Value { return data.NewObject(nil, nil).At(1, 1) }

// lateFrontMatter matches a block that would be front matter but for the space or the comments before it.
// A thematic break has no key on its next line.
var lateFrontMatter = lazyregexp.New(
	`\A(?:\s*` + htmlComment + `)*\s+---[ \t]*\n(?:#.*\n)*` + yamlKeyLine + `(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\z)`,
)

const htmlComment = `<!--(?:[^-]|-[^-])*-->`

const yamlKeyLine = `(?:[\pL\pN_.$-]+|"[^"\n]*"|'[^'\n]*')[ \t]*:(?:[ \t].*)?\n`

func errLateFrontMatter() *reports.Problem {
	return reports.Problemf(reports.Position{Line: 1}, "the front matter does not open on the first line").WithHint(
		"start the file with a line that is exactly ---, with no blank line or comment before it and no space after it")
}

// A fence is a way to mark front matter.
type fence struct {
	closers []string
	parse   stream.Parser
}

// fences holds each way by the line that opens the block. JSON is read as the YAML that it also is.
var fences = map[string]fence{
	"---":     {[]string{"---", "..."}, parseYAML},
	"---yaml": {[]string{"---"}, parseYAML},
	"---json": {[]string{"---"}, parseYAML},
	"---toml": {[]string{"---"}, parseTOML},
	"+++":     {[]string{"+++"}, parseTOML},
	";;;":     {[]string{";;;"}, parseYAML},
}

var (
	// otherLanguage matches the opening of front matter such as ---js.
	otherLanguage = lazyregexp.New(`^---[a-z]+$`)
	// bareJSON matches the start of front matter that is a JSON object with no fence, as Hugo has it.
	bareJSON = lazyregexp.New(`\A\{\s*"[^"\n]*"\s*:`)
)

// usualFrontMatter reads YAML, TOML or JSON.
func usualFrontMatter(text string, limits data.Limits) (data.Value, int, error) {
	if lateFrontMatter().MatchString(text) {
		return data.Value{}, 0, errLateFrontMatter()
	}
	if bareJSON().MatchString(text) {
		return bareJSONFrontMatter(text, limits)
	}
	// Zola and Hugo allow blank lines before +++, which is nothing else in Markdown.
	top := 0
	if rest := strings.TrimLeft(text, " \t\n"); strings.HasPrefix(rest, "+++") {
		top = len(text) - len(rest)
	}
	start := stream.IndexFrom(text, top, '\n')
	opener := strings.TrimRight(text[top:start], " \t")
	marks, isFenced := fences[opener]
	if !isFenced && otherLanguage().MatchString(opener) {
		const message = "front matter after %s cannot be read"
		return data.Value{}, 0, reports.Problemf(reports.Position{Line: 1}, message, opener).
			WithHint("write it as YAML, TOML or JSON")
	}
	if !isFenced {
		return noFields(), 0, nil
	}
	// The block is parsed after as many line ends as come before it, so that its lines keep their numbers.
	before := strings.Repeat("\n", strings.Count(text[:start], "\n"))
	end := start
	for line := range strings.Lines(text[start:]) {
		if slices.Contains(marks.closers, strings.TrimRight(line, " \t\n")) {
			fields, err := fieldsOf(marks.parse(before+text[start:end], limits))
			return fields, end + len(line), err
		}
		end += len(line)
	}
	return data.Value{}, 0, errUnclosed(marks.closers[0])
}

func bareJSONFrontMatter(text string, limits data.Limits) (data.Value, int, error) {
	object, err := jsontext.NewDecoder(strings.NewReader(text)).ReadValue()
	if err != nil {
		return data.Value{}, 0, reports.Problemf(reports.Position{Line: 1},
			"the front matter that opens here is invalid JSON: %s", reports.JSONFault(err)).WithHint("fix the JSON")
	}
	fields, err := fieldsOf(parseYAML(text[:len(object)], limits))
	return fields, len(object), err
}

// fieldsOf takes the fields from what a parser made of a block.
func fieldsOf(documents []data.Value, err error) (data.Value, error) {
	if err != nil || len(documents) == 0 {
		return noFields(), err
	}
	if last := documents[len(documents)-1]; len(documents) > 1 || last.Kind() != data.Object {
		return data.Value{}, reports.Problemf(
			last.Position(""),
			"the front matter is not one mapping of keys to values",
		).
			WithHint("write each field as key: value")
	}
	return documents[0].At(1, 1), nil
}

func errUnclosed(closer string) error {
	return reports.Problemf(reports.Position{Line: 1}, "the front matter opens here and is never closed").
		WithHint("end it with a line that is exactly " + closer + ", followed by a line break")
}

// railyardFrontMatter reads Railyard's line grammar, in which every value is text.
// It refuses a block that Railyard's shape checker and its scripts would read differently.
func railyardFrontMatter(text string, _ data.Limits) (data.Value, int, error) {
	const fenceLine = "---\n"
	if !strings.HasPrefix(strings.TrimSpace(text), "---") {
		return data.Value{}, 0, errLateFrontMatter().
			WithHint(
				"every .md file in inbox/ or epics/ is read as a ticket or an epic: move a README or notes " +
					"elsewhere, or else start the file with a line that is exactly ---",
			)
	} else if !strings.HasPrefix(text, fenceLine) {
		return data.Value{}, 0, errLateFrontMatter()
	}
	end := strings.Index(text, "\n"+fenceLine) + 1
	if end == 0 {
		return data.Value{}, 0, errUnclosed("---")
	}
	fields := &data.Parts{}
	lines := map[string]int{}
	at := reports.Position{Line: 1, Column: 1}
	for line := range strings.Lines(text[len(fenceLine):end]) {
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
		lines[key] = at.Line
		fields.Names = append(fields.Names, key)
		fields.Items = append(
			fields.Items,
			data.NewText(strings.Trim(strings.Trim(value, `"`), "'")).At(at.Line, column),
		)
	}
	return data.Composite(data.Object, fields).At(1, 1), end + len(fenceLine), nil
}

func railyardField(line string, at reports.Position) (key, rest string, err error) {
	key, rest, found := strings.Cut(line, ":")
	switch {
	case !found:
		err = reports.Problemf(at, "this front matter line has no colon").
			WithHint("write key: value on one line; Railyard's front matter has no lists or continuation lines")
	case strings.TrimSpace(key) == "":
		err = reports.Problemf(at, "this front matter line has no key before its colon").WithHint("write key: value")
	case key != strings.TrimLeftFunc(key, unicode.IsSpace):
		const message = "the key %q is indented, so Railyard's scripts do not see it"
		err = reports.Problemf(at, message, strings.TrimSpace(key)).
			WithHint("start the line with the key; Railyard's front matter has no nesting")
	case key != strings.TrimSpace(key):
		const message = "the key %q has a space before its colon, so Railyard's scripts do not see it"
		err = reports.Problemf(at, message, strings.TrimSpace(key)).
			WithHint("remove the space")
	}
	return key, rest, err
}
