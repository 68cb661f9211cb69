package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	module      = "github.com/validator/validator"
	mainPackage = "./cmd/validator"
)

// completionFiles names the completion script of each shell, as that shell looks for it.
var completionFiles = []struct{ shell, name string }{
	{"bash", "validator.bash"},
	{"fish", "validator.fish"},
	{"powershell", "validator.ps1"},
	{"zsh", "_validator"},
}

// A builder compiles the source into a scratch folder.
type builder struct{ source, scratch string }

// goTool runs go for a platform, with each setting pinned that would change the bytes of a program.
func (b builder) goTool(target platform, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Dir = b.source
	command.Env = append(
		command.Environ(),
		"GOOS="+target.os,
		"GOARCH="+target.arch,
		"CGO_ENABLED=0",
		"GOAMD64=v1",
		"GOARM64=v8.0",
		"GOFLAGS=-mod=readonly -trimpath",
		"GOWORK=off",
		"GOEXPERIMENT=",
		"GOFIPS140=off",
	)
	return output(command)
}

func output(command *exec.Cmd) ([]byte, error) {
	var stderr strings.Builder
	command.Stderr = &stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%v: %w\n%s", command, err, &stderr)
	}
	return text, nil
}

func (b builder) build(target platform, flags ...string) (path string, err error) {
	path = filepath.Join(b.scratch, "validator")
	if target.os == "windows" {
		path += ".exe"
	}
	_, err = b.goTool(target, slices.Concat([]string{"build", "-o", path}, flags, []string{mainPackage})...)
	return path, err
}

// describe asks a build for this machine for its shell completions and its version, which is
// therefore the one that `go install` gives the same commit.
func (b builder) describe() (version string, completions []file, err error) {
	program, err := b.build(platform{runtime.GOOS, runtime.GOARCH}, "-ldflags=-s")
	if err != nil {
		return "", nil, err
	}
	for _, completion := range completionFiles {
		script, err := output(exec.Command(program, "completion", completion.shell))
		if err != nil {
			return "", nil, err
		}
		completions = append(completions, file{name: "completions/" + completion.name, mode: 0o644, content: script})
	}
	line, err := output(exec.Command(program, "version"))
	return strings.TrimSpace(strings.TrimPrefix(string(line), "validator ")), completions, err
}

func (b builder) program(target platform, version string) (file, error) {
	path, err := b.build(target, "-buildvcs=false", "-ldflags=-s -X "+module+"/reports.release="+version)
	if err != nil {
		return file{}, err
	}
	content, err := os.ReadFile(path)
	return file{name: filepath.Base(path), mode: 0o755, content: content}, err
}
