package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

// project makes a folder with secret.txt beside it. An entry "name -> target" is a link; a file holds its own name.
func project(t *testing.T, entries ...string) (string, *Dir) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	for _, entry := range append(entries, "../secret.txt") {
		name, target, isLink := strings.Cut(entry, " -> ")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		if isLink {
			must(t, os.Symlink(target, filepath.Join(dir, name)))
		} else {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666))
		}
	}
	root, err := OpenDir(dir)
	must(t, err)
	t.Cleanup(func() { root.Close() })
	return dir, root
}

func TestAFileIsBoundWholeOnlyWhenItIsClosed(t *testing.T) {
	_, root := project(t, "a.txt", "b.txt")
	files := New(root, nil)
	abandoned, err := files.Open(Ref{Path: "b.txt"})
	must(t, err)
	abandoned.Abandon()
	file, err := files.Open(Ref{Path: "./x/../a.txt", Role: reports.RoleSource})
	must(t, err)
	_, err = file.Read(make([]byte, 2))
	must(t, err)
	must(t, file.Close())

	want := []reports.Binding{{Path: "a.txt", Role: reports.RoleSource, SHA256: reports.Digest([]byte("a.txt"))}}
	if diff := cmp.Diff(want, files.Bindings()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestAFileThatChangesIsRefused(t *testing.T) {
	dir, root := project(t, "a.txt")
	name := filepath.Join(dir, "a.txt")
	for _, content := range []string{"a longer text", ""} {
		file, err := New(root, nil).Open(Ref{Path: "a.txt"})
		must(t, err)
		must(t, os.WriteFile(name, []byte(content), 0o666))
		wantError(t, file.Close(), "changed while it was being read")
	}

	files := New(root, nil)
	_, err := files.ReadFile(Ref{Path: "a.txt"})
	must(t, err)
	must(t, os.WriteFile(name, []byte("between two readings"), 0o666))
	_, err = files.ReadFile(Ref{Path: "a.txt"})
	wantError(t, err, "changed while it was being read")
}

func TestOnlyATypedPathLeavesTheRoot(t *testing.T) {
	dir, root := project(t, "a.txt", "out -> ../secret.txt")
	files := New(Unconfined{root}, nil)
	for _, name := range []string{"../secret.txt", "out", filepath.Join(dir, "..", "secret.txt")} {
		_, err := files.ReadFile(Ref{Path: name})
		wantError(t, err, "outside the project root")
		_, err = New(root, nil).ReadFile(Ref{Path: name, Typed: true})
		wantError(t, err, "outside the project root")
		_, err = files.ReadFile(Ref{Path: name, Typed: true})
		must(t, err)
	}
	if name := files.Name(filepath.Join(dir, "a.txt")); name != "a.txt" {
		t.Errorf("a path inside the root is named %s", name)
	}
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	dir, root := project(t, "folder/a.txt", "dangling -> nowhere")
	files := New(root, data.Limits{data.DocumentBytes: 4})
	for name, want := range map[string]string{
		"folder":         "is a directory",
		"folder/a.txt":   "too large",
		"folder/a.txt/b": "does not exist",
		"dangling":       "does not exist",
	} {
		_, err := files.ReadFile(Ref{Path: name})
		wantError(t, err, want)
		if err != nil && strings.Contains(err.Error(), dir) {
			t.Errorf("%v holds an absolute path", err)
		}
	}
	if !files.Has("dangling") || files.Has("absent") {
		t.Error("a link that leads nowhere is there, and an absent file is not")
	}
	if _, err := files.Stat(Ref{Path: "absent"}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestAmongSeesThroughLinks(t *testing.T) {
	_, root := project(t, "a.txt", "b.txt", "alias -> a.txt")
	files := New(root, nil)
	alias := Ref{Path: "alias"}
	if !files.Among(alias, Ref{Path: "b.txt"}, Ref{Path: "a.txt"}) || files.Among(alias, Ref{Path: "b.txt"}) {
		t.Error("the link is among the files that hold its target, and no others")
	}
	if !files.IsLink(alias) || files.IsLink(Ref{Path: "a.txt"}) {
		t.Error("only the link is a link")
	}
}

func TestGlob(t *testing.T) {
	_, root := project(t, "a.csv", ".hidden.csv", "x/b.csv", "x/y/c.json", "x/y/[d].csv", ".git/e.csv",
		"alias -> x", "x/loop -> ..")
	files := New(root, nil)
	for pattern, want := range map[string]string{
		"*.csv":            ".hidden.csv a.csv",
		"**/*.csv":         ".hidden.csv a.csv x/b.csv x/y/[d].csv",
		"**/{a.csv,c.*}":   "a.csv x/y/c.json",
		"**/[ab].csv":      "a.csv x/b.csv",
		"**/y/**":          "x/y/[d].csv x/y/c.json",
		"**/a.csv":         "a.csv",
		"x/y/**":           "x/y/[d].csv x/y/c.json",
		"*/b.csv":          "x/b.csv",
		"alias/y/*.json":   "alias/y/c.json",
		"**/alias/b.csv":   "alias/b.csv",
		"absent/**/*.json": "",
	} {
		names, err := files.Glob(Ref{Path: pattern})
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", pattern, got, err, want)
		}
	}
	_, err := files.Glob(Ref{Path: "[a.csv"})
	wantError(t, err, "not a valid file pattern")
}

func TestGlobRefusesALinkThatLeavesTheRoot(t *testing.T) {
	_, root := project(t, "a.txt", "up -> ..")
	_, err := New(Unconfined{root}, nil).Glob(Ref{Path: "**/*.txt", Typed: true})
	wantError(t, err, "leads outside the project root")
}

// countingFS counts how often each path is opened.
type countingFS struct {
	fs.FS
	opened map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.FS.Open(name)
}

func TestManyPatternsWalkOnce(t *testing.T) {
	counted := countingFS{fstest.MapFS{"x/a.csv": {}, "x/b.csv": {}, ".git/objects/c": {}}, map[string]int{}}
	files := New(counted, nil)
	for _, name := range []string{"a.csv", "b.csv"} {
		found, err := files.Glob(Ref{Path: "**/" + name})
		if len(found) != 1 || err != nil {
			t.Fatalf("got %v, %v", found, err)
		}
	}
	if counted.opened["x"] != 1 || counted.opened[".git"] != 0 {
		t.Errorf("opened %v", counted.opened)
	}
}
