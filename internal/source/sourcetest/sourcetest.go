// Package sourcetest helps the tests of every format.
package sourcetest

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A Result is all that reading a data set gave.
type Result struct {
	Records  []data.Value // in file order
	Facts    stream.Facts
	Bindings []reports.Binding
}

// ScanAll reads every record of a data set.
func ScanAll(t testing.TB, files fs.FS, location string, options source.Options, limits data.Limits) (Result, error) {
	t.Helper()
	return ScanIn(t, tree.New(files, limits), location, options)
}

// ScanIn is ScanAll in a tree that may have read other files.
func ScanIn(t testing.TB, opener *tree.Tree, location string, options source.Options) (Result, error) {
	t.Helper()
	set, err := source.Open(t.Context(), opener, tree.Ref{Path: location, Role: reports.RoleSource}, options)
	if err != nil {
		return Result{Bindings: opener.Bindings()}, err
	}
	defer set.Close()
	var got Result
	var mutex sync.Mutex
	got.Facts, err = set.Scan(t.Context(), func() stream.Sink {
		return func(batch data.Batch) error {
			mutex.Lock()
			defer mutex.Unlock()
			records := batch.Records()
			for i := range records {
				got.Records = append(got.Records, records[i].Value().Clone())
			}
			return nil
		}
	})
	slices.SortFunc(got.Records, func(a, b data.Value) int {
		if a.Position("").Line == 0 { // rows of a database
			return strings.Compare(AsJSON(a), AsJSON(b))
		}
		return a.Position("").Compare(b.Position(""))
	})
	got.Bindings = opener.Bindings()
	return got, err
}

// ScanFile reads content as the only file of a project.
func ScanFile(t testing.TB, location, content string, options source.Options, limits data.Limits) (Result, error) {
	t.Helper()
	file := source.ParseLocation(location).File
	return ScanAll(t, fstest.MapFS{file: {Data: []byte(content)}}, location, options, limits)
}

// AsJSON spells values as JSON, parted by spaces.
func AsJSON(values ...data.Value) string {
	spelt := make([]string, len(values))
	for i, value := range values {
		spelt[i] = string(value.AppendJSON(nil))
	}
	return strings.Join(spelt, " ")
}

// WantJSON checks that there is no error, and that the values are want.
func WantJSON(t testing.TB, values []data.Value, err error, want string) {
	t.Helper()
	if got := AsJSON(values...); err != nil || got != want {
		t.Errorf("got %.600s, error %v\nwant %.600s", got, err, want)
	}
}

// WantError checks that the pieces of want, parted by "…", stand in this order in the error and its hint.
func WantError(t testing.TB, err error, want string) {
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

// WantPlace checks where a value stands.
func WantPlace(t testing.TB, value data.Value, line, column int) {
	t.Helper()
	if at := value.Position(""); at.Line != line || at.Column != column {
		t.Errorf("%v is at %d:%d, want %d:%d", value, at.Line, at.Column, line, column)
	}
}

// A ParseCase is a file and either its documents, as JSON, or its error.
type ParseCase struct{ Name, Text, Want, Fault string }

// RunParse parses each case as a file of this name.
func RunParse(t *testing.T, file string, options source.Options, cases []ParseCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			documents, err := source.Parse(file, []byte(c.Text), options, nil)
			if c.Fault != "" {
				WantError(t, err, c.Fault)
			} else {
				WantJSON(t, documents, err, c.Want)
			}
		})
	}
}

// MustParse returns the one document in a file.
func MustParse(t testing.TB, file, text string, options source.Options) data.Value {
	t.Helper()
	document, err := source.ParseOne(file, []byte(text), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// A ScanCase is a file and either its records, as JSON, or its error.
type ScanCase struct {
	Name, Text, Want, Fault string
	Options                 source.Options
	Limits                  data.Limits
}

// RunScan reads each case as a data set at this location.
func RunScan(t *testing.T, location string, cases []ScanCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			got, err := ScanFile(t, location, c.Text, c.Options, c.Limits)
			if c.Fault != "" {
				WantError(t, err, c.Fault)
			} else {
				WantJSON(t, got.Records, err, c.Want)
			}
			if len(got.Bindings) != 1 || got.Bindings[0].SHA256 != reports.Digest([]byte(c.Text)) {
				t.Errorf("bindings %v are not the stored bytes", got.Bindings)
			}
		})
	}
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Column returns one field of each record.
func Column(records []data.Value, name string) (values []data.Value) {
	for _, record := range records {
		values = append(values, record.Field(name))
	}
	return values
}

// WatchTemporaryFiles fails the test if it leaves a temporary file behind.
func WatchTemporaryFiles(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("temporary files %v are left, error %v", left, err)
		}
	})
}

// PastLimit reports whether an error is one that a valid file may get.
func PastLimit(err error) bool { return err != nil && strings.Contains(err.Error(), "limit") }
