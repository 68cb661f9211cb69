package render

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/validator/validator/reports"
)

// GitHub shows 5,000 results of a run, takes 1,024 characters of a description
// and refuses a file above 10 MB gzipped. Together these bounds keep under that.
const (
	sarifResults   = 5000
	sarifRules     = 1000
	sarifTextBytes = 1024
	sarifIDBytes   = 255
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Results     []sarifResult     `json:"results"`
	Invocations []sarifInvocation `json:"invocations,omitempty"`
}

// A sarifInvocation carries the report's notes, which are no results.
type sarifInvocation struct {
	Successful bool        `json:"executionSuccessful"`
	Notes      []sarifNote `json:"toolExecutionNotifications"`
}

type sarifNote struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

func sarifInvocations(report *reports.Report) []sarifInvocation {
	shown, _ := first(append(notes(report), tableNotes(report)...), sarifRules)
	if len(shown) == 0 {
		return nil
	}
	invocation := sarifInvocation{Successful: true}
	for _, note := range shown {
		invocation.Notes = append(invocation.Notes, sarifNote{Level: "note", Message: sarifText(note)})
	}
	return []sarifInvocation{invocation}
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID    string       `json:"id"`
	Short sarifMessage `json:"shortDescription"`
	Full  sarifMessage `json:"fullDescription"`
	Help  sarifMessage `json:"help"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string          `json:"ruleId"`
	RuleIndex    int             `json:"ruleIndex"`
	Level        string          `json:"level"`
	Message      sarifMessage    `json:"message"`
	Locations    []sarifLocation `json:"locations"`
	Related      []sarifLocation `json:"relatedLocations,omitempty"`
	Fingerprints struct {
		// The key primaryLocationLineHash is left to upload-sarif, which computes it and warns of any other value.
		Identity string `json:"validatorIdentity/v1"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func renderSARIF(report *reports.Report, options Options) ([]byte, error) {
	var run sarifRun
	driver := sarifDriver{Name: "validator", Version: Plain(report.ValidatorVersion)}
	fallback := sarifFallback(report, options.Folder)
	rules, _ := first(findings(report), sarifRules)
	for i, finding := range rules {
		statement := sarifText(title(finding))
		rule := sarifRule{
			ID:    reports.Clip(Plain(finding.RuleID), sarifIDBytes),
			Short: statement,
			Full:  statement,
			Help:  sarifText(cmp.Or(finding.Fix, title(finding))),
		}
		driver.Rules = append(driver.Rules, rule)
		for _, result := range sarifResultsOf(finding, fallback, options.Folder) {
			result.RuleID = rule.ID
			result.RuleIndex = i
			run.Results = append(run.Results, result)
		}
	}
	run.Tool.Driver = driver
	run.Invocations = sarifInvocations(report)
	run.Results, _ = first(run.Results, sarifResults)
	return reports.Encode(&sarifLog{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func sarifResultsOf(finding reports.Finding, fallback reports.Position, folder string) []sarifResult {
	if clean(finding) {
		return nil
	}
	violations := finding.Violations
	if len(violations) == 0 {
		violations = []reports.Violation{{Message: finding.Message}}
	}
	var results []sarifResult
	seen := map[string]int{}
	for i, v := range violations {
		at := fromTop(folder, v.Position)
		text := v.Detail()
		if !inRepository(at) {
			at = fallback
			text = v.String()
		}
		text = cmp.Or(text, finding.Message, finding.RuleID) + labelled("; hint: ", v.Hint)
		if more := finding.Count - len(violations); more > 0 && i == len(violations)-1 {
			text += " (" + andMore(more) + ")"
		}
		result := sarifResult{
			Level:     sarifLevel(finding),
			Message:   sarifText(text),
			Locations: []sarifLocation{sarifLocationOf(at)},
		}
		if related := fromTop(folder, v.Related); inRepository(related) {
			result.Related = []sarifLocation{sarifLocationOf(related)}
		}
		// The line is left out, so that an alert follows its record when rows move.
		identity := reports.Digest(fmt.Appendf(nil, "%q", []string{finding.RuleID, v.Path, v.Key, v.Field}))
		seen[identity]++
		result.Fingerprints.Identity = fmt.Sprintf("%.16s:%d", identity, seen[identity])
		results = append(results, result)
	}
	return results
}

func sarifLevel(finding reports.Finding) string {
	switch {
	case blocks(finding):
		return "error"
	case finding.Status == reports.StatusFail && finding.Severity == reports.Warn:
		return "warning"
	default:
		return "note"
	}
}

// sarifSyntax disarms the embedded links and the placeholders of a SARIF message.
var sarifSyntax = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) sarifMessage {
	return sarifMessage{reports.Clip(Plain(sarifSyntax.Replace(visible(text))), sarifTextBytes)}
}

// fromTop turns a position in the project, whose root is folder, into one in the repository.
func fromTop(folder string, at reports.Position) reports.Position {
	if at.Path != "" && at.Path != "." && !path.IsAbs(at.Path) {
		at.Path = path.Join(folder, at.Path)
	}
	return at
}

// inRepository reports whether GitHub can place an alert at a position.
func inRepository(at reports.Position) bool {
	return at.Path != "." && fs.ValidPath(at.Path)
}

// sarifFallback is where a violation with no file of its own is shown, since GitHub requires a place.
func sarifFallback(report *reports.Report, folder string) reports.Position {
	for _, binding := range report.Bindings {
		at := fromTop(folder, reports.Position{Path: binding.Path})
		if binding.Role == reports.RoleContract && inRepository(at) {
			return at
		}
	}
	return fromTop(folder, reports.Position{Path: "validator.cue"})
}

func sarifLocationOf(at reports.Position) sarifLocation {
	var location sarifLocation
	// A colon would make the start of a relative path a scheme.
	location.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: at.Path}).EscapedPath(), ":", "%3A")
	line, column := max(at.Line, 1), max(at.Column, 1)
	location.Physical.Region = sarifRegion{StartLine: line, StartColumn: column, EndLine: line, EndColumn: column + 1}
	return location
}
