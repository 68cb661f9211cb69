//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// An ordeal is a project in which the real program meets trouble. out.json starts as an old pass.
type ordeal struct {
	*testing.T
	dir, temporary string
	env            []string
}

func newOrdeal(t *testing.T) *ordeal {
	t.Parallel()
	o := &ordeal{T: t, dir: t.TempDir(), temporary: t.TempDir()}
	o.env = append(gitEnvironment(o.dir), "TMPDIR="+o.temporary)
	o.write("c.cue", `contract_id: "c", version: "1.0.0", schema: id!: _`)
	o.write("keyed.cue",
		`contract_id: "c", version: "1.0.0", record_key: ["id"], field_mappings: [{source_path: "id"}]`)
	o.write("a.csv", "id\n1\n")
	o.write("b.csv", "id\n1\n")
	o.start("validator", "check", "a.csv", "--contract", "c.cue", "--output", "out.json").ends(0, "PASS")
	t.Cleanup(func() {
		left, _ := filepath.Glob(filepath.Join(o.temporary, "*"))
		unfinished, _ := filepath.Glob(filepath.Join(o.dir, ".validator-*"))
		if len(left)+len(unfinished) > 0 {
			t.Errorf("temporary files are left: %v %v", left, unfinished)
		}
	})
	return o
}

func (o *ordeal) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *ordeal) path(name string) string { return filepath.Join(o.dir, name) }

func (o *ordeal) write(name, content string) {
	o.must(os.WriteFile(o.path(name), []byte(content), 0o666))
}

// numbered returns a table of ids from 1, all of one width.
func numbered(rows int) string {
	text := []byte("id\n")
	for i := range rows {
		text = fmt.Appendf(text, "row-%09d\n", i+1)
	}
	return string(text)
}

// stored returns the verdict at out.json, which must be a whole report, or "" if there is none.
func (o *ordeal) stored() reports.Verdict {
	o.Helper()
	content, err := os.ReadFile(o.path("out.json"))
	if errors.Is(err, os.ErrNotExist) {
		return ""
	}
	report, err := reports.Decode(content)
	o.must(err)
	return report.Verdict
}

func (o *ordeal) wantStored(want reports.Verdict) {
	o.Helper()
	if o.stored() != want {
		o.Errorf("out.json holds the verdict %q, want %q", o.stored(), want)
	}
}

// until waits for a state that the program must reach.
func (o *ordeal) until(reached func() bool) {
	o.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !reached() {
		if time.Now().After(deadline) {
			o.Fatal("the program never got there")
		}
		time.Sleep(5 * time.Millisecond)
	}
}

type process struct {
	*exec.Cmd
	ordeal *ordeal
	said   bytes.Buffer
}

func (o *ordeal) prepare(argv ...string) *process {
	p := &process{Cmd: exec.CommandContext(o.Context(), argv[0], argv[1:]...), ordeal: o}
	p.Dir = o.dir
	p.Env = append(os.Environ(), o.env...)
	p.Stdout = &p.said
	p.Stderr = &p.said
	return p
}

func (o *ordeal) start(argv ...string) *process {
	p := o.prepare(argv...)
	o.must(p.Start())
	return p
}

func (p *process) ends(code int, words string) {
	p.ordeal.Helper()
	err := p.Wait()
	if p.ProcessState.ExitCode() != code || !strings.Contains(p.said.String(), words) {
		p.ordeal.Fatalf("%v, want exit code %d and %q in:\n%s", err, code, words, &p.said)
	}
}

