// Package runnertest runs the real test runners of other languages, for the tests that read what they write.
package runnertest

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// probes holds a shell command for each tool that succeeds if the tool is installed.
var probes = map[string]string{
	"go":      "command -v go",
	"pytest":  "/usr/bin/python3 -c 'import pytest, pytest_cov, pytest_rerunfailures'",
	"venv":    "/usr/bin/python3 -c 'import setuptools, wheel, venv, pip'",
	"poetry":  "command -v poetry",
	"npm":     "command -v npm",
	"node":    "command -v node",
	"jest":    `test -d "$NODE_PATH/jest-junit"`,
	"vitest":  "command -v vitest",
	"cargo":   "command -v cargo",
	"nextest": "command -v cargo && command -v cargo-nextest",
	"maven":   "command -v mvn && test -d /usr/share/maven-repo/org/apache/maven/surefire",
	"gradle":  "command -v gradle && test -f /usr/share/java/junit4.jar",
}

// Need skips the test if a tool is not installed. In CI it fails the test instead.
func Need(t *testing.T, tool string) {
	t.Helper()
	if shell(t, "", probes[tool]).Run() == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed as .ci/run installs it", tool)
	}
	t.Skipf("%s is not installed as .ci/run installs it", tool)
}

// Project writes the files of a txtar archive to a new folder, whose path holds a space.
func Project(t *testing.T, archive string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my project")
	files, err := txtar.ParseFile(archive)
	if err == nil {
		err = txtar.Write(files, dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Run runs a shell command in a folder, and returns its standard output. The command may fail, as its tests do.
func Run(t *testing.T, dir, script string, stderr io.Writer) string {
	t.Helper()
	var stdout, log strings.Builder
	command := shell(t, dir, script)
	command.Stdout = &stdout
	command.Stderr = io.MultiWriter(stderr, &log)
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s printed:\n%.3000s\n%.3000s", script, &stdout, &log)
		}
	})
	return stdout.String()
}

// shell returns a command whose NODE_PATH is the node_modules folder that jest is installed in.
func shell(t *testing.T, dir, script string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir = dir
	jest, _ := exec.LookPath("jest") // without jest, its probe fails
	jest, _ = filepath.EvalSymlinks(jest)
	modules, _, _ := strings.Cut(jest, "node_modules")
	command.Env = append(command.Environ(), "NODE_PATH="+modules+"node_modules")
	return command
}
