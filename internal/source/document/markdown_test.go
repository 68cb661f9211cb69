package document_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

var railyard = source.As("railyard")

func TestMarkdown(t *testing.T) {
	const noLists = `"items":[],"checkboxes":[]`
	sourcetest.RunParse(t, "f.md", source.Options{}, []sourcetest.ParseCase{
		{Name: "prose", Text: "hello", Want: `{"front_matter":{},"sections":{}}`},
		{
			Name: "front matter",
			Text: "---\non: [1, no]\n---\n# A *b* #\n# C",
			Want: `{"front_matter":{"on":[1,"no"]},"title":"A *b*",` +
				`"sections":{"C":{"level":1,"text":"",` + noLists + `}}}`,
		},
		{
			Name: "TOML",
			Text: "\n+++\ndraft = true\n+++\n# T",
			Want: `{"front_matter":{"draft":true},"title":"T","sections":{}}`,
		},
		{Name: "bad TOML", Text: "\n+++\na = 1\nb =\n+++\n", Fault: "f.md:4…invalid TOML"},
		{Name: "unclosed TOML", Text: "+++\na = 1\n---\n", Fault: "never closed…exactly +++"},
		{
			Name: "JSON",
			Text: "{\n\"a\": {\"b\": 1}\n}\n# T",
			Want: `{"front_matter":{"a":{"b":1}},"title":"T","sections":{}}`,
		},
		{Name: "a named language", Text: "---toml\na = 1\n---\n", Want: `{"front_matter":{"a":1},"sections":{}}`},
		{Name: "a program", Text: "---js\n{a: 1}\n---\n", Fault: "f.md:1: front matter after ---js cannot be read"},
		{
			Name: "a box under no heading",
			Text: "# T\n- [ ] a\n## B",
			Want: `{"front_matter":{},"title":"T","sections":{` +
				`"":{"level":1,"text":"- [ ] a","items":["[ ] a"],"checkboxes":[{"text":"a","checked":false}]},` +
				`"B":{"level":2,"text":"",` + noLists + `}}}`,
		},
		{Name: "empty front matter", Text: "---\n---", Want: `{"front_matter":{},"sections":{}}`},
		{
			Name: "levels",
			Text: "## A\na\n### B\nb\n## C\n# T\nz",
			Want: `{"front_matter":{},"title":"T","sections":{"A":{"level":2,"text":"a\n### B\nb",` + noLists +
				`},"B":{"level":3,"text":"b",` + noLists + `},"C":{"level":2,"text":"",` + noLists + `}}}`,
		},
		{
			Name: "underlined",
			Text: "T\n=\n\n A\n---\na\n\nB\n--",
			Want: `{"front_matter":{},"title":"T","sections":{"A":{"level":2,"text":"a",` + noLists +
				`},"B":{"level":2,"text":"",` + noLists + `}}}`,
		},
		{Name: "unclosed", Text: "---\na: 1\n", Fault: "f.md:1: the front matter opens here and is never closed"},
		{Name: "no mapping", Text: "---\n- a\n---\n", Fault: "f.md:2:1: the front matter is not one mapping"},
		{Name: "bad YAML", Text: "---\na: 1\ntitle: Fix: retry\n---\n", Fault: "f.md:3: invalid YAML"},
		{Name: "deep", Text: "a\n" + strings.Repeat("> - ", 1<<16), Fault: "f.md:2…limit depth"},
	})
}

func TestMarkdownItems(t *testing.T) {
	const page = "---\nid: 1\n---\n## Checks\n- [x] `a`\n  more\n  1. [ ] b\n* [link](x)\n-\n\n```\n## Fenced\n" +
		"- [ ] no\n```\n<!--\n\n## Hidden\n- [ ] no\n-->\n" +
		"## Other\n- o\n## Checks\n### Checks\n> - [X] c\n"
	saved := map[string]string{
		"LF":   page,
		"CRLF": "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n"),
		"CR":   strings.ReplaceAll(page, "\n", "\r"),
	}
	for name, text := range saved {
		t.Run(name, func(t *testing.T) {
			sections := sourcetest.MustParse(t, "f.markdown", text, source.Options{}).Field("sections")
			if got := strings.Join(sections.Names(), ","); got != "Checks,Other" {
				t.Errorf("sections %s", got)
			}
			checks := sections.Field("Checks")
			sourcetest.WantJSON(t, checks.Field("items").Items(), nil,
				"\"[x] `a`\\nmore\" "+`"[ ] b" "[link](x)" "" "[X] c"`)
			boxes := checks.Field("checkboxes").Items()
			sourcetest.WantJSON(
				t,
				boxes,
				nil,
				"{\"text\":\"`a`\\nmore\",\"checked\":true} "+
					`{"text":"b","checked":false} {"text":"c","checked":true}`,
			)
			sourcetest.WantPlace(t, checks, 4, 1)
			sourcetest.WantPlace(t, boxes[1].Field("checked"), 7, 6)
		})
	}
}

