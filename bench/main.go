// Command bench times the validator beside its peers, over many shapes of input and at scale.
// It checks every answer: a tool that misses a planted fault gets an error, not a time.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// A bench is one run of the benchmark.
type bench struct {
	ctx                  context.Context
	validator, scratch   string
	rows, hugeRows, runs int
	seed                 uint64
	filter               *regexp.Regexp
	out                  io.Writer
	failures             []error
}

func main() {
	launchIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	b := &bench{ctx: ctx, out: out}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.validator, "validator", "bin/validator", "the `program` to time")
	scratch := filepath.Join(os.TempDir(), "validator-bench")
	flags.StringVar(&b.scratch, "scratch", scratch, "the `folder` that keeps generated data between runs")
	flags.IntVar(&b.rows, "rows", 1_000_000, "the size of a data set; counts of files and tickets follow it")
	flags.IntVar(&b.hugeRows, "huge", 0, "also reconcile this many `rows` under scale, such as 50000000")
	flags.IntVar(&b.runs, "runs", 5, "the timed runs of each tool")
	flags.Uint64Var(&b.seed, "seed", 1, "the seed of all generated data")
	only := flags.String("only", "", "a `regexp` for the GROUP/NAME of the jobs; groups: peers, shapes, scale, servers")
	_ = flags.Parse(args) // it exits on an error
	if b.rows < 2000 || b.runs < 1 || flags.NArg() > 0 {
		return errors.New("give only flags, with -rows 2000 or more and -runs 1 or more")
	}
	b.filter, err = regexp.Compile(*only)
	if err != nil {
		return err
	}
	for _, path := range []*string{&b.validator, &b.scratch} {
		*path, err = filepath.Abs(*path)
		if err != nil {
			return err
		}
	}
	if err := b.unpackPeerScripts(); err != nil {
		return err
	}
	peers := b.chosen("peers", peerJobs)
	shapes := b.chosen("shapes", shapeJobs())
	scales := b.chosen("scale", b.scaleJobs())
	servers := b.chosenServers()
	if len(peers)+len(shapes)+len(scales)+len(servers) == 0 {
		return fmt.Errorf("no job matches %q", *only)
	}
	fmt.Fprintf(out, "%d rows, seed %d, %d cores, %s/%s. Times are medians of %d whole-process runs.\n",
		b.rows, b.seed, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, b.runs)
	b.printPeers(peers)
	b.printShapes(shapes)
	b.printScale(scales)
	b.printServers(servers)
	return errors.Join(append(b.failures, ctx.Err())...)
}

// A job makes its input, and says what to time on it.
type job struct {
	name    string
	prepare func(*bench) (trial, error)
}

// A trial is some tools that do the same work. The validator comes first.
type trial struct {
	tools []tool
	size  size
	// repeat multiplies the runs of a job that takes only milliseconds.
	repeat int
	// release, if set, frees what the trial holds.
	release func() error
}

func (b *bench) chosen(group string, jobs []job) []job {
	return slices.DeleteFunc(slices.Clone(jobs), func(j job) bool {
		return !b.filter.MatchString(group + "/" + j.name)
	})
}

// A missing error means that the machine lacks something. It is said in the table, and is no failure.
type missing string

func (m missing) Error() string { return "missing: " + string(m) }

// explain returns what a table says in place of a time, and notes a failure for the end of the run.
func (b *bench) explain(what string, err error) string {
	if absent, ok := errors.AsType[missing](err); ok {
		return "**" + absent.Error() + "**"
	}
	if b.ctx.Err() == nil {
		b.failures = append(b.failures, fmt.Errorf("%s: %w", what, err))
	}
	return "**error**"
}
