package proc

import (
	"regexp"
	"slices"
)

// withheld matches the variables that would let a command act on GitHub or write the step's verdict.
// It ignores case, as Windows does.
var withheld = regexp.MustCompile(`(?i)^(` +
	`(GITHUB|GH)_(ENTERPRISE_)?TOKEN|ACTIONS_[^=]*(TOKEN|URL)[^=]*|` +
	`GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)|(INPUT|VALIDATOR_ACTION)_[^=]*)=`)

// Scrub returns a copy of env, never nil, without GitHub's tokens, the Actions output files and the Action's inputs.
func Scrub(env []string) []string {
	return slices.DeleteFunc(append([]string{}, env...), withheld.MatchString)
}
