// Package gittest makes real git repositories for tests.
package gittest

import (
	"fmt"
	"io/fs"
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
	args := append([]string{"clone", "--quiet", "--template=", "--no-local"}, options...)
	clone.Git(append(args, r.Dir, ".")...)
	return clone
}

// Git runs git with a fixed author and date and none of the user's settings, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	settings := []string{"-c", "maintenance.auto=false", "-c", "gc.auto=0", "-c", "protocol.file.allow=always"}
	git := exec.Command("git", append(settings, args...)...)
	git.Dir = r.Dir
	git.Stderr = &stderr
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

// Chmod sets a file's permissions.
func (r *Repo) Chmod(name string, perm fs.FileMode) {
	r.t.Helper()
	r.must(os.Chmod(r.Path(name), perm))
}

// AddSubmodule checks out origin, and its own submodules, as a new submodule, and returns that checkout.
func (r *Repo) AddSubmodule(name string, origin *Repo) *Repo {
	r.t.Helper()
	r.Git("submodule", "--quiet", "add", origin.Dir, name)
	r.Git("submodule", "--quiet", "update", "--init", "--recursive", name)
	return &Repo{Dir: r.Path(name), t: r.t}
}

// TrackWithLFS has the real Git LFS store the files that match a pattern.
// Without it the test is skipped, or in CI fails.
func (r *Repo) TrackWithLFS(pattern string) {
	r.t.Helper()
	_, err := exec.LookPath("git-lfs")
	if err != nil && os.Getenv("CI") != "true" {
		r.t.Skip("git-lfs is not installed")
	}
	r.Git("lfs", "install", "--local", "--skip-repo")
	r.Git("lfs", "track", pattern)
}

// State describes every file and folder, those of .git too, so that even a touch shows.
func (r *Repo) State() map[string]string {
	r.t.Helper()
	files := map[string]string{}
	r.must(fs.WalkDir(os.DirFS(r.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[name] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
		}
		return err
	}))
	return files
}

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
