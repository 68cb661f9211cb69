//go:build !race && unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	launchIfAsked()
	os.Exit(m.Run())
}

func TestBenchmark(t *testing.T) {
	scratch := t.TempDir()
	validator := filepath.Join(scratch, "validator")
	if output, err := exec.Command("go", "build", "-o", validator, "../cmd/validator").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	bench := func(t *testing.T, args ...string) (string, error) {
		var out strings.Builder
		common := []string{"-validator", validator, "-scratch", scratch, "-rows", "2000", "-runs", "1", "-seed", "7"}
		err := run(t.Context(), append(common, args...), &out)
		return out.String(), err
	}

	t.Run("every shape gets its planted answer", func(t *testing.T) {
		out, err := bench(t, "-only", "^(shapes|scale)/")
		if err != nil || os.Getenv("CI") == "true" && strings.Contains(out, "missing") {
			t.Fatalf("%v\n%s", err, out)
		}
		for _, j := range append(shapeJobs(), job{name: "20000"}) {
			if !strings.Contains(out, "| "+j.name+" |") {
				t.Errorf("no row for %s in\n%s", j.name, out)
			}
		}
	})

	t.Run("each way to compare in PostgreSQL finds the planted faults", func(t *testing.T) {
		out, err := bench(t, "-only", "^servers/PostgreSQL")
		isMeasured := strings.Count(out, " | joined | ") == 3
		if err != nil || os.Getenv("CI") == "true" && !isMeasured {
			t.Fatalf("%v\n%s", err, out)
		}
	})

	t.Run("faults that are not found give an error and no time", func(t *testing.T) {
		if _, err := bench(t, "-only", "keyless"); err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(scratch, "2000-rows-seed-7", "keyless")
		source, err := os.ReadFile(filepath.Join(dir, "source.csv"))
		if err == nil {
			err = writeFile(dir, "derived.csv", strings.Replace(string(source), "K-", "X-", 1))
		}
		if err != nil {
			t.Fatal(err)
		}
		out, err := bench(t, "-only", "keyless")
		if err == nil || !strings.Contains(err.Error(), "keyless: validator: counts: got") ||
			!strings.Contains(out, "| **error** |") {
			t.Errorf("%v\n%s", err, out)
		}
	})

	// A peer that is not installed is said to be missing. The validator's own answer is checked all the same.
	t.Run("the peers' jobs need nothing from outside the repository", func(t *testing.T) {
		out, err := bench(t, "-only", "^peers/")
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		for _, j := range peerJobs {
			needsAProgram := strings.Contains(j.name, "Parquet") || j.name == "PostgreSQL"
			if !needsAProgram && !regexp.MustCompile(`\| `+j.name+` \| validator \| \d`).MatchString(out) {
				t.Errorf("no time for %s in\n%s", j.name, out)
			}
		}
	})
}

func TestAMissingPeerIsSaid(t *testing.T) {
	b := newTestBench(t)
	_, err := b.execute(command{argv: []string{"no-such-peer"}})
	if b.explain("job", err) != "**missing: no-such-peer is not on the PATH**" || len(b.failures) > 0 {
		t.Error(err)
	}
}

func newTestBench(t *testing.T) *bench {
	return &bench{ctx: t.Context(), scratch: t.TempDir(), runs: 1}
}

func TestAPeerThatMissesItsProbeIsNotTimed(t *testing.T) {
	probed := func(output string, check func(answer) error) tool {
		return tool{
			timed: command{argv: []string{"true"}, check: succeeds},
			probe: &command{argv: []string{"echo", output}, check: check},
		}
	}
	results, _ := newTestBench(t).measure(job{prepare: func(*bench) (trial, error) {
		return trial{tools: []tool{
			probed("10 invalid", says(0, "10 invalid")),
			probed("110 invalid", says(0, "10 invalid")),
			probed("fail: a fail: b", lists(0, `fail: (\w)`, []string{"a"})),
		}}, nil
	}})
	for i, r := range results {
		if right := i == 0; (r.err == nil) != right || (r.PeakBytes > 0) != right {
			t.Errorf("tool %d: %+v, %v", i, r.usage, r.err)
		}
	}
}

func TestPermuteScattersEveryPositionOnce(t *testing.T) {
	for _, n := range []int{1000, 1024, 1025} {
		seen := map[int]bool{}
		ascending := 0
		for position := range n {
			at := permute(3, position, n)
			seen[min(at, n-1)] = true
			if at < permute(3, (position+1)%n, n) {
				ascending++
			}
		}
		if len(seen) != n || ascending < n*2/5 || ascending > n*3/5 {
			t.Errorf("of %d positions, %d are reached and %d ascend", n, len(seen), ascending)
		}
	}
}
