package servertest

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// optionsFor returns the options of a project that has some files, and an address in the variable DB.
func optionsFor(address string, files map[string]string) validator.Options {
	project := fstest.MapFS{}
	for name, content := range files {
		project[name] = &fstest.MapFile{Data: []byte(content)}
	}
	getenv := func(name string) string { return map[string]string{"DB": address}[name] }
	return validator.Options{Files: project, Getenv: getenv}
}

func requestFor(source, derived string, key ...string) reports.Request {
	return reports.Request{Source: []string{source}, Derived: []string{derived}, Key: key}
}

func run(t *testing.T, request reports.Request, options validator.Options) *reports.Report {
	t.Helper()
	report, err := validator.Run(t.Context(), request, options)
	must(t, err)
	return report
}

// An outcome is what a run in the background has returned.
type outcome struct {
	report *reports.Report
	err    error
}

func startRun(ctx context.Context, request reports.Request, options validator.Options) <-chan outcome {
	ended := make(chan outcome, 1)
	go func() {
		report, err := validator.Run(ctx, request, options)
		ended <- outcome{report, err}
	}()
	return ended
}

func textOf(t *testing.T, report *reports.Report) string {
	t.Helper()
	content, err := reports.Encode(report.Revealed())
	must(t, err)
	return string(content)
}

// wantVerdict requires a verdict, and that the report says some things.
func wantVerdict(t *testing.T, report *reports.Report, verdict reports.Verdict, says ...string) {
	t.Helper()
	text := textOf(t, report)
	if report.Verdict != verdict {
		t.Fatalf("the verdict is %s, want %s:\n%s", report.Verdict, verdict, text)
	}
	for _, said := range says {
		if !strings.Contains(text, said) {
			t.Errorf("the report does not say %q:\n%s", said, text)
		}
	}
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
