package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/reports"
)

// An expectation tests one thing about a report.
type expectation func(*reports.Report) error

// judge returns a command of the validator that must end in a verdict and meet the expectations.
func (b *bench) judge(dir string, args []string, verdict reports.Verdict, expectations ...expectation) command {
	path := filepath.Join(b.scratch, "report.json")
	return command{
		dir:  dir,
		argv: slices.Concat([]string{b.validator}, args, []string{"--output", path}),
		check: func(a answer) error {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			var report reports.Report
			// The next run must write a report of its own.
			if err := errors.Join(os.Remove(path), json.Unmarshal(text, &report)); err != nil {
				return err
			}
			problems := []error{
				same("verdict", report.Verdict, verdict),
				same("exit code", a.exitCode, verdict.ExitCode()),
			}
			for _, expect := range expectations {
				problems = append(problems, expect(&report))
			}
			return errors.Join(problems...)
		},
	}
}

// alone returns a trial with no peers.
func alone(c command, input size) trial {
	return trial{tools: []tool{{name: "validator", timed: c}}, size: input}
}

func same[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s: got %+v, want %+v", what, got, want)
	}
	return nil
}

func counts(want reports.Counts) expectation {
	return func(r *reports.Report) error {
		if r.Counts == nil {
			return errors.New("the report has no counts")
		}
		return same("counts", *r.Counts, want)
	}
}

// violations expects a rule to have been applied, and broken so many times.
func violations(rule string, want int) expectation {
	return func(r *reports.Report) error {
		at := slices.IndexFunc(r.Findings, func(f reports.Finding) bool { return f.RuleID == rule })
		if at < 0 {
			return fmt.Errorf("the report has no finding of %s", rule)
		}
		return same("violations of "+rule, r.Findings[at].Count, want)
	}
}

func recordsRead(file string, want int) expectation {
	return func(r *reports.Report) error {
		if r.ArtifactSummary[file].Records == nil {
			return fmt.Errorf("the report counts no records of %s", file)
		}
		return same("records", *r.ArtifactSummary[file].Records, want)
	}
}

// failedFiles expects that these files fail, and no others.
func failedFiles(want []string) expectation {
	return func(r *reports.Report) error {
		var got []string
		for _, result := range r.Results {
			if result.Verdict != reports.Pass {
				got = append(got, result.ArtifactPath)
			}
		}
		return same("failed files", asSet(got), asSet(want))
	}
}

func asSet(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), " ")
}

// says tests a peer's exit code, and that its output holds a text.
func says(exitCode int, format string, args ...any) func(answer) error {
	return func(a answer) error {
		text := fmt.Sprintf(format, args...)
		if !regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(text)).MatchString(a.output) {
			return fmt.Errorf("the output lacks %q", text)
		}
		return same("exit code", a.exitCode, exitCode)
	}
}

// lists tests a peer's exit code, and that the first group of a pattern matches these names and no others.
func lists(exitCode int, pattern string, want []string) func(answer) error {
	return func(a answer) error {
		var got []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(filepath.ToSlash(a.output), -1) {
			got = append(got, match[1])
		}
		return errors.Join(same("exit code", a.exitCode, exitCode), same("failed files", asSet(got), asSet(want)))
	}
}
