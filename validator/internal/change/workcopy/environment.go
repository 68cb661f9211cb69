package workcopy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/internal/proc"
)

// repositoryVariables would send git back to the real repository. Git sets some of them for its hooks.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_CONFIG", "GIT_SHALLOW_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_GRAFT_FILE",
}

// keptVariables name folders that hold nothing made from the project's code. CI often puts them inside the
// working tree to cache them, and a command would have to download their content again.
var keptVariables = []string{
	"HOME", "TMPDIR", "GOMODCACHE", "GOROOT", "CARGO_HOME", "RUSTUP_HOME", "GRADLE_USER_HOME", "JAVA_HOME",
}

// An environment is a list of NAME=value.
type environment []string

func (e environment) get(name string) string {
	for _, variable := range slices.Backward(e) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

func (e *environment) set(name, value string) {
	*e = slices.DeleteFunc(*e, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	*e = append(*e, name+"="+value)
}

// environment returns the environment of a command that runs in the folder dir of the copy,
// and may change to some folders from there.
func (t trees) environment(dir string, folders []string) ([]string, error) {
	var env environment
	for _, variable := range proc.Scrub(os.Environ()) {
		name, value, _ := strings.Cut(variable, "=")
		switch {
		case slices.Contains(repositoryVariables, name):
		case slices.Contains(keptVariables, name):
			env = append(env, variable)
		default:
			env = append(env, name+"="+t.redirectValue(value))
		}
	}
	env.set("PWD", dir)
	t.separateCargo(&env, dir)
	err := t.redirectPython(&env, dir, folders)
	return env, err
}

// redirectValue redirects a path, a list of paths, or the paths among options such as `--require /real/setup.js`.
func (t trees) redirectValue(value string) string {
	const separator = string(filepath.Separator)
	items := strings.Split(value, string(filepath.ListSeparator))
	for i, item := range items {
		if filepath.IsAbs(item) && !strings.Contains(item, " "+t.real) {
			if redirected := t.redirect(item); redirected != item {
				items[i] = redirected
			}
			continue
		}
		for _, before := range []string{" ", "=", ",", `"`, "'", "//"} {
			items[i] = strings.ReplaceAll(items[i], before+t.real+separator, before+t.copy+separator)
		}
	}
	return strings.Join(items, string(filepath.ListSeparator))
}

// separateCargo gives the copy a target folder of its own, whatever the user's settings say. In a shared one,
// cargo goes by the times of files, and would run one tree's build for the other.
func (t trees) separateCargo(env *environment, dir string) {
	_, targetInCopy := inside(t.copy, env.get("CARGO_TARGET_DIR"))
	if !targetInCopy {
		workspace := dir
		for folder := dir; len(folder) >= len(t.copy); folder = filepath.Dir(folder) {
			if exists(filepath.Join(folder, "Cargo.lock")) {
				workspace = folder
				break
			}
		}
		env.set("CARGO_TARGET_DIR", filepath.Join(workspace, "target"))
	}
	env.set("CARGO_BUILD_BUILD_DIR", env.get("CARGO_TARGET_DIR"))
}
