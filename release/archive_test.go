package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestZipHoldsItsFilesAndNoClock(t *testing.T) {
	archive, err := zipped("folder", []file{{"validator.exe", 0o755, []byte("program")}})
	must(t, err)
	r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	content, err := fs.ReadFile(r, "folder/validator.exe")
	must(t, err)
	if string(content) != "program" || !r.File[0].Modified.Equal(modified) {
		t.Errorf("got %q, modified at %v", content, r.File[0].Modified)
	}
}

func TestLicencesAbove(t *testing.T) {
	root := t.TempDir()
	must(
		t,
		os.CopyFS(root, fstest.MapFS{"a/license.go": {}, "b/NOTICE": {}, "b/c/LICENSE-MIT.txt": {}, "b/d/COPYING": {}}),
	)
	if names, err := licencesAbove(root, "a"); err == nil {
		t.Errorf("a package with no licence has %v", names)
	}
	names, err := licencesAbove(root, "b/c")
	if want := []string{"b/c/LICENSE-MIT.txt", "b/NOTICE"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v, %v; want %v", names, err, want)
	}
}
