package source

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A result is all that reading a data set gave.
type result struct {
	records  []data.Value // in file order
	facts    Facts
	bindings []reports.Binding
}

func scanAll(t testing.TB, files fs.FS, location string, options Options, limits data.Limits) (result, error) {
	t.Helper()
	opener := tree.New(files, limits)
	set, err := Open(t.Context(), opener, tree.Ref{Path: location, Role: reports.RoleSource}, options)
	if err != nil {
		return result{bindings: opener.Bindings()}, err
	}
	defer set.Close()
	var got result
	var mutex sync.Mutex
	got.facts, err = set.Scan(t.Context(), func() Sink {
		return func(batch data.Batch) error {
			mutex.Lock()
			defer mutex.Unlock()
			for i := range batch {
				got.records = append(got.records, batch[i].Value().Clone())
			}
			return nil
		}
	})
	slices.SortFunc(got.records, func(a, b data.Value) int {
		if a.Position("").Line == 0 { // rows of a database
			return strings.Compare(asJSON(a), asJSON(b))
		}
		return a.Position("").Compare(b.Position(""))
	})
	got.bindings = opener.Bindings()
	return got, err
}

// scanFile reads content as the only file of a project.
func scanFile(t testing.TB, location, content string, options Options, limits data.Limits) (result, error) {
	t.Helper()
	file, _ := Split(location)
	return scanAll(t, fstest.MapFS{file: {Data: []byte(content)}}, location, options, limits)
}

// asJSON spells values as JSON, parted by spaces.
func asJSON(values ...data.Value) string {
	spelt := make([]string, len(values))
	for i, value := range values {
		spelt[i] = string(value.AppendJSON(nil))
	}
	return strings.Join(spelt, " ")
}

func wantJSON(t testing.TB, values []data.Value, err error, want string) {
	t.Helper()
	if got := asJSON(values...); err != nil || got != want {
		t.Errorf("got %.600s, error %v\nwant %.600s", got, err, want)
	}
}

// wantError checks that the pieces of want, parted by "…", stand in this order in the error and its hint.
func wantError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want %q", want)
		return
	}
	got := err.Error() + "\nhint: " + reports.Violations("", err)[0].Hint
	rest := got
	for piece := range strings.SplitSeq(want, "…") {
		var found bool
		_, rest, found = strings.Cut(rest, piece)
		if !found {
			t.Errorf("got error %q\nwant %q", got, want)
			return
		}
	}
}

func wantPlace(t testing.TB, value data.Value, line, column int) {
	t.Helper()
	if at := value.Position(""); at.Line != line || at.Column != column {
		t.Errorf("%v is at %d:%d, want %d:%d", value, at.Line, at.Column, line, column)
	}
}

// A parseCase is a file and either its documents, as JSON, or its error.
type parseCase struct{ name, text, want, fault string }

func testParse(t *testing.T, file string, options Options, cases []parseCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			documents, err := Parse(file, []byte(c.text), options, nil)
			if c.fault != "" {
				wantError(t, err, c.fault)
			} else {
				wantJSON(t, documents, err, c.want)
			}
		})
	}
}

func mustParse(t testing.TB, file, text string, options Options) data.Value {
	t.Helper()
	document, err := ParseOne(file, []byte(text), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// A scanCase is a file and either its records, as JSON, or its error.
type scanCase struct {
	name, text, want, fault string
	options                 Options
	limits                  data.Limits
}

func testScan(t *testing.T, location string, cases []scanCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got, err := scanFile(t, location, c.text, c.options, c.limits)
			if c.fault != "" {
				wantError(t, err, c.fault)
			} else {
				wantJSON(t, got.records, err, c.want)
			}
			if len(got.bindings) != 1 || got.bindings[0].SHA256 != reports.Digest([]byte(c.text)) {
				t.Errorf("bindings %v are not the stored bytes", got.bindings)
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// column returns one field of each record.
func column(records []data.Value, name string) (values []data.Value) {
	for _, record := range records {
		values = append(values, record.Field(name))
	}
	return values
}

// watchTemporaryFiles fails the test if it leaves a temporary file behind.
func watchTemporaryFiles(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("temporary files %v are left, error %v", left, err)
		}
	})
}
