package git

import "path/filepath"

// A Setting is one line of git's configuration.
type Setting struct{ Key, Value string }

// Trust returns the settings with which git reads the working tree that holds dir, whoever owns it. There are none
// outside the workspace of a GitHub Actions job. In a container job another user owns that workspace, and the
// exception that actions/checkout makes for it ends with its step.
func Trust(dir string, getenv func(name string) string) []Setting {
	workspace := getenv("GITHUB_WORKSPACE")
	if getenv("GITHUB_ACTIONS") != "true" || !filepath.IsAbs(workspace) {
		return nil
	}
	// A folder that cannot be found is not trusted. Whoever opens it reports why.
	workspace, err := filepath.EvalSymlinks(workspace)
	if err != nil {
		return nil
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	top, err := findTop(dir)
	if err != nil || !within(filepath.ToSlash(top), filepath.ToSlash(workspace)) {
		return nil
	}
	return []Setting{{Key: "safe.directory", Value: filepath.ToSlash(top)}}
}
