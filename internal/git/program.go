package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/reports"
)

const (
	brokenHint  = "repair or remove that .git, or clone the repository again"
	partialHint = "this partial clone lacks some files: clone without --filter (in " +
		"actions/checkout, without filter and sparse-checkout)"
)

// nullDevice is spelled this way on Windows too: git understands it there, and some builds die on NUL.
const nullDevice = "/dev/null"

// overrides outrank every configuration file.
var overrides = []string{
	"-c", "core.hooksPath=" + nullDevice,
	"-c", "core.fsmonitor=false",
	"-c", "core.useReplaceRefs=false",
	"-c", "core.commitGraph=false",
	"-c", "core.warnAmbiguousRefs=true",
	"-c", "advice.graftFileDeprecated=false",
}

// inherited lists the prefixes of the GIT_ variables that are passed on to git: those that say where its programs
// and settings are, and how to reach a server. The others could send it to another repository.
var inherited = []string{
	"GIT_EXEC_PATH=",
	"GIT_CONFIG_",
	"GIT_SSH",
	"GIT_SSL_",
	"GIT_PROXY_",
	"GIT_ASKPASS=",
	"GIT_ALLOW_PROTOCOL=",
}

func userEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable)
		return strings.HasPrefix(variable, "GIT_") &&
			!slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(env, "LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+nullDevice,
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
}

// A program is git with a folder and an environment to run in.
type program struct {
	ctx context.Context
	dir string
	env []string
	// trust lets git read a working tree that another user owns.
	trust []Setting
}

func (p program) with(env ...string) program {
	p.env = slices.Concat(p.env, env)
	return p
}

// A call is one run of git.
type call struct {
	*exec.Cmd
	ctx    context.Context
	verb   string
	stderr bytes.Buffer
}

func (p program) call(args ...string) *call {
	options := overrides
	for _, setting := range p.trust {
		options = slices.Concat(options, []string{"-c", setting.Key + "=" + setting.Value})
	}
	c := &call{Cmd: exec.CommandContext(p.ctx, "git", slices.Concat(options, args)...), ctx: p.ctx, verb: args[0]}
	c.Dir = p.dir
	c.Env = p.env
	c.Stderr = &c.stderr
	c.WaitDelay = 10 * time.Second // a transport helper may outlive git and hold its pipes
	return c
}

// stream starts the call and returns its output.
func (c *call) stream() (io.Reader, error) {
	out, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	return out, c.explain(err)
}

func (p program) output(input string, args ...string) (string, error) {
	c := p.call(args...)
	c.Stdin = strings.NewReader(input)
	var out strings.Builder
	c.Stdout = &out
	err := c.Run()
	return out.String(), c.explain(err)
}

func (p program) line(args ...string) (string, error) {
	out, err := p.output("", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// records returns output whose items each end in a NUL.
func (p program) records(input string, args ...string) ([]string, error) {
	out, err := p.output(input, args...)
	return terminated(out, "\x00"), err
}

func terminated(text, end string) []string {
	items := strings.Split(text, end)
	return items[:len(items)-1]
}

// ask runs a command that exits with 1 to say no.
func (p program) ask(args ...string) (answer string, yes bool, err error) {
	c := p.call(args...)
	out, err := c.Output()
	if c.ProcessState.ExitCode() == 1 && c.stderr.Len() == 0 && p.ctx.Err() == nil {
		return "", false, nil
	}
	return strings.TrimSuffix(string(out), "\n"), err == nil, c.explain(err)
}

// explain words a failure of the call, without absolute paths.
func (c *call) explain(err error) error {
	if err == nil {
		return nil // the call may still be running, and writing to stderr
	}
	said := strings.Join(strings.Fields(strings.ReplaceAll(c.stderr.String(), c.Dir, ".")), " ")
	switch {
	case c.ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", c.verb, c.ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return problemf("the project is in a git repository, but the git program was not found").
			WithHint("install git 2.39 or later and put it on PATH")
	case strings.Contains(said, "dubious ownership"):
		return problemf("git refuses this repository because another user owns it").
			WithHint("if you trust it, run `git config --global --add safe.directory \"$PWD\"` at its top")
	case strings.Contains(said, "not a git repository"), strings.Contains(said, "invalid gitfile"):
		return problemf("there is a .git, but git cannot read it as a repository").WithHint(brokenHint)
	case strings.Contains(said, "promisor remote"):
		return problemf("git %s needs an object that is not in this clone", c.verb).WithHint(partialHint)
	case said == "":
		said = err.Error()
	}
	return problemf("git %s failed: %s", c.verb, reports.Clip(strings.TrimPrefix(said, "fatal: "), 1000))
}

// quote spells a path as git reads it where a line or a colon would end it.
func quote(name string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(name) + `"`
}
