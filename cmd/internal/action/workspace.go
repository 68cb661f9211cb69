package action

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// A gitSetting is one line of git's configuration.
type gitSetting struct{ key, value string }

// gitVariables returns NAME=value variables that give git settings, after any that the job passes in the same way.
func gitVariables(getenv func(string) string, settings ...gitSetting) []string {
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // unset is none
	var variables []string
	for _, setting := range settings {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting.key))
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting.value))
		count++
	}
	return append(variables, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}

// trustWorkspace lets git read the job's own checkout. In a container job that has another owner, and the
// exception that actions/checkout makes for it ends with its step.
func (s *step) trustWorkspace() error {
	if s.Setenv == nil {
		return nil
	}
	workspace, err := filepath.EvalSymlinks(s.Getenv("GITHUB_WORKSPACE"))
	if err != nil {
		return err
	}
	// The top of the repository is the workspace, the project root, or a folder between them.
	settings := []gitSetting{{"safe.directory", filepath.ToSlash(workspace)}}
	for folder := filepath.FromSlash(s.folder); folder != "."; folder = filepath.Dir(folder) {
		settings = append(settings, gitSetting{"safe.directory", filepath.ToSlash(filepath.Join(workspace, folder))})
	}
	for _, variable := range gitVariables(s.Getenv, settings...) {
		name, value, _ := strings.Cut(variable, "=")
		if err := s.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
