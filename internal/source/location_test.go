package source_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

func TestLocations(t *testing.T) {
	for _, c := range []struct {
		text string
		want source.Location
		name string // as reports spell it, where that is not text
	}{
		{"./a#1.csv", source.Location{File: "./a#1.csv"}, "a#1.csv"},
		{"c#/notes.md.gz", source.Location{File: "c#/notes.md.gz"}, ""},
		{"./#2/b.XLSX#Q1 #2", source.Location{File: "./#2/b.XLSX", Part: "Q1 #2"}, "#2/b.XLSX#Q1 #2"},
		{"app.db", source.Location{File: "app.db"}, ""},
		{"app.sqlite#SELECT 4//2, '../x.md'", source.Location{File: "app.sqlite", Part: "SELECT 4//2, '../x.md'"}, ""},
		{"pg:DB", source.Location{Scheme: "pg", Variable: "DB"}, ""},
		{"pg:DB#a.json", source.Location{Scheme: "pg", Variable: "DB", Part: "a.json"}, ""},
		{"csv:./export.dat", source.Location{Format: "csv", File: "./export.dat"}, "csv:export.dat"},
		{"csv:a.db#1", source.Location{Format: "csv", File: "a.db#1"}, ""},
		{"xlsx:book#Orders", source.Location{Format: "xlsx", File: "book", Part: "Orders"}, ""},
		{"csv:-", source.Location{Format: "csv", File: "-"}, ""},
		{"backup10:30.csv", source.Location{File: "backup10:30.csv"}, ""},
		{"C:/users/a@b/f.csv", source.Location{File: "C:/users/a@b/f.csv"}, ""},
	} {
		if got := source.ParseLocation(c.text); got != c.want {
			t.Errorf("%s is %#v, want %#v", c.text, got, c.want)
		}
		if got := source.Name(tree.New(nil, nil), c.text); got != cmp.Or(c.name, c.text) {
			t.Errorf("%s is spelt %s", c.text, got)
		}
	}
	known := map[string]bool{"a.CSV.gz": true, "a.db": true, "csv:a": true, "a.tar.gz": false, "a": false}
	for text, want := range known {
		if source.ParseLocation(text).IsKnown() != want {
			t.Errorf("%s is known: %t", text, !want)
		}
	}
}

func TestAnAddressIsRefusedAndNeverSpelt(t *testing.T) {
	for _, text := range []string{
		"pg:postgres://u:secret@h#t",
		"postgres://u:secret@h/db",
		"POSTGRESQL://u:secret@h/db.csv",
		"postgresql+psycopg2://u:secret@h/db",
		"postgres:/u:secret@h/db",
		"jdbc:postgresql://h/db?password=secret",
		"pg:host=h password=secret#t",
		"host=h password=secret",
		"Server=h;Uid=u;Pwd=secret",
		"u:secret@tcp(h:3306)/db",
		"user:secret@h/app.db#t",
		"https://h/f.csv?token=secret",
		"csv:https://u:secret@h/f",
		"pg:DB#postgres://u:secret@h",
	} {
		name := source.Name(tree.New(nil, nil), text)
		_, err := sourcetest.ScanAll(t, fstest.MapFS{}, text, source.Options{}, nil)
		_, again := sourcetest.ScanAll(t, fstest.MapFS{}, name, source.Options{}, nil)
		if err == nil || again == nil || err.Error() != again.Error() {
			t.Errorf("%s gives %v, and its name %s gives %v", text, err, name, again)
		} else if shown := fmt.Sprint(name, reports.Violations("", err)); strings.Contains(shown, "secret") {
			t.Errorf("%s is shown as %s", text, shown)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	files := filesOf("d/f.csv", "a\n1", "g.csv", "a\n1", "csv:g.csv", "bad")
	for _, c := range []struct{ location, format, fault string }{
		{"csv:g.csv", "", "the name of a file, and also a location"},
		{"none.csv", "", "none.csv: the file does not exist"},
		{"d", "csv", "d: this is a directory"},
		{"f.dat", "", "the extension .dat names no format…json:f.dat"},
		{"f", "", "has no extension"},
		{"oracle:DB#t", "", `unknown scheme "oracle"…pg`},
		{"s3://bucket/f.csv", "", `s3:...: unknown scheme "s3"`},
		{"json:d/f.csv", "csv", "the location says json"},
		{"../f.db#t", "", "outside the project root"},
		{"d/f.csv", "cvs", `unknown format "cvs"…csv`},
		{"d/f.csv", "sqlite", `unknown format "sqlite"`},
		{"f.db#t", "csv", "cannot be read as csv"},
		{"f.db.gz#t", "", "a compressed database"},
	} {
		_, err := sourcetest.ScanAll(t, files, c.location, source.As(c.format), nil)
		sourcetest.WantError(t, err, c.fault)
	}
	_, err := source.Documents(tree.New(files, nil), tree.Ref{Path: "f.xlsx#Orders"}, source.Options{})
	sourcetest.WantError(t, err, "f.xlsx#Orders: the format xlsx holds records")
}

func TestScanStopsWhenCancelled(t *testing.T) {
	files := tree.New(fstest.MapFS{"f.csv": {Data: []byte("a\n1")}}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	set, err := source.Open(ctx, files, tree.Ref{Path: "f.csv"}, source.Options{})
	sourcetest.Must(t, err)
	defer set.Close()
	_, err = set.Scan(ctx, func() stream.Sink {
		return func(data.Batch) error {
			cancel()
			return nil
		}
	})
	if !errors.Is(err, context.Canceled) || len(files.Bindings()) > 0 {
		t.Errorf("error %v, bindings %v", err, files.Bindings())
	}
}
