package workcopy

import (
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/internal/proc"
)

// siteCustomize runs at the start of every Python, and points editable installs at the copy.
//
//go:embed sitecustomize.py
var siteCustomize []byte

// redirectPython has every Python import the copy's code, and write nothing into a virtualenv that the trees share.
func (t trees) redirectPython(env *environment, dir string, folders []string) error {
	folder := filepath.Join(t.temp, "python")
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	files := map[string][]byte{
		"sitecustomize.py": siteCustomize,
		"trees":            []byte(t.real + "\x00" + t.copy),
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o666); err != nil {
			return err
		}
	}
	searched := append([]string{folder}, filepath.SplitList(env.get("PYTHONPATH"))...)
	env.set("PYTHONPATH", strings.Join(searched, string(filepath.ListSeparator)))
	env.set("PYTHONDONTWRITEBYTECODE", "1")
	env.set("UV_NO_SYNC", "1") // else `uv run` would install the copy into the real virtualenv
	if env.get("VIRTUAL_ENV") != "" {
		return nil
	}
	root, _ := inside(t.copy, dir)
	for _, project := range append(slices.Clone(folders), ".") {
		if virtualenv := managedVirtualenv(filepath.Join(t.real, root, project)); virtualenv != "" {
			env.set("VIRTUAL_ENV", virtualenv)
			break
		}
	}
	return nil
}

// managers lists the tools that choose a virtualenv by the project's path. For the copy they would make a new
// and empty one, unless VIRTUAL_ENV names another.
var managers = []struct {
	file  string   // shows that a project uses the tool
	query []string // prints the project's virtualenv
}{
	{"poetry.lock", []string{"poetry", "env", "info", "--path"}},
	{"Pipfile", []string{"pipenv", "--venv"}},
}

// managedVirtualenv returns the virtualenv that one of the managers keeps for a project, or "".
func managedVirtualenv(project string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for _, manager := range managers {
		if !exists(filepath.Join(project, manager.file)) {
			continue
		}
		query := exec.CommandContext(ctx, manager.query[0], manager.query[1:]...)
		query.Dir = project
		query.Env = proc.Scrub(query.Environ())
		query.WaitDelay = time.Second
		out, err := query.Output()
		virtualenv := strings.TrimSpace(string(out))
		if err == nil && filepath.IsAbs(virtualenv) && exists(filepath.Join(virtualenv, "pyvenv.cfg")) {
			return virtualenv
		}
	}
	return ""
}
