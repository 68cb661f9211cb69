package projectfile

import (
	"os"
	"path/filepath"
	"testing"
)

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.ToSlash(t.TempDir())
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestShorten(t *testing.T) {
	dir := project(t, map[string]string{"test/a.js": ""})
	finder := New(dir)
	for _, test := range []struct{ text, inMessage, inName string }{
		{dir + "/test/a.js and (file://" + dir + "/test)", "test/a.js and (test)", "test/a.js and (test)"},
		{"GET " + dir + "/users", "GET users", "GET " + dir + "/users"},
		{"src" + dir + "/test", "src" + dir + "/test", "src" + dir + "/test"},
	} {
		if got := finder.Shorten(test.text); got != test.inMessage {
			t.Errorf("got %q, want %q", got, test.inMessage)
		}
		if got := finder.ShortenExisting(test.text); got != test.inName {
			t.Errorf("got %q, want %q", got, test.inName)
		}
	}
}

func TestGoImportPaths(t *testing.T) {
	dir := project(t, map[string]string{
		"go.mod":              "module example.com/shop\n",
		"calc/a.go":           "",
		"tools/lint/go.mod":   "// A comment.\nmodule \"example.com/shop/lint\"\n",
		"tools/lint/b.go":     "",
		"testdata/old/go.mod": "module example.com/shop\n",
	})
	for _, test := range []struct{ folder, name, want string }{
		{"", "example.com/shop/calc/a.go", "calc/a.go"},
		{"", "example.com/shop/lint/b.go", "tools/lint/b.go"},
		{"", "example.com/other/calc/a.go", ""},
		{"/calc", "example.com/shop/calc/a.go", "a.go"},
		{"/tools", "example.com/shop/calc/a.go", ""},
	} {
		if got, _ := New(dir + test.folder).Go(test.name); got != test.want {
			t.Errorf("%s from %q: got %q, want %q", test.name, test.folder, got, test.want)
		}
	}
}
