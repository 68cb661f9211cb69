package engine

import (
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
)

func TestContractCacheChangesNoReport(t *testing.T) {
	const importing = "import \"example.com/m/shapes\"\nschema: shapes.#Row"
	files := fstest.MapFS{
		"cue.mod/module.cue": {Data: []byte(`module: "example.com/m"`)},
		"shapes/row.cue":     {Data: []byte("package shapes\n#Row: id!: int")},
		"a.cue":              {Data: []byte(importing)},
		"b.cue":              {Data: []byte(importing)},
		"broken.cue":         {Data: []byte("schema: {")},
		"good.json":          {Data: []byte(`{"id": 1}`)},
		"bad.json":           {Data: []byte(`{"id": "1"}`)},
	}
	cache := &contractCache{}
	for _, file := range []string{"good.json", "bad.json"} {
		for _, contract := range []string{"a.cue", "b.cue", "broken.cue", "missing.cue", "builtin:result"} {
			var texts []string
			for _, contracts := range []*contractCache{nil, cache} {
				report, err := Run(t.Context(), reports.Request{Contract: contract, Paths: []string{file}}, Options{
					Files: files,
					cache: contracts,
				})
				if err != nil {
					t.Fatal(err)
				}
				content, err := reports.Encode(report)
				if err != nil {
					t.Fatal(err)
				}
				texts = append(texts, string(content))
			}
			if diff := cmp.Diff(texts[0], texts[1]); diff != "" {
				t.Errorf("%s on %s:\n%s", contract, file, diff)
			}
		}
	}
}
