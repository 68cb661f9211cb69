// Package git reads a repository through the git program, 2.39 or later.
//
// It assumes that the author of a change can edit every tracked file and wants
// edits hidden. It runs no hook, filter, monitor or diff program, ignores replace
// refs and grafts, and writes to the repository only in [Repo.Fetch].
//
// The project root may be a subfolder of the repository. Paths have slashes and
// are relative to the project root; one that lies outside it starts with "../".
// Wherever a commit is asked for, anything that [Repo.Resolve] takes will do.
package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/validator/validator/reports"
)

// ErrNoRepository means that neither a folder nor any folder above it holds a .git.
var ErrNoRepository = errors.New("not in a git repository")

// A Repo is a repository with a working tree. It is safe for concurrent use.
type Repo struct {
	git    program // runs at the top of the working tree
	prefix string  // the project root from the top: empty, or ending in a slash
	format objectFormat
	common string // the absolute path of the git folder that all worktrees share
	// mountedAt is where a submodule lies from the project root, with a slash at its end, so that errors name its
	// files as the user knows them. It is empty for any other repository.
	mountedAt string
	listed    sync.Map // commit id to []entry
}

// Open finds the repository that holds the project root dir. ctx bounds every later call.
// A repository that git cannot or will not read is an error other than ErrNoRepository.
func Open(ctx context.Context, dir string) (*Repo, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, fmt.Errorf("project root: %w", err)
	}
	top, err := findTop(root)
	if err != nil {
		return nil, err
	}
	// Git starts beside .git and no lower: tracked files can make a subfolder pass for a repository.
	git := program{ctx: ctx, dir: top, env: userEnvironment(), trust: Trust(top, os.Getenv)}
	facts, err := git.line("rev-parse", "--show-object-format", "--is-inside-work-tree", "--show-prefix",
		"--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	format, facts, _ := strings.Cut(facts, "\n")
	common, atTop := strings.CutPrefix(facts, "true\n\n") // inside a working tree, with no prefix
	if !atTop {
		return nil, problemf("the nearest .git is not the repository of this working tree").WithHint(brokenHint)
	}
	inRoot := git.with("GIT_DIR="+filepath.Join(top, ".git"), "GIT_WORK_TREE="+top)
	inRoot.dir = root
	prefix, err := inRoot.line("rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	return &Repo{git: git, prefix: prefix, format: objectFormat(format), common: common}, nil
}

func findTop(dir string) (string, error) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); !errors.Is(err, fs.ErrNotExist) {
			return dir, err
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", ErrNoRepository
		}
		dir = parent
	}
}

// Top returns the absolute path of the top of the working tree, with no link in it.
func (r *Repo) Top() string { return r.git.dir }

// Prefix returns the project root from the top of the repository: empty, or ending in a slash.
func (r *Repo) Prefix() string { return r.prefix }

// PrivateDir returns the absolute path of this worktree's own git folder, which no commit can hold.
func (r *Repo) PrivateDir() (string, error) {
	dir, err := r.git.line("rev-parse", "--absolute-git-dir")
	return filepath.FromSlash(dir), err
}

func (r *Repo) objects() string { return filepath.Join(r.common, "objects") }

// relative turns a path from the top of the repository into one from the project root.
func (r *Repo) relative(name string) string {
	if rest, inside := strings.CutPrefix(name, r.prefix); inside {
		return r.mountedAt + rest
	}
	up := ""
	shared := strings.TrimSuffix(r.prefix, "/")
	for shared != "" && !strings.HasPrefix(name, shared+"/") {
		shared = parentOf(shared)
		up += "../"
	}
	return up + strings.TrimPrefix(name[len(shared):], "/")
}

func (r *Repo) allRelative(names []string) []string {
	var relative []string
	for _, name := range names {
		relative = append(relative, r.relative(name))
	}
	return relative
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}

// within reports whether a path is a folder, or lies in it.
func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}
