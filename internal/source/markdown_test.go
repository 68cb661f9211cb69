package source

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
)

var railyard = Options{Format: "railyard"}

func TestMarkdown(t *testing.T) {
	const noLists = `"items":[],"checkboxes":[]`
	testParse(t, "f.md", Options{}, []parseCase{
		{name: "prose", text: "hello", want: `{"front_matter":{},"sections":{}}`},
		{
			name: "front matter",
			text: "---\non: [1, no]\n---\n# A *b* #\n# C",
			want: `{"front_matter":{"on":[1,"no"]},"title":"A *b*","sections":{}}`,
		},
		{name: "empty front matter", text: "---\n---", want: `{"front_matter":{},"sections":{}}`},
		{name: "levels", text: "## A\na\n### B\nb\n## C\n# T\nz", want: `{"front_matter":{},"title":"T","sections":{` +
			`"A":{"level":2,"text":"a\n### B\nb",` + noLists + `},"B":{"level":3,"text":"b",` + noLists + `},"C":{"level":2,"text":"",` + noLists + `}}}`},
		{
			name: "underlined",
			text: "T\n=\n\n A\n---\na\n\nB\n--",
			want: `{"front_matter":{},"title":"T","sections":{"A":{"level":2,"text":"a",` + noLists + `},"B":{"level":2,"text":"",` + noLists + `}}}`,
		},
		{name: "unclosed", text: "---\na: 1\n", fault: "f.md:1: the front matter opens here and is never closed"},
		{name: "no mapping", text: "---\n- a\n---\n", fault: "f.md:2:1: the front matter is not one mapping"},
		{name: "bad YAML", text: "---\na: 1\ntitle: Fix: retry\n---\n", fault: "f.md:3: invalid YAML"},
		{name: "deep", text: "a\n" + strings.Repeat("> - ", 1<<16), fault: "f.md:2…limit depth"},
	})
}

func TestMarkdownItems(t *testing.T) {
	const page = "---\nid: 1\n---\n## Checks\n- [x] `a`\n  more\n  1. [ ] b\n* [link](x)\n-\n\n```\n## Fenced\n" +
		"- [ ] no\n```\n<!--\n\n## Hidden\n- [ ] no\n-->\n" +
		"## Other\n- o\n## Checks\n### Checks\n> - [X] c\n"
	for name, text := range map[string]string{"LF": page, "CRLF": "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n"), "CR": strings.ReplaceAll(page, "\n", "\r")} {
		t.Run(name, func(t *testing.T) {
			sections := mustParse(t, "f.markdown", text, Options{}).Field("sections")
			if got := strings.Join(sections.Names(), ","); got != "Checks,Other" {
				t.Errorf("sections %s", got)
			}
			checks := sections.Field("Checks")
			wantJSON(t, checks.Field("items").Items(), nil, "\"[x] `a`\\nmore\" "+`"[ ] b" "[link](x)" "" "[X] c"`)
			boxes := checks.Field("checkboxes").Items()
			wantJSON(
				t,
				boxes,
				nil,
				"{\"text\":\"`a`\\nmore\",\"checked\":true} "+`{"text":"b","checked":false} {"text":"c","checked":true}`,
			)
			wantPlace(t, checks, 4, 1)
			wantPlace(t, boxes[1].Field("checked"), 7, 6)
		})
	}
}

func TestRailyardFrontMatter(t *testing.T) {
	testParse(t, "f.md", railyard, []parseCase{
		{
			name: "values are text",
			text: "\ufeff---\r\ntitle: Fix: retry #2\r\n\r\n # note: x\r\na: [1\r\nb: \"'true'\r\nc:\r\n---\r\n",
			want: `{"front_matter":{"title":"Fix: retry #2","a":"[1","b":"true","c":""},"sections":{}}`,
		},
		{name: "empty block", text: "---\n---\n", want: `{"front_matter":{},"sections":{}}`},
		{name: "no block", text: "# T\n", fault: "f.md:1: the front matter does not open"},
		{name: "blank line first", text: "\n---\na: 1\n---\n", fault: "does not open"},
		{name: "space after the fence", text: "--- \na: 1\n---\n", fault: "does not open"},
		{name: "no line break at the end", text: "---\na: 1\n---", fault: "never closed"},
		{name: "repeated", text: "---\na: 1\na: 1\n---\n", fault: `f.md:3:1: the key "a" is repeated`},
		{name: "indented", text: "---\na:\n  b: 1\n---\n", fault: `f.md:3:1: the key "b" is indented`},
		{name: "space before the colon", text: "---\na : 1\n---\n", fault: "f.md:2:1…space before its colon"},
		{name: "no colon", text: "---\na:\n- b\n---\n", fault: "f.md:3:1…no colon"},
		{name: "no key", text: "---\n: b\n---\n", fault: "f.md:2:1…no key"},
	})
	wantPlace(t, mustParse(t, "f.md", "---\n\nkey:  v\n---\n", railyard).Field("front_matter").Field("key"), 3, 7)
}

// FuzzFrontMatter checks that neither grammar panics, and that each Railyard
// value is the one that both a first-wins and a last-wins reader would find.
func FuzzFrontMatter(f *testing.F) {
	f.Add("a: 1\nb: 'x: y'\n---\n# T\n## S\n- [ ] a\n\nU\n-\n>\t- b")
	f.Add("a: &a [1]\n# c\nb: *a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = "---\n" + text
		if documents, err := Parse(
			"f.md",
			[]byte(text),
			Options{},
			nil,
		); err == nil &&
			documents[0].Field("front_matter").Kind() != data.Object {
			t.Fatalf("front matter is no object: %v", documents[0])
		}
		document, err := ParseOne("f.md", []byte(text), railyard, nil)
		if err != nil {
			return
		}
		block, _, _ := strings.Cut(withLF(text), "\n---\n")
		fields, count := document.Field("front_matter"), 0
		for line := range strings.Lines(block) {
			if key, value, found := strings.Cut(strings.TrimSpace(line), ":"); found && !strings.HasPrefix(key, "#") {
				count++
				want := strings.Trim(strings.Trim(strings.TrimSpace(value), `"`), "'")
				got := fields.Field(strings.TrimSpace(key))
				if got.Kind() != data.Text || got.Text() != want || !strings.Contains(block, "\n"+key+":") {
					t.Fatalf("%q is %v, want %q", key, got, want)
				}
			}
		}
		if count != fields.Len() {
			t.Fatalf("%d fields, want %d", fields.Len(), count)
		}
	})
}
