package source

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/tree"
)

func TestLocations(t *testing.T) {
	for _, c := range []struct {
		location, file, part, name string
		database, documents        bool
	}{
		{"./a#1.csv", "./a#1.csv", "", "a#1.csv", false, false},
		{"c#/notes.md.gz", "c#/notes.md.gz", "", "c#/notes.md.gz", false, true},
		{"./#2/b.XLSX#Q1 #2", "./#2/b.XLSX", "Q1 #2", "#2/b.XLSX#Q1 #2", false, false},
		{"app.db", "app.db", "", "app.db", true, false},
		{"app.sqlite#SELECT 4//2, '../x.md'", "app.sqlite", "SELECT 4//2, '../x.md'", "app.sqlite#SELECT 4//2, '../x.md'", true, false},
		{"pg:DB#a.json", "", "a.json", "pg:DB#a.json", true, false},
		{"pg:postgres://u:secret@h#t", "", "t", "pg:...", true, false},
	} {
		file, part := Split(c.location)
		name, database, documents := Name(
			tree.New(nil, nil),
			c.location,
		), IsDatabase(
			c.location,
		), HoldsDocuments(
			c.location,
			Options{},
		)
		if file != c.file || part != c.part || name != c.name || database != c.database || documents != c.documents {
			t.Errorf("got %q %q %q %t %t, want %+v", file, part, name, database, documents, c)
		}
	}
	if !Known("a.CSV.gz") || Known("a.tar.gz") || Known("a") {
		t.Error("Known must go by the extension before the compression")
	}
}

func TestOpenRefuses(t *testing.T) {
	files := fstest.MapFS{"d/f.csv": {Data: []byte("a\n1")}}
	for _, c := range []struct{ location, format, fault string }{
		{"none.csv", "", "none.csv: the file does not exist"},
		{"d", "", "d: this is a directory"},
		{"../f.db#t", "", "outside the project root"},
		{"d/f.csv", "cvs", `unknown format "cvs"…csv`},
		{"d/f.csv", "sqlite", `unknown format "sqlite"`},
		{"f.db#t", "csv", "cannot be read as csv"},
		{"f.db.gz#t", "", "a compressed database"},
	} {
		_, err := scanAll(t, files, c.location, Options{Format: c.format}, nil)
		wantError(t, err, c.fault)
	}
	_, err := Documents(tree.New(files, nil), tree.Ref{Path: "f.xlsx#Orders"}, Options{})
	wantError(t, err, "f.xlsx#Orders: the format xlsx holds records")
}

func TestScanStopsWhenCancelled(t *testing.T) {
	files := tree.New(fstest.MapFS{"f.csv": {Data: []byte("a\n1")}}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	set, err := Open(ctx, files, tree.Ref{Path: "f.csv"}, Options{})
	must(t, err)
	defer set.Close()
	_, err = set.Scan(ctx, func() Sink { return func(data.Batch) error { cancel(); return nil } })
	if !errors.Is(err, context.Canceled) || len(files.Bindings()) > 0 {
		t.Errorf("error %v, bindings %v", err, files.Bindings())
	}
}
