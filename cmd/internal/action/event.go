package action

import (
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/cmd/internal/action/github"
)

// An event is what started the workflow.
type event struct {
	name string
	// ref and commit are what actions/checkout takes by default.
	ref, commit string
	// isRerun is set when somebody has had the job run again.
	isRerun bool

	PullRequest *github.PullRequest `json:"pull_request"`
	Issue       struct {
		Number      int       `json:"number"`
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	MergeGroup struct {
		Base    string `json:"base_sha"`
		Head    string `json:"head_sha"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`
	Before     string `json:"before"`
	Forced     bool   `json:"forced"`
	Deleted    bool   `json:"deleted"`
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

func readEvent(getenv func(string) string) (event, error) {
	e := event{name: getenv("GITHUB_EVENT_NAME"), ref: getenv("GITHUB_REF"), commit: getenv("GITHUB_SHA")}
	attempt := getenv("GITHUB_RUN_ATTEMPT")
	e.isRerun = attempt != "" && attempt != "1"
	payload, err := os.ReadFile(getenv("GITHUB_EVENT_PATH"))
	if err != nil || json.Unmarshal(payload, &e, jsontext.AllowInvalidUTF8(true)) != nil {
		problem := problemf("the event at GITHUB_EVENT_PATH cannot be read")
		return e, problem.WithHint("outside a workflow, run `validator gate`")
	}
	return e, nil
}

// privileged reports whether a stranger can start the event, and the job still has the repository's secrets.
func (e event) privileged() bool {
	return slices.Contains([]string{"pull_request_target", "issue_comment", "workflow_run"}, e.name)
}

// aboutPullRequest reports whether the work to judge is that of a pull request.
func (e event) aboutPullRequest() bool {
	return strings.HasPrefix(e.name, "pull_request") || e.name == "issue_comment"
}

// onDefaultBranch also holds for a schedule, whose payload may not name that branch.
func (e event) onDefaultBranch() bool {
	return e.name == "schedule" || e.ref == "refs/heads/"+e.Repository.DefaultBranch
}