func TestRailyardFrontMatter(t *testing.T) {
	sourcetest.RunParse(t, "f.md", railyard, []sourcetest.ParseCase{
		{
			Name: "values are text",
			Text: "\ufeff---\r\ntitle: Fix: retry #2\r\n\r\n # note: x\r\na: [1\r\nb: \"'true'\r\nc:\r\n---\r\n",
			Want: `{"front_matter":{"title":"Fix: retry #2","a":"[1","b":"true","c":""},"sections":{}}`,
		},
		{Name: "empty block", Text: "---\n---\n", Want: `{"front_matter":{},"sections":{}}`},
		{Name: "no block", Text: "# T\n", Fault: "f.md:1: the front matter does not open"},
		{Name: "blank line first", Text: "\n---\na: 1\n---\n", Fault: "does not open"},
		{Name: "space after the fence", Text: "--- \na: 1\n---\n", Fault: "does not open"},
		{Name: "no line break at the end", Text: "---\na: 1\n---", Fault: "never closed"},
		{Name: "repeated", Text: "---\na: 1\na: 1\n---\n", Fault: `f.md:3:1: the key "a" is repeated`},
		{Name: "indented", Text: "---\na:\n  b: 1\n---\n", Fault: `f.md:3:1: the key "b" is indented`},
		{Name: "space before the colon", Text: "---\na : 1\n---\n", Fault: "f.md:2:1…space before its colon"},
		{Name: "no colon", Text: "---\na:\n- b\n---\n", Fault: "f.md:3:1…no colon"},
		{Name: "no key", Text: "---\n: b\n---\n", Fault: "f.md:2:1…no key"},
	})
	spaced := sourcetest.MustParse(t, "f.md", "---\n\nkey:  v\n---\n", railyard)
	sourcetest.WantPlace(t, spaced.Field("front_matter").Field("key"), 3, 7)
}

// FuzzFrontMatter checks that neither grammar panics, and that each Railyard
// value is the one that both a first-wins and a last-wins reader would find.
func FuzzFrontMatter(f *testing.F) {
	f.Add("a: 1\nb: 'x: y'\n---\n# T\n## S\n- [ ] a\n\nU\n-\n>\t- b")
	f.Add("a: &a [1]\n# c\nb: *a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = "---\n" + text
		documents, err := source.Parse("f.md", []byte(text), source.Options{}, nil)
		if err == nil && documents[0].Field("front_matter").Kind() != data.Object {
			t.Fatalf("front matter is no object: %v", documents[0])
		}
		document, err := source.ParseOne("f.md", []byte(text), railyard, nil)
		if err != nil {
			return
		}
		block, _, _ := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n---\n")
		fields := document.Field("front_matter")
		count := 0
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

func TestMDXHidesNothingBetweenTags(t *testing.T) {
	const page = "## A\n<Tabs>\n- [ ] a\n\n</Tabs>\n\n<Tab>\n\n        ## B\n\n        - [x] b\n\n" +
		"        ```\n        - [ ] no\n        ```\n\n</Tab>\n"
	sections := sourcetest.MustParse(t, "f.mdx", page, source.Options{}).Field("sections")
	sourcetest.WantJSON(t, sections.Field("A").Field("items").Items(), nil, `"[ ] a"`)
	items := sections.Field("B").Field("items").Items()
	sourcetest.WantJSON(t, items, nil, `"[x] b"`)
	sourcetest.WantPlace(t, items[0], 11, 11)
}
