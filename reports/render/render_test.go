package render

import (
	"encoding/xml"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// pageAssets would repeat the style sheet, the script and their hashes in every golden page.
var pageAssets = regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|sha256-[^ ]+`)

func TestGolden(t *testing.T) {
	for name, report := range samples() {
		for _, format := range Formats() {
			if (format == "json" || format == "intoto") && name != "review" {
				continue // one pins the stored form; the others only add length
			}
			if name == "tables" && format != "text" && format != "markdown" {
				continue // the page is tested in the browser, and the others show no tables
			}
			t.Run(name+"."+format, func(t *testing.T) {
				got := pageAssets.ReplaceAllString(written(t, format, report), "…")
				path := filepath.Join("testdata", name+"."+format)
				if *update {
					if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(string(want), got); diff != "" {
					t.Errorf("differs from the golden file (-update rewrites it):\n%s", diff)
				}
			})
		}
	}
}

func TestSavedReportRendersTheSame(t *testing.T) {
	for name, report := range samples() {
		saved, err := reports.Decode([]byte(written(t, "json", report)))
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range Formats() {
			if diff := cmp.Diff(written(t, format, report), written(t, format, saved)); diff != "" {
				t.Errorf("%s as %s:\n%s", name, format, diff)
			}
		}
	}
}

func TestUnknownFormat(t *testing.T) {
	err := Write(io.Discard, "yaml", failingMigration(), Options{})
	if err == nil || err.Error() != `unknown format "yaml"` {
		t.Fatalf("got %v", err)
	}
	hint := reports.Violations("", err)[0].Hint
	if hint != "use one of text, json, markdown, sarif, junit, html, intoto" {
		t.Errorf("hint: %s", hint)
	}
}

func TestColorAddsOnlyColor(t *testing.T) {
	var colored strings.Builder
	if err := Write(&colored, "text", failingMigration(), Options{Color: true}); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(colored.String(), "\x1b[1;31mFAIL\x1b[0m") {
		t.Errorf("the verdict is not red: %.30q", colored.String())
	}
	stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored.String(), "")
	if diff := cmp.Diff(written(t, "text", failingMigration()), stripped); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAPassReadsAsGreen(t *testing.T) {
	all := samples()
	all["inconclusive"] = gateReport(reports.OutcomeInconclusive)
	all["edited"] = gateReport(reports.Passed)
	all["edited"].Verdict = "passed"
	for name, report := range all {
		var suites junitSuites
		if err := xml.Unmarshal([]byte(written(t, "junit", report)), &suites); err != nil {
			t.Fatal(err)
		}
		red := 0
		for _, test := range suites.Suite.Cases {
			if test.Failure != nil || test.Error != nil {
				red++
			}
		}
		if red != suites.Failures+suites.Errors {
			t.Errorf("%s: %d red cases, but the totals are %+v", name, red, suites.junitCounts)
		}
		text := written(t, "text", report)
		for what, green := range map[string]bool{
			"junit":       red == 0,
			"sarif":       !strings.Contains(written(t, "sarif", report), `"level": "error"`),
			"headline":    strings.HasPrefix(text, "PASS "),
			"what to fix": !strings.Contains(text, "What to fix:"),
		} {
			if green != (report.Verdict == reports.Pass) {
				t.Errorf("%s: %s is green: %t", name, what, green)
			}
		}
	}
}

// hugeReport has more of everything than any format shows, in text that grows when escaped.
func hugeReport() *reports.Report {
	report := gateReport(reports.Failed)
	long := strings.Repeat("\x00 | ", 300)
	violation := reports.Violation{
		Position: at("a.csv", 1),
		Key:      long,
		Field:    long,
		Expected: long,
		Observed: long,
		Message:  long,
	}
	for i := range 1100 {
		report.Findings = append(report.Findings, reports.Finding{
			RuleID: fmt.Sprint("rule", i), Status: reports.StatusFail, Message: long, Fix: long,
			Count: 5, Violations: []reports.Violation{violation, {}, {}, {}, {}},
		})
		report.Gate.Tickets = append(report.Gate.Tickets, reports.GateTicket{ID: long})
		report.Reconciliations = append(report.Reconciliations, reports.Reconciliation{Ignored: []string{long}})
		report.Bindings = append(report.Bindings, reports.Binding{Path: long})
	}
	report.Notes = new(strings.Repeat(long+"\n", 1000))
	return report
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	summary := written(t, "markdown", hugeReport())
	if len(summary) > 400<<10 {
		t.Errorf("%d bytes", len(summary))
	}
	for _, want := range []string{"Cut short", "### What to fix\n\n- `terms_unchanged`", "\n</details>\n"} {
		if !strings.Contains(summary, want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestContrast(t *testing.T) {
	for _, test := range []struct {
		text, other string
		want        marked
	}{
		{"1299.99", "1299.00", marked{"1299.", "99", ""}},
		{"-42", "42", marked{"", "-", "42"}},
		{"100", "1000", marked{"100", "", ""}},
		{"1000", "100", marked{"100", "0", ""}},
		{"café!", "cafè!", marked{"caf", "é", "!"}},
		{"a\xff", "a\xfe", marked{"a", "\xff", ""}},
		{"", "x", marked{}},
	} {
		if got := contrast(test.text, test.other); got != test.want {
			t.Errorf("contrast(%q, %q) = %q", test.text, test.other, got)
		}
	}
}

func TestRareCausesAreNeverCrowdedOut(t *testing.T) {
	var r reports.Reconciliation
	for count := range 100 {
		r.Causes = append(r.Causes, reports.Cause{Count: count + 1})
	}
	shown, more := causeRows(r, 6)
	var counts []int
	for _, cause := range shown {
		counts = append(counts, cause.Count)
	}
	if diff := cmp.Diff([]int{100, 99, 4, 3, 2, 1}, counts); diff != "" || more != 94 {
		t.Errorf("%d more\n%s", more, diff)
	}
}
