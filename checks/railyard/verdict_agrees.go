package railyard

import (
	"path"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// VerdictAgrees reports a verdict that its findings do not bear out.
var VerdictAgrees = &checks.Check{
	ID:    "verdict_agrees_with_findings",
	Title: "a report's verdict agrees with its findings",
	Doc: "`fail` needs a failed finding of severity `error`, `blocked` a blocked finding and `inconclusive` an " +
		"inconclusive one. `pass` allows none of these and, in a protocol report, needs a validated artifact. " +
		"Each entry of `results` is judged the same way. As in Railyard, the results of a file named " +
		"`report.json` must also not repeat a rule id, and their `human_review_required` needs a finding that is " +
		"no pass, `missing_evidence` or `notes`.",
	Fix: "run the validator again and keep its report as it was written",
	Run: eachDocument(func(p *checks.Pass, report checks.Document) {
		for _, violation := range VerdictFaults(report) {
			p.Fail(violation)
		}
	}),
}

// VerdictFaults returns each way in which the verdicts of a report, of either
// shape, disagree with its findings. It leaves faults of shape to the report's contract.
func VerdictFaults(report checks.Document) []reports.Violation {
	root := report.Value
	var faults []reports.Violation
	if root.Field("findings").Kind() != data.Absent {
		faults = disagreements(report, root)
		if verdictOf(root) == reports.Pass && root.Field("validated_artifacts").Len() == 0 {
			faults = append(faults, verdictFault(report, root, "the verdict is pass, but no artifact was validated"))
		}
	}
	for _, result := range root.Field("results").Items() {
		faults = append(faults, disagreements(report, result)...)
		if path.Base(report.Path) == "report.json" {
			faults = append(faults, exampleFaults(report, result)...)
		}
	}
	return faults
}

func verdictOf(judged data.Value) reports.Verdict {
	return reports.Verdict(judged.Field("overall_verdict").Text())
}

func verdictFault(report checks.Document, judged data.Value, message string) reports.Violation {
	return reports.Violation{
		Position: report.At(judged.Field("overall_verdict")),
		Field:    "overall_verdict",
		Message:  message,
	}
}

// effect returns what a finding alone makes of a run, as Railyard sees it.
func effect(finding data.Value) reports.Verdict {
	read := reports.Finding{
		Severity: reports.Severity(finding.Field("severity").Text()),
		Status:   reports.Status(finding.Field("status").Text()),
	}
	return read.Verdict()
}

// disagreements judges a report, or one of its results.
func disagreements(report checks.Document, judged data.Value) []reports.Violation {
	verdict := verdictOf(judged)
	findings := judged.Field("findings").Items()
	needs := map[reports.Verdict]string{
		reports.Fail:         "the verdict is fail, but no finding of severity error failed",
		reports.Blocked:      "the verdict is blocked, but no finding is",
		reports.Inconclusive: "the verdict is inconclusive, but no finding is",
	}
	message, ok := needs[verdict]
	if ok && !slices.ContainsFunc(findings, func(f data.Value) bool { return effect(f) == verdict }) {
		return []reports.Violation{verdictFault(report, judged, message)}
	}
	var faults []reports.Violation
	for _, finding := range findings {
		if verdict == reports.Pass && effect(finding) != reports.Pass {
			faults = append(faults, reports.Violation{
				Position: report.At(finding),
				Key:      finding.Field("rule_id").Text(),
				Related:  report.At(judged.Field("overall_verdict")),
				Message:  "the verdict is pass, but this finding makes it " + string(effect(finding)),
			})
		}
	}
	return faults
}

// exampleFaults applies what Railyard asks only of the results in a report.json.
func exampleFaults(report checks.Document, result data.Value) []reports.Violation {
	var ids []named
	explained := false
	for _, finding := range result.Field("findings").Items() {
		ids = append(ids, named{finding.Field("rule_id").Text(), report.At(finding.Field("rule_id"))})
		explained = explained || effect(finding) != reports.Pass ||
			reports.Status(finding.Field("status").Text()) == reports.StatusFail
	}
	for _, holder := range []data.Value{result, report.Value} {
		for _, field := range []string{"missing_evidence", "notes"} {
			reason := holder.Field(field)
			explained = explained || reason.Len() > 0 || trimmed(reason) != ""
		}
	}
	faults := repeats(ids)
	if verdictOf(result) == reports.HumanReview && !explained {
		const message = "the verdict is human_review_required, but no finding, missing_evidence or note says why"
		faults = append(faults, verdictFault(report, result, message))
	}
	return faults
}
