package git_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

func wantProblem(t *testing.T, err error, message, hint string) {
	t.Helper()
	problem, ok := errors.AsType[*reports.Problem](err)
	if !ok || !strings.Contains(problem.Error(), message) || !strings.Contains(problem.Hint, hint) {
		t.Errorf("got %#v, want a problem saying %q with the hint %q", err, message, hint)
	}
}

func TestOnlyAFolderWithNoGitAboveItIsInNoRepository(t *testing.T) {
	if _, err := git.Open(t.Context(), t.TempDir()); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("got %v", err)
	}
	r := gittest.New(t)
	r.Write("hollow/.git/x", "")
	_, err := git.Open(t.Context(), r.Path("hollow"))
	wantProblem(t, err, "is not the repository", "repair")
	r.Write("moved/.git", "gitdir: nowhere")
	_, err = git.Open(t.Context(), r.Path("moved"))
	wantProblem(t, err, "cannot read it", "repair")

	t.Setenv("PATH", t.TempDir())
	_, err = git.Open(t.Context(), r.Dir)
	wantProblem(t, err, "git program was not found", "install git")
}

func TestAnotherOwnerIsTrustedOnlyInTheActionsWorkspace(t *testing.T) {
	r := gittest.New(t)
	addSubmodule(r)
	base := r.Commit("base")
	r.Write("sub/s", "edit\n")
	if os.Geteuid() != 0 {
		t.Skip("only root can give a folder to another user")
	}
	check(t, os.Chown(r.Dir, 12345, 12345))
	check(t, os.Chown(r.Path("sub"), 12345, 12345))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_WORKSPACE", t.TempDir())
	_, err := git.Open(t.Context(), r.Dir)
	wantProblem(t, err, "another user owns it", "safe.directory")

	t.Setenv("GITHUB_WORKSPACE", r.Dir)
	same(t, summary(must(open(t, r.Dir).Changes(base))[0].Inside), "modified sub/s +1 -1")
}

