package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/validator/validator/cmd/internal/setup"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/reports/suggest"
)

// say prints a line that may hold names from the project.
func (a *app) say(line string) error { return a.printf("%s\n", render.Plain(line)) }

// setUpProject writes the policy and the workflow, and has git ignore what the tests leave behind.
func (j *judging) setUpProject(ctx context.Context) error {
	root, err := j.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	repository, err := git.Open(ctx, j.root)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return failure{err}
	}
	project, err := detectProject(root, repository)
	if err != nil {
		return failure{err}
	}
	hadPolicy := j.exists(contracts.ProjectFile)

	if err := j.sayFound(project); err != nil {
		return err
	}
	if err := j.writeNew(contracts.ProjectFile, []byte(project.Policy())); err != nil {
		return err
	}
	if err := j.writeNew(project.WorkflowFile(), []byte(project.Workflow())); err != nil {
		return err
	}
	if err := j.ignoreLeftovers(repository, project); err != nil {
		return err
	}
	if len(project.Suites) == 0 && !hadPolicy {
		return j.say("next: name a command or bind a contract in validator.cue, since a gate needs something to check")
	}
	return j.say("next: commit these files, try `validator gate --run`, and make the workflow's job a required check")
}

// detectProject looks at the files that git would keep. repository is nil if there is none yet.
func detectProject(root fs.FS, repository *git.Repo) (setup.Project, error) {
	if repository == nil {
		var names []string
		err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
			names = append(names, name)
			return err
		})
		return setup.Detect(root, names), err
	}
	names, err := repository.ProjectFiles()
	project := setup.Detect(root, names)
	project.Folder = repository.Prefix()
	if ref, err := repository.DefaultBranch(); err == nil { // before the first commit there is none
		project.DefaultBranch = strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/origin/"), "refs/heads/")
	}
	return project, err
}

func (j *judging) sayFound(project setup.Project) error {
	var lines []string
	for _, suite := range project.Suites {
		line := "found tests for " + suite.Runner
		if suite.Dir != "." {
			line += " in " + suite.Dir
		}
		if suite.Tests == "" {
			line += ", but cannot read their results by name: see validator.cue"
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		lines = []string{"found no tests for Go, pytest, jest, vitest, mocha, node --test, cargo, Maven or Gradle"}
	}
	for _, pattern := range project.Checklists {
		lines = append(lines, "found checklists at "+pattern)
	}
	for _, line := range lines {
		if err := j.say(line); err != nil {
			return err
		}
	}
	return nil
}

// ignoreLeftovers adds to .gitignore what the tests put on disk, which would otherwise count as part of each change.
func (j *judging) ignoreLeftovers(repository *git.Repo, project setup.Project) error {
	const file = ".gitignore"
	var missing []string
	for _, suite := range project.Suites {
		for _, line := range suite.Leaves {
			ignored := false
			if repository != nil {
				// For a link in the folder's place git gives an error, and the line does no harm.
				ignored, _ = repository.Ignores(suite.Sample(line))
			}
			if !ignored && !slices.Contains(missing, line) {
				missing = append(missing, line)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	old, err := j.readToExtend(file)
	if err != nil || bytes.Contains(old, []byte(strings.Join(missing, "\n"))) {
		return err
	}
	added := "# Left by the tests that validator.cue runs\n" + strings.Join(missing, "\n") + "\n"
	if len(old) > 0 {
		added = "\n" + added
	}
	if bytes.Contains(old, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	if err := j.write(file, append(old, added...)); err != nil {
		return failure{err}
	}
	return j.say("added to .gitignore: " + strings.Join(missing, " "))
}

// readToExtend returns the content of a file that init adds to, or nothing if there is no such file.
func (j *judging) readToExtend(name string) ([]byte, error) {
	info, err := os.Lstat(j.onDisk(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		problem := reports.Problemf(reports.Position{Path: name},
			"this is a link or a folder, so nothing is added to it")
		return nil, failure{problem.WithHint("move it away, and run this again")}
	}
	content, err := os.ReadFile(j.onDisk(name))
	if err != nil {
		return nil, failure{reports.InFile(name, err)}
	}
	return content, nil
}

func agentNames() []string {
	var names []string
	for _, agent := range setup.Agents() {
		names = append(names, agent.Name)
	}
	return names
}

// setUpAgent adds the stop hook to a coding agent's settings.
func (j *judging) setUpAgent(name string) error {
	at := slices.Index(agentNames(), name)
	if at < 0 {
		return usagef("unknown agent %q", name).WithHint(suggest.Hint(name, agentNames()))
	}
	agent := setup.Agents()[at]
	old, err := j.readToExtend(agent.File)
	if err != nil {
		return err
	}
	settings, err := agent.WithHook(old)
	if err != nil {
		problem := reports.Problemf(reports.Position{Path: agent.File}, "%v", err)
		return failure{problem.WithHint("repair the file, or add the stop hook `validator hook stop` by hand")}
	}
	if bytes.Equal(settings, old) {
		return j.say("kept " + agent.File + ": it has the stop hook already")
	}
	if err := j.write(agent.File, settings); err != nil {
		return failure{err}
	}
	if err := j.say("added the stop hook to " + agent.File); err != nil {
		return err
	}
	if agent.Advice != "" {
		if err := j.say("note: " + agent.Advice); err != nil {
			return err
		}
	}
	return j.say("next: commit it, see that validator is on the agent's PATH, and start the agent again")
}
