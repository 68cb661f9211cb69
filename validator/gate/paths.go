package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/railyard"
)

const (
	evidenceFolder = "evidence/"
	recordSuffix   = ".validator-record.json"
	reportSuffix   = ".validator-report.json"
)

var railyardDatabase = regexp.MustCompile(`^([^/]+/)?\.workflow/workflow\.db(-wal|-shm|-journal)?$`)

func reportPath(id string) string { return evidenceFolder + id + reportSuffix }

// IsWorkflowFile reports whether a file is about the work and no part of it: a ticket,
// an epic, a result, evidence or Railyard's database. Such files are left out of the diff checks and of the
// tree that a receipt names. Under evidence/, only kinds of file that hold no code count.
func IsWorkflowFile(name string) bool {
	if kind, _ := railyard.Classify(name); kind != railyard.KindNone || railyardDatabase.MatchString(name) {
		return true
	}
	return strings.HasPrefix(name, evidenceFolder) &&
		slices.Contains([]string{".json", ".xml", ".log", ".txt", ".md", ".html", ".png"}, path.Ext(name))
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./][A-Za-z0-9_./:=@-]*$`)

// Quote returns text as one word for a POSIX shell.
func Quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// reviewCommand returns the command with which Railyard records the decision.
func (t *ticket) reviewCommand(script string, decision Decision) string {
	command := script + " --lane " + t.Lane + " mark-review-result --ticket-id " + Quote(
		t.ID,
	) + " --review-result " + string(
		decision,
	)
	if t.reportPath != "" {
		command += " --validator-report-record " + Quote(t.recordPath)
	}
	return command
}

// remake is the command that writes a ticket's evidence.
func remake(id string) string { return "`validator gate --ticket " + Quote(id) + " --run`" }
