package workflow_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/validator/validator/checks/workflow"
)

func readAll(t *testing.T, patterns ...string) string {
	t.Helper()
	var all strings.Builder
	for _, pattern := range patterns {
		names, err := filepath.Glob("../../" + pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			all.Write(content)
		}
	}
	return all.String()
}

func TestEveryRuleIsDocumentedAndSeenToFail(t *testing.T) {
	docs := readAll(t, "docs/workflows.md")
	scripts := readAll(t, "testdata/workflows/*.txtar")
	rules := readAll(t, "contracts/runworkflow/rules.cue",
		"contracts/runwield/rules.cue", "contracts/xyzforge/rules.cue")
	for _, match := range regexp.MustCompile(`rule_id: +"(\w+)"`).FindAllStringSubmatch(rules, -1) {
		if !strings.Contains(docs, "`"+match[1]+"`") {
			t.Errorf("docs/workflows.md lacks the rule %s", match[1])
		}
		if !regexp.MustCompile(`judge \w+:\S*\b` + match[1] + `\b`).MatchString(scripts) {
			t.Errorf("no script breaks the rule %s", match[1])
		}
	}
	for _, check := range workflow.Checks() {
		if !strings.Contains(docs, "| `"+check.ID+"` |") {
			t.Errorf("docs/workflows.md lacks the check %s", check.ID)
		}
		if !strings.Contains(rules, `"`+check.ID+`"`) {
			t.Errorf("no rule, and so no script, uses the check %s", check.ID)
		}
	}
}

func TestDocsShowTheExample(t *testing.T) {
	if !strings.Contains(readAll(t, "docs/workflows.md"), readAll(t, "examples/own-workflow/contracts/changes.cue")) {
		t.Error("docs/workflows.md does not show examples/own-workflow/contracts/changes.cue as it is")
	}
}