func TestFullDisk(t *testing.T) {
	types, err := os.ReadFile("../../internal/source/parquet/testdata/types.parquet")
	if err != nil {
		t.Fatal(err)
	}
	const noCopy = "a private copy of the file cannot be made"
	for name, c := range map[string]struct {
		blocks     int // the cap on the size of a file
		args, says string
		stored     reports.Verdict
	}{
		"report":       {1, "check a.csv --contract c.cue", "out.json: the file cannot be written", ""},
		"private copy": {40, "check big.parquet --contract c.cue", noCopy, reports.Blocked},
		"database":     {40, "check big.db --contract c.cue", noCopy, reports.Blocked},
		"spill": {
			40, "reconcile big.csv same.csv --key id --memory-limit 1MiB",
			"a temporary file cannot be written", reports.Blocked,
		},
		"mismatches": {
			40, "reconcile big.csv a.csv --key id --mismatches list.csv",
			"list.csv: the file cannot be written", reports.Blocked,
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrdeal(t)
			o.write("big.csv", numbered(200_000))
			o.write("same.csv", numbered(200_000))
			o.write("big.db", numbered(10_000))
			o.write("big.parquet", strings.Repeat(string(types), 20))
			script := fmt.Sprintf("ulimit -f %d; exec validator %s --output out.json", c.blocks, c.args)
			o.start("sh", "-c", script).ends(3, c.says)
			o.wantStored(c.stored)
			if _, err := os.Stat(o.path("list.csv")); err == nil {
				t.Error("part of the list is left")
			}
		})
	}
}

func TestClosedStdout(t *testing.T) {
	o := newOrdeal(t)
	o.write("a.csv", "other\n1\n")
	reader, writer, err := os.Pipe()
	o.must(errors.Join(err, reader.Close()))
	defer writer.Close()
	p := o.prepare("validator", "check", "a.csv", "--contract", "c.cue", "--output", "out.json")
	p.Stdout = writer
	o.must(p.Start())
	p.ends(3, "broken pipe")
	o.wantStored(reports.Fail)
}

func TestManyRunsOntoOneOutput(t *testing.T) {
	o := newOrdeal(t)
	var runs []*process
	for i := range 6 {
		name := fmt.Sprint(i, ".csv")
		o.write(name, numbered(i+1))
		run := o.start("validator", "reconcile", name, "a.csv", "--key", "id",
			"--output", "out.json", "--mismatches", "list.csv")
		runs = append(runs, run)
	}
	for _, run := range runs {
		run.ends(1, "FAIL")
		if verdict := o.stored(); verdict != reports.Fail && verdict != "" { // a later run may have removed it
			t.Errorf("out.json holds the verdict %q", verdict)
		}
	}
	o.wantStored(reports.Fail)
}

func TestAPanicOnAnyGoroutineBlocks(t *testing.T) {
	for name, request := range map[string]reports.Request{
		"files": {Contract: "c.cue", Paths: []string{"a.csv"}},
		"sides": {Contract: "keyed.cue", Source: []string{"a.csv"}, Derived: []string{"b.csv"}},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrdeal(t)
			var said strings.Builder
			j := &judging{
				app: &app{
					stdout:     &said,
					stderr:     io.Discard,
					getenv:     func(string) string { return "set" },
					outputKind: reportFile,
				},
				root:   o.dir,
				output: "out.json",
				format: "text",
			}
			o.must(j.runPlan(t.Context(), request, func(options *validator.Options) (func(), error) {
				options.Progress = func(int) { panic("a private value") }
				return func() {}, nil
			}))
			text := said.String()
			if j.exitCode != 3 || !strings.Contains(text, "TestAPanicOnAnyGoroutineBlocks") ||
				strings.Contains(text, "private") {
				t.Errorf("exit code %d, and:\n%s", j.exitCode, text)
			}
			o.wantStored(reports.Blocked)
		})
	}
}

func TestNestingThatWouldOverflowAParser(t *testing.T) {
	o := newOrdeal(t)
	const head = `contract_id: "c", version: "1.0.0", x_text: "\(1) ) \((2)) \"", `
	o.write("deep.cue", head+"schema: "+strings.Repeat("a: ", 200_000)+"1")
	o.start("validator", "check", "a.csv", "--contract", "deep.cue").ends(3, "past the limit of 100000")
	o.write("long.cue", head+"schema: id!: _, x_list: ["+strings.Repeat("[-1], ", 20_000)+"]")
	o.start("validator", "check", "a.csv", "--contract", "long.cue").ends(0, "PASS")
	for name, key := range map[string]string{"deep.yaml": "id: ", "deep.toml": "id = "} {
		o.write(name, key+strings.Repeat("[", 20_000))
		p := o.start("validator", "check", name, "--contract", "c.cue")
		p.ends(3, "the limit depth cannot be raised past 10000")
	}
}