func TestNothingRedirectsTheRepository(t *testing.T) {
	r := gittest.New(t)
	other := gittest.New(t)
	other.Commit("other")
	r.Write("app/HEAD", "ref: refs/heads/main\n") // tracked files that look like a repository
	r.Write("app/objects/x", "")
	r.Write("app/refs/x", "")
	r.Write("app/config", "[core]\nrepositoryformatversion=0\nbare=false\nworktree=.\n")
	first := r.Commit("first")
	r.Write("app/a", "a\n")
	second := r.Commit("second")
	r.Git("replace", first, second)
	r.Git("config", "core.useReplaceRefs", "true")
	r.Write(".git/info/grafts", second+"\n")
	t.Setenv("GIT_DIR", other.Path(".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	t.Setenv("GIT_INDEX_FILE", other.Path(".git/index"))
	repo := open(t, r.Path("app"))
	same(t, must(repo.Subjects("HEAD")), []string{"second", "first"})
	same(t, summary(must(repo.Changes(first))), "added a +1 -0")
}

func TestLinkedWorkTree(t *testing.T) {
	r := gittest.New(t)
	dir := t.TempDir()
	r.Write("a", poem)
	r.Commit("base")
	r.Git("worktree", "add", "--detach", dir)
	check(t, os.Remove(dir+"/a"))
	same(t, summary(must(open(t, dir).Changes("main"))), "deleted a +0 -6")
	same(t, must(open(t, dir).Branch()), "")
	private := filepath.Join(open(t, r.Dir).Top(), ".git", "worktrees", filepath.Base(dir))
	same(t, must(open(t, dir).PrivateDir()), private)
}

func TestHistory(t *testing.T) {
	r := gittest.New(t)
	root := r.Commit("root")
	r.Git("switch", "-c", "topic")
	r.Write(".mailmap", "Other <other@example.com> <runner@example.com>\n")
	r.Commit("map")
	r.Commit("again")
	r.Git("commit", "--allow-empty", "-m", "café\n\nparent x", "--author=Rünner <runner@example.com>")
	topic := r.Git("rev-parse", "HEAD")
	r.Git("switch", "main")
	main := r.Commit("main")
	r.Git("merge", "topic", "-m", "merge")
	r.Git("config", "i18n.logOutputEncoding", "latin1")
	repo := open(t, r.Dir)
	same(t, must(repo.Branch()), "main")
	same(t, must(repo.Parents("HEAD")), []string{main, topic})
	same(t, must(repo.Parents(root)), nil)
	same(t, must(repo.MergeBase(main, "topic")), root)
	same(t, must(repo.IsAncestor(root, topic)), true)
	same(t, must(repo.IsAncestor(main, topic)), false)
	same(t, must(repo.Subjects(topic)), []string{"café", "again", "map", "root"})
	same(t, must(repo.Authors(main, topic)), []git.Author{
		{Name: "Rünner", Email: "runner@example.com"},
		{Name: "Test", Email: "test@example.com"},
	})

	noCommits := []string{
		"", "nope", "--all", "--git-dir", "^main", "main..topic", "HEAD^{tree}", strings.Repeat("0", 40),
	}
	for _, ref := range noCommits {
		_, err := repo.Resolve(ref)
		wantProblem(t, err, "no commit is named", "git branch")
	}
	r.Git("update-ref", "refs/heads/-x", root)
	same(t, must(repo.Resolve("-x")), root)
	r.Git("tag", "main", topic)
	_, err := repo.Resolve("main")
	wantProblem(t, err, "more than one", "full name")
}

func TestDefaultBranch(t *testing.T) {
	r := gittest.New(t, "--initial-branch=trunk")
	r.Commit("root")
	r.Git("tag", "main")
	r.Git("tag", "refs/heads/main")
	r.Git("config", "init.defaultBranch", "absent")
	repo := open(t, r.Dir)
	_, err := repo.DefaultBranch()
	wantProblem(t, err, "no default branch", "--base")
	r.Git("config", "init.defaultBranch", "trunk")
	r.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/dev")
	weakestFirst := []string{
		"heads/trunk", "heads/master", "heads/main",
		"remotes/origin/master", "remotes/origin/main", "remotes/origin/dev",
	}
	for _, ref := range weakestFirst {
		r.Git("update-ref", "refs/"+ref, "HEAD")
		same(t, must(repo.DefaultBranch()), "refs/"+ref)
	}
}

func TestShallowCloneAndFetch(t *testing.T) {
	origin := gittest.New(t)
	root := origin.Commit("root")
	origin.Commit("main")
	origin.Git("switch", "-c", "topic", root)
	origin.Commit("topic")
	clone := origin.Clone("--depth=1")
	clone.Write(".git/hooks/reference-transaction", "#!/bin/sh\nexit 1\n")
	check(t, os.Chmod(clone.Path(".git/hooks/reference-transaction"), 0o755))
	repo := open(t, clone.Dir)
	same(t, must(repo.Parents("HEAD")), []string{root})
	_, err := repo.Resolve("origin/main")
	wantProblem(t, err, "shallow clone", "fetch-depth: 0")

	request := git.FetchRequest{
		Remote:   "origin",
		Refspecs: []string{"+refs/heads/main:refs/remotes/origin/main"},
		Depth:    1,
	}
	check(t, repo.Fetch(request))
	_, err = repo.MergeBase("origin/main", "HEAD")
	wantProblem(t, err, "no common ancestor in this shallow clone", "--unshallow")
	_, err = repo.IsAncestor("origin/main", "HEAD")
	wantProblem(t, err, "shallow clone", "--unshallow")

	check(t, repo.Fetch(git.FetchRequest{Remote: "origin", Refspecs: request.Refspecs}))
	same(t, must(repo.MergeBase("origin/main", "HEAD")), root)
	check(t, repo.Fetch(request))
	same(t, must(repo.Shallow()), false)
	err = repo.Fetch(git.FetchRequest{Remote: "origin", Refspecs: []string{"--dry-run"}})
	wantProblem(t, err, "remote ref --dry-run", "")
}

func TestPartialCloneIsNotFilledIn(t *testing.T) {
	origin := gittest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Write("a", "old")
	base := origin.Commit("old")
	origin.Write("a", "new")
	origin.Commit("new")
	_, err := open(t, origin.Clone("--filter=blob:none").Dir).Commit(base)
	wantProblem(t, err, "not in this clone", "without --filter")
}

func TestFetchHidesTheToken(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		http.Error(w, fmt.Sprint("refused ", request.Header.Get("Authorization")), http.StatusForbidden)
	}))
	defer server.Close()
	err := open(t, gittest.New(t).Dir).Fetch(git.FetchRequest{Remote: server.URL, Env: []string{
		"no_proxy=*",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=http.extraHeader",
		"GIT_CONFIG_VALUE_0=Authorization: basic made-up-token",
	}})
	wantProblem(t, err, "refused basic (hidden)", "")
}

func TestCancelledCallsSaySo(t *testing.T) {
	r := gittest.New(t)
	r.Commit("root")
	ctx, cancel := context.WithCancel(t.Context())
	repo := must(git.Open(ctx, r.Dir))
	cancel()
	if _, err := repo.Resolve("HEAD"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
