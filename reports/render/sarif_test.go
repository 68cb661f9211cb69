package render

import (
	"net/url"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/reports"
)

func sarifRunOf(t *testing.T, report *reports.Report) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(written(t, "sarif", report)), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFMeetsGitHubsTerms(t *testing.T) {
	all := samples()
	all["huge"] = hugeReport()
	all["hostile"] = hostileReports("[a]: %zz {0}\\")[0]
	for name, report := range all {
		run := sarifRunOf(t, report)
		rules := run.Tool.Driver.Rules
		if len(rules) == 0 || len(rules) > 25000 || len(run.Results) > 5000 {
			t.Errorf("%s: %d rules, %d results", name, len(rules), len(run.Results))
		}
		for _, rule := range rules {
			for _, text := range []string{rule.ID, rule.Short.Text, rule.Full.Text, rule.Help.Text} {
				if text == "" || len(text) > 1024 {
					t.Fatalf("%s: %s has a text of %d bytes", name, rule.ID, len(text))
				}
			}
		}
		fingerprints := map[string]bool{"": true}
		for _, result := range run.Results {
			place := result.Locations[0].Physical
			uri, err := url.Parse(place.Artifact.URI)
			region := place.Region
			smallest := min(region.StartLine, region.StartColumn, region.EndLine, region.EndColumn)
			if err != nil || uri.IsAbs() || uri.Path == "" || smallest < 1 {
				t.Fatalf("%s: bad location %+v", name, place)
			}
			if result.Message.Text == "" || rules[result.RuleIndex].ID != result.RuleID ||
				fingerprints[result.Fingerprints.Identity] {
				t.Fatalf("%s: bad result %+v", name, result)
			}
			fingerprints[result.Fingerprints.Identity] = true
		}
	}
}

func TestSARIFPlacesAndMessages(t *testing.T) {
	for _, test := range []struct{ path, uri, text string }{
		{"my data/é#1.csv", "my%20data/%C3%A9%231.csv", `\[a\](1) {{0}}`},
		{"c:d.csv", "c%3Ad.csv", `\[a\](1) {{0}}`},
		{"", "orders.cue", `\[a\](1) {{0}}`},
		{"../a.csv", "orders.cue", `../a.csv: \[a\](1) {{0}}`},
		{"/srv/a.csv", "orders.cue", `/srv/a.csv: \[a\](1) {{0}}`},
	} {
		part := reports.NewPart("c", "1")
		part.Tally.Add(values, reports.OutcomeBlocked, reports.Violation{
			Position: at(test.path, 0),
			Message:  "[a](1) {0}",
		})
		report := assemble(reports.KindContract, nil, part, bind("orders.cue", reports.RoleContract))
		result := sarifRunOf(t, report).Results[0]
		if uri := result.Locations[0].Physical.Artifact.URI; uri != test.uri || result.Message.Text != test.text {
			t.Errorf("%q: %s at %s", test.path, result.Message.Text, uri)
		}
	}
}
