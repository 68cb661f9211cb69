package render

import (
	"encoding/xml"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/validator/validator/reports"
)

// markup is hostile to a page.
const markup = `</title></code></td></script>"'><evil><img src=/evil onerror="document.title='evil'">` +
	`<script>document.title='evil'</script>]]>&lt;`

var hostileTexts = []string{
	"::error::evil",
	" \t::error::evil",
	"\u00a0\u200b::error::evil",
	":",
	"a\n::error::evil",
	"a\r::error::evil",
	"a\r\n  ::error::evil",
	"a\u2028\u0085::error::evil",
	"##[error]evil",
	"###[[evil",
	"##",
	"[error]evil",
	"#\ufe0f#[error]evil",
	"\x1b[2Jevil\x1b]0;evil\a",
	"\u009b2Jevil\x7f\x00",
	"\u202eevil\u2066\u200f",
	"\xff\x9bevil",
	markup,
	"<!-- evil",
	"@evil #1 GH-1 :evil: $evil$",
	"[evil](https://evil.invalid) ![evil](/evil) https://evil.invalid www.evil.invalid a@evil.invalid",
	"**evil** _evil_ ~~evil~~ &evil;",
	"` @evil",
	"`` @evil `",
	"`a`@evil`b`",
	"```\n@evil\n```",
	"a | @evil | b",
	`a\| @evil \\| @evil\`,
	"# evil#",
	"> evil>",
	"1. evil!",
	"12) evil!",
	"- [x] evil!",
	"---",
	"    evil!",
	"[^evil]: evil!",
}

// fill sets every string under value to text, and gives every list, map and pointer something to hold.
func fill(value reflect.Value, text string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(text)
	case reflect.Int:
		value.SetInt(3)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), text)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), text)
	case reflect.Map:
		entry := reflect.New(value.Type().Elem()).Elem()
		fill(entry, text)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(reflect.ValueOf(text), entry)
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if field.Name != "Private" && field.Name != "Also" { // these two hold their own type
				fill(inner, text)
			}
		}
	}
}

// hostileReports hold text in every string field. The later ones reach what only a pass shows.
func hostileReports(text string) []*reports.Report {
	all := []*reports.Report{{}, {}, {}}
	for _, report := range all {
		fill(reflect.ValueOf(report).Elem(), text)
		*report.Notes = strings.ReplaceAll(text, "\n", " ") // there a line break rightly starts another note
	}
	all[0].Findings[0].Violations[0].Expected += "!" + text // so that a part is marked
	all[1].Verdict, all[1].Findings[0].Status = reports.Pass, reports.StatusPass
	all[2].Gate = nil
	all[2].Findings[0].Status = reports.StatusPass
	all[2].Findings[0].Count = 0
	return all
}

var (
	logCommand = regexp.MustCompile(`(?m)^[\s\pZ]*::|##\[`)
	control    = regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x7f-\x{a0}\x{2028}\x{2029}\x{fe0f}\p{Cf}]`)
	// liveOnGitHub is what GitHub turns into a mention, a reference, an emoji or mathematics outside code.
	liveOnGitHub = regexp.MustCompile(`[@#$]|GH-|:evil:`)
)

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range hostileTexts {
		harmless := hostileReports("-")
		for i, report := range hostileReports(text) {
			for _, format := range Formats() {
				out := written(t, format, report)
				found := logCommand.FindString(out) + control.FindString(out)
				if found != "" || !utf8.ValidString(out) {
					t.Errorf("%q in %s: %q is live in a log", text, format, found)
				}
				got := structure(t, format, out)
				want := structure(t, format, written(t, format, harmless[i]))
				if got != want {
					t.Errorf("%q changes the structure of %s:\n%s\nwant\n%s", text, format, got, want)
				}
			}
		}
	}
}

// structure parses output as its readers do, and returns what is left without the text.
func structure(t *testing.T, format, out string) string {
	t.Helper()
	switch format {
	case "text":
		return strings.Repeat("line ", strings.Count(out, "\n"))
	case "json", "sarif", "intoto":
		if !jsontext.Value(out).IsValid() {
			t.Errorf("invalid JSON:\n%s", out)
		}
		return ""
	case "junit":
		if err := xml.Unmarshal([]byte(out), new(junitSuites)); err != nil {
			t.Error(err)
		}
		return strings.Repeat("tag ", strings.Count(out, "<"))
	case "markdown":
		var page strings.Builder
		parser := goldmark.New(
			goldmark.WithExtensions(extension.GFM, extension.Footnote),
			goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()),
		)
		if err := parser.Convert([]byte(out), &page); err != nil {
			t.Fatal(err)
		}
		live := liveOnGitHub.FindString(regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), ""))
		if live != "" {
			t.Errorf("%q is outside code:\n%s", live, out)
		}
		return elements(t, page.String())
	case "html":
		return elements(t, out)
	}
	t.Fatalf("no reader for %s", format)
	return ""
}

// elements lists a page's elements with the names of their attributes, less the code spans.
func elements(t *testing.T, page string) string {
	t.Helper()
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for node := range document.Descendants() {
		if node.Type == html.TextNode || node.Data == "code" {
			continue
		}
		names = append(names, node.Data)
		for _, attribute := range node.Attr {
			names = append(names, "."+attribute.Key)
		}
	}
	return strings.Join(names, " ")
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		`Zoë "日本" a::b C:\x # [1] 🙂`: `Zoë "日本" a::b C:\x # [1] 🙂`,
		"  ::error::x":               `  \::error::x`,
		"a ###[error]":               `a ###\[error]`,
		"a\r\nb\tc":                  `a\r\nb\tc`,
		"\x1b[0m\u009b\xff":          `\x1b[0m\u009b\xff`,
		"a\u202eb\u00a0c\ufe0f":      `a\u202eb\u00a0c\ufe0f`,
	} {
		if got := Plain(text); got != want || Plain(got) != got {
			t.Errorf("Plain(%q) = %s, then %s; want %s", text, got, Plain(got), want)
		}
	}
}
