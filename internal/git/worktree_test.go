package git_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

const poem = "one\ntwo\nthree\nfour\nfive\nsix\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func open(t testing.TB, dir string) *git.Repo { return must(git.Open(t.Context(), dir)) }

func summary(changes []git.Change) string {
	var lines []string
	for _, c := range changes {
		names := strings.TrimPrefix(c.OldPath+">"+c.Path, ">")
		lines = append(lines, fmt.Sprintf("%s %s +%d -%d", c.Kind, names, c.Added, c.Deleted))
	}
	return strings.Join(lines, "; ")
}

func pointerTo(content string) string {
	const format = "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n"
	return fmt.Sprintf(format, reports.Digest([]byte(content)), len(content))
}

func recheckout(r *gittest.Repo, name string) {
	r.Remove(name)
	r.Git("checkout", "--", name)
}

func addSubmodule(r *gittest.Repo) {
	r.Write(".gitmodules", "[submodule \"sub\"]\npath=sub\nurl=./sub\nignore=all\n")
	r.Git("init", "--object-format="+r.Git("rev-parse", "--show-object-format"), "sub")
	r.Write("sub/s", "s\n")
	r.Git("-C", "sub", "add", "s")
	r.Git("-C", "sub", "commit", "-m", "s")
}

func TestFilesHiddenInASubmoduleFolderAreRefused(t *testing.T) {
	r := gittest.New(t)
	addSubmodule(r)
	r.Commit("base")
	r.Remove("sub/.git")
	_, err := open(t, r.Dir).WorkTree()
	wantProblem(t, err, "sub: the submodule is not checked out", "git submodule update")
}

func TestProjectInASubfolder(t *testing.T) {
	r := gittest.New(t)
	r.Write("apps/one/a", poem)
	r.Write("apps/one-more/b", "b\n")
	base := r.Commit("base")
	r.Git("mv", "apps/one/a", "a")
	r.Write("apps/one-more/b", "")
	repo := open(t, r.Path("apps/one"))
	same(t, must(repo.Changes(base)), []git.Change{
		{Path: "../../a", Kind: git.Added, Added: 6, Outside: true},
		{Path: "../one-more/b", Kind: git.Modified, Deleted: 1, Outside: true},
		{Path: "a", Kind: git.Deleted, Deleted: 6},
	})

	evidence := func(path string) bool { return strings.HasPrefix(path, "evidence/") }
	id := must(repo.WorkTreeID(nil))
	r.Write("apps/one/evidence/receipt.json", "{}")
	same(t, must(repo.WorkTreeID(evidence)), id)
	r.Write("evidence/other", "{}")
	if must(repo.WorkTreeID(evidence)) == id {
		t.Error("a new file outside the project root left the id as it was")
	}
}

func TestNoConfiguredProgramRuns(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", poem)
	r.Write(".gitattributes", "* filter=f diff=d eol=crlf\n")
	base := r.Commit("base")
	r.Write("a", poem+"x\r\n")
	marker := filepath.Join(t.TempDir(), "ran")
	programs := []string{
		"core.fsmonitor", "filter.f.clean", "filter.f.smudge", "diff.d.textconv", "diff.d.command", "diff.external",
	}
	for _, key := range programs {
		r.Git("config", key, "touch "+marker+" #")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", r.Path(".git/config"))
	repo := open(t, r.Dir)
	same(t, summary(must(repo.Changes(base))), "modified a +1 -0")
	check(t, must(repo.WorkTree()).CopyTo(t.TempDir()))
	wantProblem(t, must(repo.WorkTree()).CheckOutTo(t.TempDir(), base, []string{"a"}), `git filter "f"`, "never run")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a configured program ran")
	}
}

func BenchmarkWorkTree(b *testing.B) {
	r := gittest.New(b)
	for i := range 5000 {
		r.Write(fmt.Sprintf("src/%d/%d.txt", i%100, i), fmt.Sprint(poem, i))
	}
	var rows strings.Builder
	for i := 0; rows.Len() < 100<<20; i++ {
		fmt.Fprintf(&rows, "%d,%090d\n", i, i)
	}
	r.Write("data.csv", rows.String())
	base := r.Commit("base")
	repo := open(b, r.Dir)
	run := func(name string, job func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				job()
			}
		})
	}
	run("id", func() { must(repo.WorkTreeID(nil)) })
	run("read small files of a commit", func() {
		files := must(repo.Commit(base))
		defer files.Close()
		for _, name := range must(fs.Glob(files, "src/*/*")) {
			must(fs.ReadFile(files, name))
		}
	})
	r.Write("src/0/0.txt", "edit\n")
	run("small file changed", func() { must(repo.Changes(base)) })
	r.Write("data.csv", "id,value\n"+rows.String()+"end\n")
	run("large file changed", func() { must(repo.Changes(base)) })
}

func TestUntracked(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitignore", "*.log\n")
	r.Write("app/tracked", "")
	r.Commit("base")
	for _, name := range []string{"app/new/file", "app/run.log", "other"} {
		r.Write(name, "")
	}
	repo := open(t, r.Path("app"))
	want := []string{"new/file", "../other"}
	same(t, must(repo.Untracked()), want)
	same(t, must(repo.WorkTree()).Untracked(), want)
}
