//go:build !race && unix

package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/internal/gittest"
)

const tag = "v1.2.3"

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return content
}

// runIn runs a command that must succeed, with more variables in its environment.
func runIn(t *testing.T, dir string, env []string, argv ...string) string {
	t.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = dir
	command.Env = append(command.Environ(), env...)
	text, err := output(command)
	must(t, err)
	return strings.TrimSpace(string(text))
}

// taggedCopy commits the working tree to a new repository, and tags it.
func taggedCopy(t *testing.T) *gittest.Repo {
	if _, err := os.Stat("../.git"); err != nil {
		t.Skip("this test needs a git checkout")
	}
	repo := gittest.New(t)
	listed := runIn(t, "..", nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.Trim(listed, "\x00"), "\x00") {
		if content, err := os.ReadFile(filepath.Join("..", name)); !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
			repo.Write(name, string(content))
		}
	}
	repo.Commit("Release")
	repo.Git("tag", tag)
	return repo
}

func TestArchive(t *testing.T) {
	repo := taggedCopy(t)
	host := []platform{{runtime.GOOS, runtime.GOARCH}}
	first := t.TempDir()
	second := t.TempDir()
	must(t, release(repo.Dir, first, host))
	t.Setenv("GOFLAGS", "-tags=other -buildvcs=false")
	t.Setenv("GOAMD64", "v2")
	must(t, release(repo.Clone().Dir, second, host))

	folder := fmt.Sprintf("validator_%s_%s_%s", tag, runtime.GOOS, runtime.GOARCH)
	sums := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(t, first, folder+".tar.gz")), folder)
	for _, out := range []string{first, second} {
		if got := string(read(t, out, "SHA256SUMS")); got != sums {
			t.Errorf("the checksums are %q, want %q", got, sums)
		}
	}

	runIn(t, first, nil, "tar", "-xzf", folder+".tar.gz")
	for name, want := range map[string]string{
		"LICENSE":                    "Apache License",
		"licenses/go/LICENSE":        "The Go Authors",
		"completions/_validator":     "#compdef validator",
		"completions/validator.bash": "bash completion",
		"completions/validator.fish": "fish completion",
		"completions/validator.ps1":  "powershell completion",
	} {
		if !bytes.Contains(read(t, first, folder, name), []byte(want)) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
	program := filepath.Join(first, folder, "validator")
	info, err := buildinfo.ReadFile(program)
	must(t, err)
	for _, linked := range info.Deps {
		if _, err := os.Stat(filepath.Join(first, folder, "licenses", linked.Path)); err != nil {
			t.Errorf("no licence of %s: %v", linked.Path, err)
		}
	}
	if runtime.GOOS == "linux" {
		image, err := elf.NewFile(bytes.NewReader(read(t, program)))
		must(t, err)
		if image.Section(".interp") != nil {
			t.Error("the program is not static")
		}
	}
	doesItsJob(t, program)
}

func TestFromAGitURL(t *testing.T) {
	repo := taggedCopy(t)
	bin := t.TempDir()
	// Other modules come from this machine's cache, and ours from the repository. A cache of
	// its own keeps the invented tag out of the real one.
	env := []string{
		"GOPROXY=file://" + runIn(t, ".", nil, "go", "env", "GOMODCACHE") + "/cache/download",
		"GOPRIVATE=" + module,
		"GONOPROXY=" + module,
		"GOSUMDB=off",
		"GOMODCACHE=" + t.TempDir(),
		"GOFLAGS=-modcacherw -trimpath",
		"GOBIN=" + bin,
		"CGO_ENABLED=0",
		"GOWORK=off",
		"GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repo.Dir + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + module,
	}

	t.Run("go install", func(t *testing.T) {
		runIn(t, bin, env, "go", "install", module+"/cmd/validator@"+tag)
		doesItsJob(t, filepath.Join(bin, "validator"))
	})

	t.Run("another module adds a check", func(t *testing.T) {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, fstest.MapFS{
			"main.go": {Data: read(t, "testdata/owncheck/main.go")},
			"go.mod": {
				Data: bytes.Replace(
					read(t, repo.Path("go.mod")),
					[]byte("module "+module),
					[]byte("module example.com/owncheck\nrequire "+module+" "+tag),
					1,
				),
			},
		}))
		got := runIn(t, dir, env, "go", "run", "-mod=mod", ".")
		if want := "quiet.json pass quiet " + tag + "\nloud.json fail quiet " + tag; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// doesItsJob runs an installed program away from the source, with an empty environment.
func doesItsJob(t *testing.T, program string) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"source.csv":  {Data: []byte("id,at\nA,2026-01-15 13:45:00\n")},
		"right.jsonl": {Data: []byte(`{"id": "A", "at": "2026-01-15T00:00:00Z"}`)},
		"wrong.jsonl": {Data: []byte(`{"id": "A", "at": "2026-01-15T13:45:00Z"}`)},
		"times.cue": {
			Data: []byte(
				`field_mappings: [{source_path: "id"}, ` +
					`{source_path: "at", transform: "parse_timestamp", zone: "Pacific/Chatham"}]`,
			),
		},
		"result.json": {Data: []byte(`{"ticket_id": "DOMAIN-001"}`)},
	}))
	for _, step := range []struct {
		args     string
		exitCode int
		want     string
	}{
		{"version", 0, "validator " + tag + "\n"},
		{
			"reconcile source.csv right.jsonl --contract times.cue --format json",
			0, `"validator_version": "` + tag + `"`,
		},
		{"reconcile source.csv wrong.jsonl --contract times.cue", 1, "value_transform_correctness"},
		{"check result.json --contract builtin:result", 1, "runner_status"},
	} {
		command := exec.Command(program, strings.Fields(step.args)...)
		command.Dir = dir
		command.Env = []string{}
		text, err := command.CombinedOutput()
		if command.ProcessState.ExitCode() != step.exitCode || !strings.Contains(string(text), step.want) {
			t.Errorf("%s: %v; want exit code %d and %q in\n%s", step.args, err, step.exitCode, step.want, text)
		}
	}
	// Go prefers the machine's own zones, so the run above cannot show that the program has them.
	if !bytes.Contains(read(t, program), []byte("Pacific/ChathamTZif")) {
		t.Error("the program does not embed the time zones")
	}
}
