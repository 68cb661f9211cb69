package proc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary play the programs that tests need.
func TestMain(m *testing.M) {
	Supervise()
	switch os.Args[min(1, len(os.Args)-1)] {
	case "hold": // 100 MiB, for a time
		held := make([]byte, 100<<20)
		for i := 0; i < len(held); i += 4096 {
			held[i] = 1
		}
		pause, _ := time.ParseDuration(os.Args[2])
		time.Sleep(pause)
		runtime.KeepAlive(held)
	case "run": // a script, as the validator would
		fmt.Println(
			Run(context.Background(), Command{
				Argv:   []string{"sh", "-c", os.Args[2]},
				Dir:    "/",
				Output: os.Stdout,
			}).Status,
		)
	default:
		os.Exit(m.Run())
	}
}

// shell runs a script in which $0 is the test binary.
func shell(ctx context.Context, script string, caps Caps) (Outcome, string) {
	var output strings.Builder
	self, _ := os.Executable()
	outcome := Run(ctx, Command{Argv: []string{"sh", "-c", script, self}, Caps: caps, Output: &output})
	return outcome, output.String()
}

func alive(pid string) bool {
	_, err := os.Stat("/proc/" + pid)
	return err == nil
}

// strays starts processes that leave the group, lose their parent and hold the output open, and prints their ids.
const strays = `sleep 300 & echo $!; setsid sleep 300 & echo $!; (trap '' TERM HUP; setsid sleep 300 & echo $!); `

func wantGone(t *testing.T, output string) {
	t.Helper()
	pids := strings.Fields(output)
	if len(pids) != 3 {
		t.Fatalf("output %q", output)
	}
	for _, pid := range pids {
		if alive(pid) {
			t.Errorf("process %s is still there", pid)
		}
	}
}

func TestOutcomesAndNothingLeft(t *testing.T) {
	const spin = `sh -c 'i=0; while [ $i -lt 2000 ]; do i=$((i+1)); done'`
	cpu := Caps{CPU: 300 * time.Millisecond, Timeout: time.Minute}
	memory := func(mib int64) Caps { return Caps{Memory: mib << 20, Timeout: time.Minute} }
	for name, test := range map[string]struct {
		script string
		caps   Caps
		want   Outcome
	}{
		"green":                 {"cat; test ! -e /proc/$$/fd/3", Caps{}, exited(0)},
		"red":                   {"exit 3", Caps{}, exited(3)},
		"crash":                 {"ulimit -c 0; kill -SEGV $$", Caps{}, exited(139)},
		"signals its own group": {"kill 0", Caps{}, stopped("it received SIGTERM")},
		"timeout":               {"sleep 300", Caps{Timeout: 3 * time.Second}, overCap(CapTimeout)},
		"idle under caps":       {"sleep 0.5", Caps{CPU: 300 * time.Millisecond, Memory: 16 << 20}, exited(0)},
		"cpu of a daemon":       {"(setsid sh -c 'while :; do :; done' &); sleep 300", cpu, overCap(CapCPU)},
		"cpu of brief children": {"while :; do " + spin + "; done", cpu, overCap(CapCPU)},
		"cpu of brief orphans":  {"while :; do (setsid " + spin + " &) | cat; done", cpu, overCap(CapCPU)},
		"memory added up": {
			`for i in 1 2 3; do (setsid "$0" hold 5m &); done; sleep 300`, memory(250), overCap(CapMemory),
		},
		"memory for a moment":  {`"$0" hold 0s`, memory(99), overCap(CapMemory)},
		"memory under the cap": {`"$0" hold 200ms`, memory(500), exited(0)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, output := shell(t.Context(), strays+test.script, test.caps)
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
			wantGone(t, output)
		})
	}
}

func readLines(from io.Reader, count int) (text string) {
	lines := bufio.NewReader(from)
	for range count {
		line, _ := lines.ReadString('\n')
		text += line
	}
	return text
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	reader, writer := io.Pipe()
	started := make(chan string, 1)
	go func() {
		started <- readLines(reader, 3)
		cancel()
	}()
	command := Command{
		Argv:   []string{"sh", "-c", strays + "sleep 300"},
		Caps:   Caps{Timeout: time.Hour},
		Output: writer,
	}
	if got := Run(ctx, command); got != stopped("the run was interrupted") {
		t.Errorf("got %+v", got)
	}
	wantGone(t, <-started)
	if got := Run(ctx, command); got.Status != NotStarted {
		t.Errorf("got %+v", got)
	}
}

func TestNothingOutlivesAKilledValidator(t *testing.T) {
	validator := exec.Command("/proc/self/exe", "run", strays+"sleep 300")
	out, err := validator.StdoutPipe()
	if err != nil || validator.Start() != nil {
		t.Fatal("cannot start the test binary")
	}
	pids := readLines(out, 3)
	_ = validator.Process.Kill()
	_, _ = io.Copy(io.Discard, out) // ends with the supervisor
	_ = validator.Wait()
	wantGone(t, pids)
}

func TestLosingTheSupervisorIsNeverGreen(t *testing.T) {
	if got, _ := shell(t.Context(), "kill -KILL $PPID", Caps{}); got != stopped("its supervisor was killed") {
		t.Errorf("got %+v", got)
	}
}

func TestTheValidatorsEnvironmentIsOutOfReach(t *testing.T) {
	// It tries to read the environment of itself, its supervisor and the validator.
	const script = `echo "[$GITHUB_TOKEN]"
		for p in $$ $PPID $(cut -d')' -f2 /proc/$PPID/stat | cut -d' ' -f3); do
			cat /proc/$p/environ >/dev/null 2>&1; echo $?
		done`
	validator := exec.Command("/proc/self/exe", "run", script)
	validator.Env = append(os.Environ(), "GITHUB_TOKEN=made-up")
	if os.Geteuid() == 0 { // root may read everything
		validator.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	if out, err := validator.Output(); string(out) != "[]\n0\n1\n1\ngreen\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestPreflight(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"tool":   "#!/bin/sh\necho \"$1\" $PWD; echo noise >&2",
		"orphan": "#!/no/such/shell\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	relativePath := []string{"PATH=:.:../" + filepath.Base(dir)}
	const noInterpreter = "the program or its #! interpreter cannot be run: no such file or directory"
	for want, command := range map[string]Command{
		"it names no program":                                    {},
		"the folder to run it in does not exist":                 {Argv: []string{"true"}, Dir: "none"},
		`the program "tool" is not on PATH`:                      {Argv: []string{"tool"}, Env: relativePath},
		`the program "./none" does not exist`:                    {Argv: []string{"./none"}},
		strconv.Quote(os.DevNull) + " is not an executable file": {Argv: []string{os.DevNull}},
		noInterpreter: {Argv: []string{"./orphan"}},
	} {
		if got := Run(t.Context(), command); got.Status != NotStarted || got.Reason != want {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	t.Chdir("/")
	for _, program := range []string{"./tool", "tool"} {
		var stdout, stderr strings.Builder
		got := Run(t.Context(), Command{
			Argv:   []string{program, "a $b\xff"},
			Dir:    dir,
			Env:    []string{"PATH=" + dir},
			Stdout: &stdout,
			Output: &stderr,
		})
		if got != exited(0) || stdout.String() != "a $b\xff "+dir+"\n" || stderr.String() != "noise\n" {
			t.Errorf("%s: got %+v, %q, %q", program, got, &stdout, &stderr)
		}
	}
}
