package workcopy_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change/workcopy"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func write(r *gittest.Repo, files map[string]string) {
	for name, content := range files {
		r.Write(name, content)
	}
}

// scan reads the working tree now, and returns a function that copies it later.
func scan(t *testing.T, root string) func(workcopy.Spec) (*workcopy.Copy, error) {
	repo := must(git.Open(t.Context(), root))
	work := must(repo.WorkTree())
	return func(spec workcopy.Spec) (*workcopy.Copy, error) {
		made, err := workcopy.New(repo, work, spec)
		if err == nil {
			t.Cleanup(func() { same(t, made.Close(), nil) })
		}
		return made, err
	}
}

func copyOf(t *testing.T, root string, spec workcopy.Spec) *workcopy.Copy {
	t.Helper()
	made, err := scan(t, root)(spec)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

// contents describes all that a folder holds but for .git: a file by its text, a link as "-> target",
// and an empty folder as "/".
func contents(dir string) map[string]string {
	found := map[string]string{}
	files := os.DirFS(dir)
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			found[name] = "-> " + must(fs.ReadLink(files, name))
		case !entry.IsDir():
			found[name] = string(must(fs.ReadFile(files, name)))
		case len(must(fs.ReadDir(files, name))) == 0:
			found[name] = "/"
		}
		return nil
	})
	return found
}

