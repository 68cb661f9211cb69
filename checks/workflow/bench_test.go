package workflow_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func mustPass(b *testing.B, options validator.Options) {
	b.Helper()
	report, err := validator.Run(b.Context(), reports.Request{}, options)
	if err != nil {
		b.Fatal(err)
	}
	if report.Verdict != reports.Pass {
		b.Fatalf("%s: %+v", report.Verdict, report.Findings[0])
	}
}

// BenchmarkRunWield has 112 plans in 8 epics, 54 of them verified by a commit.
func BenchmarkRunWield(b *testing.B) {
	repo := gittest.New(b)
	before := repo.Commit("start")
	body := strings.Repeat("## Step\n\n- [x] do one part of the work\n", 200)
	for epic := range 8 {
		repo.Write(fmt.Sprintf("docs/plans/e%d.md", epic), "---\nclassification: PROJECT\n---\n")
	}
	for n := range 104 {
		fields := fmt.Sprintf("planId: p%d\nsummary: a plan\naffectedPaths: [a, b, c]\nparentPlan: e%d\n", n, n%8)
		if n >= 8 {
			fields += fmt.Sprintf("dependencies: [p%d]\n", n-8)
		}
		if n < 54 {
			repo.Write("work", fmt.Sprint(n))
			commit := repo.Commit("work")
			fields += fmt.Sprintf("status: verified\nverifiedAt: today\nexecutionMode: worktree\n"+
				"deliveryEvidence: {version: 1, mode: worktree_merge, targetBranch: main, "+
				"executionCommit: %q, targetHeadBeforeMerge: %q}\n", commit, before)
			before = commit
		}
		repo.Write(fmt.Sprintf("docs/plans/e%d/%03d-p%d.md", n%8, n, n), "---\n"+fields+"---\n"+body)
	}
	repo.Commit("publish")
	for b.Loop() {
		mustPass(b, validator.Options{
			Files:   os.DirFS(repo.Dir),
			History: validator.OpenHistory(b.Context(), repo.Dir, ""),
		})
	}
}

func BenchmarkEvents(b *testing.B) {
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			repo := gittest.New(b)
			for n := range count {
				repo.Write(
					fmt.Sprintf(".tick/events/%05d.jsonl", n),
					fmt.Sprintf(`{"ts":"%05d","type":"task.%s","task":"T%d","agent":"a","paths":["src"]}`, n,
						[]string{"claimed", "heartbeat", "done"}[n%3], n/3),
				)
			}
			for b.Loop() {
				mustPass(b, validator.Options{Files: os.DirFS(repo.Dir)})
			}
		})
	}
}

// BenchmarkDetection looks for every workflow in a project that uses none.
func BenchmarkDetection(b *testing.B) {
	files := fstest.MapFS{"docs/plans/roadmap.md": {Data: []byte("# Roadmap\n")}}
	for b.Loop() {
		if plan := validator.NewPlan(reports.Request{}, validator.Options{Files: files}); len(plan.Jobs) > 0 {
			b.Fatal(plan.Jobs[0].Terms().Contract.Path, "was detected")
		}
	}
}
