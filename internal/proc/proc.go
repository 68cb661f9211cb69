// Package proc runs a user's command under caps that cover every process it starts.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// grace is how long clearing up after a command may take.
const grace = 5 * time.Second

var errTimeout = errors.New("timeout")

// A job is a command that has passed preflight. Its fields are exported for gob.
type job struct {
	Path, Dir string // absolute
	Argv, Env []string
	CPU       time.Duration
	Memory    int64
}

// Run is a [Runner]. The command has no standard input and no terminal. A nil Env is this
// program's environment after [Scrub]; any other is used as it is. However the command ends,
// and also when ctx does, everything that it started is killed before Run returns.
func Run(ctx context.Context, command Command) Outcome {
	j, err := preflight(command)
	if err != nil {
		return notStarted(err)
	}
	if ctx.Err() != nil {
		return notStarted(errors.New("the run was interrupted"))
	}
	if command.Caps.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, command.Caps.Timeout, errTimeout)
		defer cancel()
	}
	stdout := command.Stdout
	if stdout == nil {
		stdout = command.Output
	}
	outcome := j.run(ctx, stdout, command.Output)
	switch {
	case outcome.Status != Killed || outcome.KilledBy != "" || ctx.Err() == nil:
		return outcome
	case errors.Is(context.Cause(ctx), errTimeout):
		return overCap(CapTimeout)
	default:
		return stopped("the run was interrupted")
	}
}

func preflight(command Command) (*job, error) {
	if len(command.Argv) == 0 {
		return nil, errors.New("it names no program")
	}
	if !measuresUse && (command.Caps.CPU > 0 || command.Caps.Memory > 0) {
		return nil, fmt.Errorf("cpu and memory caps cannot be enforced on %s: leave them out, or run it on Linux",
			runtime.GOOS)
	}
	dir, err := filepath.Abs(command.Dir)
	info, statErr := os.Stat(dir)
	if err != nil || statErr != nil || !info.IsDir() {
		return nil, errors.New("the folder to run it in does not exist")
	}
	env := command.Env
	if env == nil {
		env = Scrub(os.Environ())
	}
	path, err := findProgram(command.Argv[0], dir, env)
	return &job{
		Path:   path,
		Dir:    dir,
		Argv:   command.Argv,
		Env:    slices.Concat(env, []string{"PWD=" + dir}),
		CPU:    command.Caps.CPU,
		Memory: command.Caps.Memory,
	}, err
}

// findProgram looks where the command would: in its folder and on its own PATH. It skips relative
// entries of PATH, through which a file in the project could stand in for a tool.
func findProgram(name, dir string, env []string) (string, error) {
	if filepath.Base(name) != name {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, name)
		}
		path, err := exec.LookPath(path)
		if errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("the program %q does not exist", name)
		} else if err != nil {
			return "", fmt.Errorf("%q is not an executable file", name)
		}
		return path, nil
	}
	var search string
	for _, variable := range env {
		key, value, _ := strings.Cut(variable, "=")
		if key == "PATH" || runtime.GOOS == "windows" && strings.EqualFold(key, "PATH") {
			search = value
		}
	}
	for _, folder := range filepath.SplitList(search) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path, nil
		}
	}
	return "", fmt.Errorf("the program %q is not on PATH", name)
}

func (j *job) command(stdout, stderr io.Writer) *exec.Cmd {
	return &exec.Cmd{
		Path:      j.Path,
		Args:      j.Argv,
		Dir:       j.Dir,
		Env:       j.Env,
		Stdout:    stdout,
		Stderr:    stderr,
		WaitDelay: grace,
	}
}

// exceeded returns the cap that a measure of use is over, if any.
func (j *job) exceeded(cpu time.Duration, memory int64) Cap {
	switch {
	case j.Memory > 0 && memory > j.Memory:
		return CapMemory
	case j.CPU > 0 && cpu > j.CPU:
		return CapCPU
	default:
		return ""
	}
}

func exited(code int) Outcome {
	if code == 0 {
		return Outcome{Status: Green}
	}
	return Outcome{Status: Red, ExitCode: code}
}

func overCap(exceeded Cap) Outcome {
	return Outcome{Status: Killed, ExitCode: -1, KilledBy: exceeded}
}

func stopped(reason string) Outcome {
	return Outcome{Status: Killed, ExitCode: -1, Reason: reason}
}

func notStarted(err error) Outcome {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok { // it holds an absolute path
		err = fmt.Errorf("the program or its #! interpreter cannot be run: %w", pathError.Err)
	}
	return Outcome{Status: NotStarted, ExitCode: -1, Reason: err.Error()}
}