// run runs a shell script in a folder, and returns what it printed. env may be nil, for this process's own.
func run(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	var stderr strings.Builder
	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir = dir
	shell.Env = env
	shell.Stderr = &stderr
	out, err := shell.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// runAlone runs a script in a copy, and checks that the real repository is as it was.
func runAlone(t *testing.T, r *gittest.Repo, made *workcopy.Copy, script string) string {
	t.Helper()
	before := r.State()
	out := run(t, made.Dir, made.Env, script)
	same(t, r.State(), before)
	return out
}

func wantProblem(t *testing.T, err error, message, hint string) {
	t.Helper()
	problem, ok := errors.AsType[*reports.Problem](err)
	if !ok || !strings.Contains(problem.Error(), message) || !strings.Contains(problem.Hint, hint) {
		t.Errorf("got %v, want a problem saying %q with the hint %q", err, message, hint)
	}
}

func TestRevertAndReplace(t *testing.T) {
	r := gittest.New(t)
	write(r, map[string]string{
		".gitignore":       "*.log\n",
		"shared":           "old",
		"app/code":         "old",
		"app/test":         "old",
		"app/deleted/test": "old",
		"app/linked/test":  "old",
		"app/was-a-file":   "old",
		"app/run.sh":       "old",
	})
	r.Chmod("app/run.sh", 0o755)
	base := r.Commit("base")
	r.Remove("app/deleted")
	r.Remove("app/was-a-file")
	r.Link("app/linked", "elsewhere")
	write(r, map[string]string{
		"shared":              "new",
		"app/code":            "new",
		"app/test":            "new",
		"app/untracked":       "new",
		"app/added/deep/test": "new",
		"app/added/run.log":   "ignored",
		"app/elsewhere/test":  "new",
		"app/was-a-file/x":    "new",
	})
	before := r.State()
	made := copyOf(t, r.Path("app"), workcopy.Spec{
		Commit:  base,
		Revert:  []string{"../shared", "test", "deleted/test", "added/deep/test", "linked/test", "was-a-file"},
		Replace: map[string][]byte{"run.sh": []byte("echo given"), "made/up": []byte("given")},
	})
	top := filepath.Dir(made.Dir)
	same(t, filepath.Base(top), filepath.Base(r.Dir))
	same(t, contents(top), map[string]string{
		".gitignore":         "*.log\n",
		"shared":             "old",
		"app/code":           "new",
		"app/test":           "old",
		"app/untracked":      "new",
		"app/deleted/test":   "old",
		"app/linked/test":    "old",
		"app/elsewhere/test": "new",
		"app/was-a-file":     "old",
		"app/run.sh":         "echo given",
		"app/made/up":        "given",
	})
	same(t, run(t, made.Dir, made.Env, "./run.sh; mkdir -p locked/in; chmod 0 locked"), "given")
	same(t, made.Close(), nil)
	_, err := os.Stat(top)
	same(t, errors.Is(err, fs.ErrNotExist), true)
	same(t, r.State(), before)
}

func TestAPathOutsideTheRepositoryIsRefused(t *testing.T) {
	r := gittest.New(t)
	base := r.Commit("base")
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for _, name := range []string{"../x", ".git/config", "."} {
		_, err := scan(t, r.Dir)(workcopy.Spec{Commit: base, Revert: []string{name}})
		if err == nil || !strings.Contains(err.Error(), "is no path of this repository") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	same(t, len(must(os.ReadDir(temp))), 0)
}

func TestLinksMeanWhatTheyDid(t *testing.T) {
	r := gittest.New(t)
	outside := gittest.New(t) // its folder lies beside r's
	outside.Write("file", "outside")
	neighbour := "../" + filepath.Base(outside.Dir) + "/file"
	r.Write("file", "real")
	r.Link("relative", "file")
	r.Link("absolute", r.Path("file"))
	r.Link("around", "../"+filepath.Base(r.Dir)+"/file")
	r.Link("away", neighbour)
	made := copyOf(t, r.Dir, workcopy.Spec{Replace: map[string][]byte{"file": []byte("copy ")}})
	same(t, contents(made.Dir)["relative"], "-> file")
	got := runAlone(t, r, made, "cat relative absolute around away "+neighbour+"; echo edit > absolute")
	same(t, got, "copy copy copy outsideoutside")
}

func TestFilesAreAsTheScanSawThem(t *testing.T) {
	r := gittest.New(t)
	files := map[string]string{".gitattributes": "crlf eol=crlf\n", "crlf": "a\r\n", "edited": "a", "deleted": "a"}
	write(r, files)
	r.Commit("base")
	copyLater := scan(t, r.Dir)
	write(r, map[string]string{"crlf": "b\r\n", "edited": "b", "made-by-a-command": "b"})
	r.Remove("deleted")
	same(t, contents(must(copyLater(workcopy.Spec{})).Dir), files)

	copyLater = scan(t, r.Dir)
	r.Write("edited", "c")
	_, err := copyLater(workcopy.Spec{})
	wantProblem(t, err, "edited: the file changed during this run", "commit or stage")
}

func TestARevertedFileIsAsACheckoutWritesIt(t *testing.T) {
	r := gittest.New(t)
	files := map[string]string{".gitattributes": "a eol=crlf export-ignore\n", "a": "old\r\n"}
	write(r, files)
	base := r.Commit("base")
	write(r, map[string]string{".gitattributes": "", "a": "new\n"})
	made := copyOf(t, r.Dir, workcopy.Spec{Commit: base, Revert: []string{"a"}})
	same(t, contents(made.Dir)["a"], "old\r\n")
}

func TestLFS(t *testing.T) {
	r := gittest.New(t)
	r.TrackWithLFS("*.bin")
	write(r, map[string]string{"kept.bin": "kept", "golden.bin": "old"})
	spec := workcopy.Spec{Commit: r.Commit("base"), Revert: []string{"golden.bin"}}
	r.Write("golden.bin", "new")
	r.Commit("change")
	got := runAlone(t, r, copyOf(t, r.Dir, spec), "cat kept.bin golden.bin; git status --short")
	same(t, got, "keptold M golden.bin")

	r.Remove(".git/lfs/objects/" + reports.Digest([]byte("old"))[:2])
	_, err := scan(t, r.Dir)(spec)
	wantProblem(t, err, "golden.bin: an earlier version of the file is needed", "git lfs fetch")
}

func TestSubmodules(t *testing.T) {
	origin := gittest.New(t)
	write(origin, map[string]string{".gitignore": "*.gen\n", "code": "old ", "test": "old "})
	origin.Commit("first")
	r := gittest.New(t)
	lib := r.AddSubmodule("lib", origin)
	r.AddSubmodule("dropped", origin)
	base := r.Commit("base")
	write(lib, map[string]string{"code": "new ", "test": "new ", "added": "", "x.gen": "ignored "})
	lib.Commit("second")
	r.Git("rm", "dropped")
	other := gittest.New(t)
	other.Commit("other")
	r.AddSubmodule("added", other)

	made := copyOf(t, r.Dir, workcopy.Spec{Commit: base, Revert: []string{"lib/test", "lib/added"}})
	got := runAlone(t, r, made, "cd lib; test ! -e added; cat code test x.gen; git log -1 --format=%s")
	same(t, got, "new old ignored second")

	made = copyOf(t, r.Dir, workcopy.Spec{Commit: base, Revert: []string{"lib", "dropped", "added"}})
	got = runAlone(t, r, made, "test ! -e added; test ! -e lib/added; cat lib/code dropped/code lib/x.gen")
	same(t, got, "old old ignored")

	r.Git("update-index", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",lib")
	r.Git("commit", "--message=a commit that this clone lacks")
	_, err := scan(t, r.Dir)(workcopy.Spec{Commit: "HEAD", Revert: []string{"lib/test"}})
	wantProblem(t, err, "lib: this clone lacks the submodule's commit", "git fetch")
}

func TestTheCopyIsARepositoryOfItsOwn(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			origin := gittest.New(t, "--object-format="+format)
			origin.Commit("first")
			origin.Write("a", "a")
			origin.Commit("second")
			origin.Git("tag", "--annotate", "--message=v1", "v1")
			r := origin.Clone("--depth=1")
			r.Write("a", "edited")
			r.Write("new", "new")
			r.Git("config", "user.name", `Some "One"`)
			r.Git("config", "user.email", "one@example.com")
			const questions = "git describe --dirty; git log --format=%s; git status --short --branch; " +
				"git remote get-url origin; git config user.name"
			want := run(t, r.Dir, nil, questions)
			t.Setenv("GIT_DIR", r.Path(".git")) // as in a hook
			t.Setenv("GIT_INDEX_FILE", r.Path(".git/index"))
			made := copyOf(t, r.Dir, workcopy.Spec{})
			same(t, runAlone(t, r, made, questions), want)
			runAlone(t, r, made, "git add --all; git commit -qm x; git tag -d v1; git config x.y z; git gc --prune=now")
		})
	}
}

