package validator_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/validator"
)

// The canary is in every value of the redacted field, and in nothing else. Its letters are in no digest.
const canary = "zqzq"

const redactingContract = `record_key: ["id"]
field_mappings: [{source_path: "id"}, {source_path: "note"}, {source_path: "secret", redact: true}]
schema: close({id!: int, note!: string, secret!: =~"^[a-z0-9]+$"})`

var filesWithACanary = map[string]string{
	"csv":   "id,note,secret\n1,a,zqzq1\n2,b,\"zqzq2\"\n",
	"tsv":   "secret\tid\tnote\nzqzq1\t1\ta\nzqzq2\t2\tb\n",
	"jsonl": `{"id":1,"note":"a","secret":"zqzq1"}` + "\n" + `{"secret":"zqzq2","id":2,"note":"b"}` + "\n",
	"json":  `{"records":[{"id":1,"note":"a","secret":"zqzq1"},{"secret":"zqzq2","id":2,"note":"b"}]}`,
	"yaml":  "- id: 1\n  note: a\n  secret: zqzq1\n- {secret: zqzq2, id: 2, note: b}\n",
	"toml":  "[[records]]\nid = 1\nnote = 'a'\nsecret = \"zqzq1\"\n[[records]]\nsecret = 'zqzq2'\nid = 2\nnote = 'b'\n",
}

// breakages returns a file broken in many ways that leave the canary in its field, or in no field.
func breakages(text string) []string {
	var broken []string
	for at := range len(text) {
		broken = append(broken, text[:at], text[at:])
		if text[at] != ',' && text[at] != '\t' { // joining two cells makes the canary part of another field's value
			broken = append(broken, text[:at]+text[at+1:])
		}
	}
	for at := range len(text) {
		if !strings.HasPrefix(text[at:], canary) {
			continue
		}
		end := at + len(canary) + 1
		for _, stray := range []string{`"`, "'", `\`, "*", "&", "!", "!!", "[", "{", ":", ": ", "=", "%", "\xff", "\n"} {
			broken = append(broken, text[:at]+stray+text[at:], text[:end]+stray+text[end:])
		}
		value := text[at:end]
		// The value stands where a name should, once and twice.
		broken = append(broken,
			strings.Replace(text, "secret", value, 1),
			strings.ReplaceAll(text, "secret", value),
			strings.NewReplacer("secret", value, "note", value).Replace(text),
		)
	}
	return broken
}

func TestARedactedValueIsNeverShown(t *testing.T) {
	for extension, text := range filesWithACanary {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			files := fstest.MapFS{
				"c.cue":     {Data: []byte(redactingContract)},
				"clean.csv": {Data: []byte(filesWithACanary["csv"])},
			}
			random := rand.New(rand.NewPCG(1, 2))
			name := "f." + extension
			judge := func(content string, nameIsSource bool) (reports.Verdict, string) {
				files[name] = &fstest.MapFile{Data: []byte(content)}
				request := reports.Request{Contract: "c.cue", Source: []string{"clean.csv"}, Derived: []string{name}}
				if nameIsSource {
					request.Source, request.Derived = request.Derived, request.Source
				}
				report, err := validator.Run(t.Context(), request, validator.Options{Files: files})
				if err != nil {
					t.Fatal(err)
				}
				var shown strings.Builder // every other format is made from this one
				if err := render.Write(&shown, "json", report, render.Options{}); err != nil {
					t.Fatal(err)
				}
				return report.Verdict, shown.String()
			}
			if verdict, shown := judge(text, false); verdict != reports.Pass {
				t.Fatalf("the whole file gives %s", shown)
			}
			for _, content := range breakages(text) {
				_, shown := judge(content, random.IntN(3) == 0)
				for line := range strings.Lines(shown) {
					if strings.Contains(strings.ToLower(line), canary[1:]) {
						t.Errorf("%q shows %s", content, strings.TrimSpace(line))
						break
					}
				}
			}
		})
	}
}
