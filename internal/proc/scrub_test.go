package proc

import (
	"slices"
	"strings"
	"testing"
)

func TestScrub(t *testing.T) {
	kept := []string{
		"PATH=/bin",
		"GITHUB_SHA=1",
		"GITHUB_EVENT_PATH=e",
		"ACTIONS_STEP_DEBUG=URL=1",
		"INPUTRC=i",
		"A=GH_TOKEN=1",
	}
	env := slices.Clone(kept)
	for name := range strings.FieldsSeq(`GITHUB_TOKEN gh_token GH_ENTERPRISE_TOKEN ACTIONS_RUNTIME_TOKEN
		ACTIONS_ID_TOKEN_REQUEST_URL ACTIONS_RESULTS_URL GITHUB_OUTPUT GITHUB_ENV GITHUB_PATH GITHUB_STATE
		GITHUB_STEP_SUMMARY INPUT_WORKING-DIRECTORY VALIDATOR_ACTION_TOKEN`) {
		env = slices.Insert(env, 1, name+"=x")
	}
	before := slices.Clone(env)
	if got := Scrub(env); !slices.Equal(got, kept) || !slices.Equal(env, before) {
		t.Errorf("got %q from %q", got, env)
	}
	if Scrub(nil) == nil {
		t.Error("a nil environment would be inherited")
	}
}
