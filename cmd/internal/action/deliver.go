package action

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
)

// These lie under evidence/, so that they are no part of the change once the artifact is unpacked onto the project.
const (
	reportFile    = "evidence/validator-action.json"
	statementFile = "evidence/validator-action.intoto.json"
)

// makeArtifact makes a folder outside the work tree. Its name is the artifact's, which no other in the run may share.
func (s *step) makeArtifact() error {
	temporary := s.Getenv("RUNNER_TEMP")
	if temporary == "" {
		return problemf("RUNNER_TEMP is not set").WithHint("outside a workflow, run `validator gate`")
	}
	s.artifact = filepath.Join(temporary, "validator-"+s.Getenv("GITHUB_JOB")+"-"+strings.ToLower(rand.Text()[:10]))
	return os.Mkdir(s.artifact, 0o777)
}

func (s *step) keep(name string, content []byte) error {
	return atomicfile.Write(s.artifact, name, content)
}

func (s *step) kept(name string) string { return filepath.Join(s.artifact, filepath.FromSlash(name)) }

// deliver stores the report and sets the outputs before it prints anything.
func (s *step) deliver(ctx context.Context, report *reports.Report) error {
	content, err := reports.Encode(report)
	if err == nil {
		err = s.keep(reportFile, content)
	}
	if err != nil {
		return err
	}
	var statement bytes.Buffer
	if err := render.Write(&statement, "intoto", report, render.Options{}); err != nil {
		return err
	}
	if err := s.keep(statementFile, statement.Bytes()); err != nil {
		return err
	}
	records, err := s.keepRecords(report)
	if err != nil {
		return err
	}
	outputs := []struct{ name, value string }{
		{"verdict", string(report.Verdict)},
		{"report-path", s.kept(reportFile)},
		{"report-sha256", reports.Digest(content)},
		{"statement-path", s.kept(statementFile)},
		{"record-path", strings.Join(records, "\n")},
		// The rest are for the step of action.yml that uploads.
		{"upload", strconv.FormatBool(s.upload)},
		{"artifact-name", filepath.Base(s.artifact)},
		{"artifact-path", s.artifact},
	}
	for _, output := range outputs {
		if err := s.runner.SetOutput(output.name, output.value); err != nil {
			return err
		}
	}
	err = errors.Join(s.summarize(report, content, len(records) > 0),
		render.Write(s.Log, "text", report, render.Options{}))
	for _, annotation := range annotations(report, s.placer(ctx)) {
		err = errors.Join(err, s.runner.Annotate(annotation))
	}
	return err
}

// keepRecords adds the evidence that the gate read to what it wrote, and returns where the records are.
func (s *step) keepRecords(report *reports.Report) (records []string, err error) {
	if report.Gate == nil {
		return nil, nil
	}
	root, err := tree.OpenDir(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, ticket := range report.Gate.Tickets {
		if ticket.Record == "" {
			continue
		}
		for _, name := range []string{ticket.Record, ticket.Report} {
			if _, err := os.Stat(s.kept(name)); !errors.Is(err, fs.ErrNotExist) {
				continue
			}
			content, err := tree.New(root, nil).ReadFile(tree.Ref{Path: name})
			if err != nil {
				continue // a command has removed it, or only the base has it
			}
			if err := s.keep(name, content); err != nil {
				return nil, err
			}
		}
		if _, err := os.Stat(s.kept(ticket.Record)); err == nil {
			records = append(records, s.kept(ticket.Record))
		}
	}
	return records, nil
}

func (s *step) summarize(report *reports.Report, content []byte, hasRecords bool) error {
	var summary strings.Builder
	if err := render.Write(&summary, "markdown", report, render.Options{}); err != nil {
		return err
	}
	summary.WriteString(s.whatToPress(report))
	fmt.Fprintf(&summary, "\nSHA-256 of the report: `%s`\n", reports.Digest(content))
	if s.upload {
		fmt.Fprintf(&summary, "\nThe artifact `%s` holds it as `%s`.\n", filepath.Base(s.artifact), reportFile)
	}
	if s.upload && s.run && hasRecords && report.Verdict == reports.Pass {
		summary.WriteString(
			"A ticket stays open until its record is committed: unpack the artifact onto the project to add it.\n",
		)
	}
	if s.check == nil && s.event.privileged() {
		fmt.Fprintf(&summary, "\nUnder `%s` no command is run and no database is reached.\n", s.event.name)
	}
	if s.advisory && report.Verdict != reports.Pass {
		summary.WriteString("\nThis step is advisory, so its verdict does not fail the job.\n")
	}
	return s.runner.AddSummary(summary.String())
}

// whatToPress says how a check turns green after an approval, where the workflow cannot see to that itself.
func (s *step) whatToPress(report *reports.Report) string {
	wasApproved := report.Gate != nil && report.Gate.ApprovedBy != ""
	switch {
	case report.Gate == nil || !s.event.aboutPullRequest():
		return ""
	case report.Verdict == reports.HumanReview:
		return "\nAn approver settles this under **Files changed**, with **Submit review** and **Approve**. If this " +
			"check is still red a few minutes later, press **Re-run jobs** at the top of this page.\n"
	case wasApproved && s.event.name != "pull_request":
		return "\nIf the pull request still shows an earlier run of this check as failed, open that run and press " +
			"**Re-run jobs**.\n"
	default:
		return ""
	}
}

// placer returns a function that gives the path from the top of the repository of a project's file, or "" for
// what is no file.
func (s *step) placer(ctx context.Context) func(string) string {
	folder := s.folder
	if repo, err := git.Open(ctx, s.dir); err == nil { // the repository may lie below the workspace
		folder = repo.Prefix()
	}
	return func(name string) string {
		if info, err := os.Stat(filepath.Join(s.dir, name)); err != nil || info.IsDir() || !fs.ValidPath(name) {
			return ""
		}
		return path.Join(folder, name)
	}
}
