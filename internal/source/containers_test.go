package source_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// The file is replaced after its first table has been opened. The second table must come from the same copy,
// and the report must name the bytes of that copy, though the first table was never read to its end.
func TestTablesOfOneFileShareItsCopy(t *testing.T) {
	book := bookOf(t, "one", "two")
	for _, c := range []struct{ file, content, prefix string }{
		{"f.xlsx", book, ""},
		{"f.zip", zipOf(t, "one.csv", "sheet\none\n", "two.csv", "sheet\ntwo\n"), ""},
		{"f.zip", zipOf(t, "book.xlsx", book, "other.xlsx", bookOf(t, "three")), "book.xlsx#"},
	} {
		t.Run(c.file+c.prefix, func(t *testing.T) {
			sourcetest.WatchTemporaryFiles(t)
			project := filesOf(c.file, c.content)
			files := tree.New(project, nil)
			options := source.Options{Cache: &source.Cache{}}
			defer options.Cache.Close()
			location := c.file + "#" + c.prefix

			first := tree.Ref{Path: location + "one", Role: reports.RoleSource}
			set, err := source.Open(t.Context(), files, first, options)
			sourcetest.Must(t, err)
			set.Close()
			project[c.file].Data = []byte("something else")

			got, err := sourcetest.ScanIn(t, files, location+"two", options)
			sourcetest.WantJSON(t, got.Records, err, `{"sheet":"two"}`)
			want := fmt.Sprintf("%x", sha256.Sum256([]byte(c.content)))
			if len(got.Bindings) != 1 || got.Bindings[0].SHA256 != want {
				t.Errorf("the bindings are %v, want one of %s", got.Bindings, want)
			}
		})
	}
}

func TestWorkbooksOfOneArchiveAreKeptApart(t *testing.T) {
	files := tree.New(filesOf("f.zip", zipOf(t, "a.xlsx", bookOf(t, "one"), "b.xlsx", bookOf(t, "two"))), nil)
	options := source.Options{Cache: &source.Cache{}}
	defer options.Cache.Close()
	got, err := sourcetest.ScanIn(t, files, "f.zip#a.xlsx#one", options)
	sourcetest.WantJSON(t, got.Records, err, `{"sheet":"one"}`)
	got, err = sourcetest.ScanIn(t, files, "f.zip#b.xlsx#two", options)
	sourcetest.WantJSON(t, got.Records, err, `{"sheet":"two"}`)
}
