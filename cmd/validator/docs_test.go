package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)(?:^<!-- file: (\\S+) -->\n)?^```(\\w*)\n(.*?)^```$")
	pageLink    = regexp.MustCompile(`\]\(([^)#:]+)[#)]`)
	neededTools = regexp.MustCompile(`<!-- needs: (.*) -->`)
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

func pages(t *testing.T) (all []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/guides/*.md", "examples/*/README.md"} {
		found, err := filepath.Glob("../../" + pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no pages at %s: %v", pattern, err)
		}
		all = append(all, found...)
	}
	return all
}

// TestDocs runs each page's console blocks as one shell session, in a copy of the examples.
// The commands of its sh blocks cannot all run here, so only their flags are checked.
func TestDocs(t *testing.T) {
	for _, page := range pages(t) {
		name := strings.TrimPrefix(filepath.ToSlash(page), "../../")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			prose := fencedBlock.ReplaceAllString(string(content), "")
			for _, link := range pageLink.FindAllStringSubmatch(prose, -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
					t.Errorf("the link to %s is broken", link[1])
				}
			}
			var s session
			for _, block := range fencedBlock.FindAllStringSubmatch(string(content), -1) {
				s.add(t, block[1], block[2], block[3])
			}
			if len(s.wanted) == 0 {
				return
			}
			for _, needed := range neededTools.FindAllStringSubmatch(string(content), -1) {
				needTools(t, strings.Fields(needed[1])...)
			}
			s.run(t, strings.TrimSuffix(name, "README.md"))
		})
	}
}

// needTools skips a test on a machine that lacks a program, but never in CI.
func needTools(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		_, err := exec.LookPath(name)
		if err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		if err != nil {
			t.Skip(name + " is not on PATH")
		}
	}
}

// toolEnvironment gives the programs that a test starts a home of their own, and Go the cache that it has filled.
func toolEnvironment(t *testing.T) []string {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GOCACHE=" + strings.TrimSpace(string(cache))}
}

// A session is a shell script, and the output that each of its commands must show.
type session struct {
	script   string
	commands []string
	wanted   [][]string
}

const nextCommand = "@@ next command"

func (s *session) add(t *testing.T, file, language, body string) {
	if file != "" {
		const write = "mkdir -p %s; cat > %s <<'END OF FILE'\n%sEND OF FILE\n"
		s.script += fmt.Sprintf(write, filepath.Dir(file), file, body)
	}
	for line := range strings.Lines(body) {
		line = strings.TrimSuffix(line, "\n")
		command, typed := strings.CutPrefix(line, "$ ")
		switch {
		case language == "sh" && strings.HasPrefix(line, "validator "):
			checkFlags(t, line)
		case language != "console":
			// Only a console block is run.
		case typed:
			s.script += "echo " + nextCommand + "\n" + command + "\n"
			s.commands = append(s.commands, command)
			s.wanted = append(s.wanted, nil)
		default:
			s.wanted[len(s.wanted)-1] = append(s.wanted[len(s.wanted)-1], line)
		}
	}
}

func checkFlags(t *testing.T, line string) {
	line, _, _ = strings.Cut(line, " #")
	a := &app{stdout: io.Discard, stderr: io.Discard}
	root := a.commandTree()
	root.InitDefaultCompletionCmd()
	command, args, err := root.Find(shellWord.FindAllString(line, -1)[1:])
	if err == nil {
		err = command.ParseFlags(args)
	}
	if err == nil && command == root {
		err = root.ValidateArgs(root.Flags().Args())
	}
	if err != nil {
		t.Errorf("%s: %v", line, err)
	}
}

func (s *session) run(t *testing.T, folder string) {
	if runtime.GOOS == "windows" {
		t.Skip("the sessions are for a POSIX shell")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", s.script)
	shell.Dir = t.TempDir()
	if strings.Contains(folder+s.script, "examples/") {
		if err := os.CopyFS(filepath.Join(shell.Dir, "examples"), os.DirFS("../../examples")); err != nil {
			t.Fatal(err)
		}
	}
	shell.Env = append(gitEnvironment(shell.Dir), toolEnvironment(t)...)
	if strings.HasPrefix(folder, "examples/") {
		shell.Dir = filepath.Join(shell.Dir, folder)
	}
	output, _ := shell.CombinedOutput() // a page may end on a command that fails
	outputs := strings.Split(string(output), nextCommand+"\n")[1:]
	if len(outputs) != len(s.commands) {
		t.Fatalf("the session ended early:\n%s", output)
	}
	for i, command := range s.commands {
		if !shows(outputs[i], s.wanted[i]) {
			t.Errorf("$ %s\n%s\nThe page shows:\n%s", command, outputs[i], strings.Join(s.wanted[i], "\n"))
		}
	}
}

// shows reports whether output starts with the wanted lines, among which … stands for any. With none wanted, it
// must be empty.
func shows(output string, wanted []string) bool {
	lines := strings.Split(output, "\n")
	skipping := false
	for _, line := range wanted {
		if line == "…" {
			skipping = true
			continue
		}
		at := slices.Index(lines, line)
		if at < 0 || at > 0 && !skipping {
			return false
		}
		lines = lines[at+1:]
		skipping = false
	}
	return len(wanted) > 0 || output == ""
}
