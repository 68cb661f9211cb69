package action

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/git"
)

// gitVariables returns NAME=value variables that give git settings, after any that the job passes in the same way.
func gitVariables(getenv func(string) string, settings ...git.Setting) []string {
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // unset is none
	var variables []string
	for _, setting := range settings {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting.Key))
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting.Value))
		count++
	}
	return append(variables, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}

// trustWorkspace lets the commands of the policy run git in the job's checkout, as the gate itself can.
func (s *step) trustWorkspace() error {
	settings := git.Trust(s.dir, s.Getenv)
	if s.Setenv == nil || len(settings) == 0 {
		return nil
	}
	for _, variable := range gitVariables(s.Getenv, settings...) {
		name, value, _ := strings.Cut(variable, "=")
		if err := s.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