func TestIgnoredFiles(t *testing.T) {
	r := gittest.New(t)
	kept := map[string]string{
		".gitignore":         "*\n!.gitignore\n!Cargo.toml\n!build.gradle\n",
		"Cargo.toml":         "",
		"build.gradle":       "",
		".env":               "A=1",
		"dist/index.js":      "built",
		"dist/target/word":   "no build file lies beside this",
		"large/small/report": "small",
	}
	write(r, kept)
	write(r, map[string]string{
		"target/debug/app":      "",
		"build/classes/A.class": "",
		"out/CMakeCache.txt":    "",
		".gradle/lock":          "",
		"gone/__pycache__/a":    "",
		"dist/a.pyc":            "",
		"cache/CACHEDIR.TAG":    "",
		".venv/pyvenv.cfg":      "",
		".venv/CACHEDIR.TAG":    "",
		"large/data/rows":       "",
		"worktree/.git":         "gitdir: " + r.Path(".git"),
		"worktree/file":         "",
	})
	same(t, os.Truncate(r.Path("large/data/rows"), 65<<20), nil)
	top := must(filepath.EvalSymlinks(r.Dir))
	kept[".venv"] = "-> " + filepath.Join(top, ".venv")
	kept["large/data"] = "-> " + filepath.Join(top, "large/data")
	made := copyOf(t, r.Dir, workcopy.Spec{})
	same(t, contents(made.Dir), kept)
	runAlone(t, r, made, "echo x | tee .env dist/index.js large/new large/small/report")
}

func TestATemporaryFolderInsideTheTreeIsNotCopiedIntoItself(t *testing.T) {
	r := gittest.New(t)
	files := map[string]string{".gitignore": "tmp/\n", "tmp/file": "x"}
	write(r, files)
	t.Setenv("TMPDIR", r.Path("tmp"))
	same(t, contents(copyOf(t, r.Dir, workcopy.Spec{}).Dir), files)
}

func TestEnvironment(t *testing.T) {
	r := gittest.New(t)
	top := must(filepath.EvalSymlinks(r.Dir))
	alias := filepath.Join(t.TempDir(), "alias")
	same(t, os.Symlink(top, alias), nil)
	tests := []struct{ name, value, want string }{
		{"GOWORK", top + "/go.work", "COPY/go.work"},
		{"NODE_PATH", "/usr/lib/node:" + alias + "/lib:relative", "/usr/lib/node:COPY/lib:relative"},
		{"NODE_OPTIONS", "--require " + top + "/a.js --import=" + top + "/b", "--require COPY/a.js --import=COPY/b"},
		{"NEIGHBOUR", top + "-other/", top + "-other/"},
		{"GOMODCACHE", top + "/.cache", top + "/.cache"},
		{"CARGO_TARGET_DIR", "/shared/target", "COPY/target"},
		{"PWD", "/", "COPY"},
		{"GITHUB_TOKEN", "made-up", ""},
	}
	for _, test := range tests {
		t.Setenv(test.name, test.value)
	}
	made := copyOf(t, r.Dir, workcopy.Spec{})
	got := map[string]string{}
	for _, variable := range made.Env {
		name, value, _ := strings.Cut(variable, "=")
		got[name] = strings.ReplaceAll(value, made.Dir, "COPY")
	}
	for _, test := range tests {
		same(t, got[test.name], test.want)
	}
}
