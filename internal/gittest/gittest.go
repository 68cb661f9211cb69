// Package gittest makes real git repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Repo is a repository in a temporary folder. Any failure ends the test.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository on the branch main. options go to `git init`.
func New(t testing.TB, options ...string) *Repo {
	t.Helper()
	repo := &Repo{Dir: t.TempDir(), t: t}
	repo.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, options...)...)
	return repo
}

// Clone makes a clone whose origin is r. options, such as --depth=1, go to `git clone`.
func (r *Repo) Clone(options ...string) *Repo {
	r.t.Helper()
	clone := &Repo{Dir: r.t.TempDir(), t: r.t}
	clone.Git(
		slices.Concat([]string{"clone", "--quiet", "--template=", "--no-local"}, options, []string{r.Dir, "."})...)
	return clone
}

// Git runs git with a fixed author and date and none of the user's settings, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	git := exec.Command("git", append([]string{"-c", "maintenance.auto=false", "-c", "gc.auto=0"}, args...)...)
	git.Dir, git.Stderr = r.Dir, &stderr
	git.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	git.Env = append(git.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		git.Env = append(git.Env, role+"_NAME=Test", role+"_EMAIL=test@example.com", role+"_DATE=2026-01-01T00:00:00Z")
	}
	out, err := git.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Path returns where a slash-separated path of the repository is on disk.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write writes a file, making its folders.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	r.must(os.WriteFile(r.Path(name), []byte(content), 0o666))
}

// Link puts a symbolic link in the place of whatever is at name.
func (r *Repo) Link(name, target string) {
	r.t.Helper()
	r.Remove(name)
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	r.must(os.Symlink(target, r.Path(name)))
}

// Remove deletes a file or folder.
func (r *Repo) Remove(name string) {
	r.t.Helper()
	r.must(os.RemoveAll(r.Path(name)))
}

// Commit commits the whole working tree and returns the commit's id.
func (r *Repo) Commit(subject string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", subject)
	return r.Git("rev-parse", "HEAD")
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
