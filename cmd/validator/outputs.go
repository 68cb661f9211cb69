package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/cmd/internal/difflist"
	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/reports"
)

// onDisk returns where a path that the caller typed lies.
func (j *judging) onDisk(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(j.root, name)
}

// outputIfPlaced returns --output unless it lies in the project root, for a run whose root is not there.
func (j *judging) outputIfPlaced() string {
	if filepath.IsAbs(j.output) {
		return j.output
	}
	return ""
}

// earlierReport returns the report that lies at --output, or nil.
func (j *judging) earlierReport() *reports.Report {
	if info, err := os.Lstat(j.onDisk(j.output)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(j.onDisk(j.output)) // one that cannot be read is no report
	report, err := reports.Decode(content)
	if err != nil {
		return nil
	}
	return report
}

// clearOutputs removes what an earlier run wrote, so that no old pass outlives a crash. It refuses to touch an input.
func (j *judging) clearOutputs(isInput func(name string) bool) error {
	if j.output != "" && j.mismatches != "" && j.onDisk(j.output) == j.onDisk(j.mismatches) {
		return usagef("--output and --mismatches name one file")
	}
	for _, name := range []*string{&j.output, &j.mismatches} {
		if *name == os.DevNull {
			*name = ""
		}
		// Replacing a link would leave its target as it was, and could remove /dev/stdout.
		info, err := os.Lstat(j.onDisk(*name))
		switch {
		case *name == "" || err != nil:
		case isInput(*name):
			return usagef(
				"%s is an input of this run, and would be overwritten",
				*name,
			).WithHint(
				"write to another file, outside what is checked",
			)
		case !info.Mode().IsRegular():
			return usagef(
				"%s is not a file that can be replaced",
				*name,
			).WithHint(
				"name a file, not a link to one; for standard output, use --format json",
			)
		default:
			if err := os.Remove(j.onDisk(*name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return failure{unwritable(*name, err)}
			}
		}
	}
	return nil
}

func (j *judging) create(name string) (*atomicfile.File, error) {
	folder, base := filepath.Split(j.onDisk(name))
	if err := os.MkdirAll(filepath.Clean(folder), 0o777); err != nil {
		return nil, err
	}
	return atomicfile.Create(filepath.Clean(folder), base)
}

func (j *judging) write(name string, content []byte) error {
	file, err := j.create(name)
	if err != nil {
		return unwritable(name, err)
	}
	defer file.Discard()
	_, err = file.Write(content)
	if err == nil {
		err = file.Commit()
	}
	return unwritable(name, err)
}

func unwritable(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return reports.Problemf(
		reports.Position{Path: name},
		"the file cannot be written: %v",
		err,
	).WithHint(
		"check the folder's permissions and free space",
	)
}

func (j *judging) addMismatchesFlag(command *cobra.Command) {
	command.Flags().StringVar(
		&j.mismatches,
		"mismatches",
		"",
		"write every differing, missing and orphaned row to this CSV `file`",
	)
}

// differences is the file that --mismatches asks for.
type differences struct {
	*judging
	list *difflist.List
}

func (d *differences) add(kind reconcile.Difference, violation reports.Violation) {
	if d.list != nil {
		d.list.Add(kind, violation)
	}
}

// during writes the file while run runs. A run that compared nothing leaves none, since an empty list would
// read as a pass.
func (d *differences) during(ctx context.Context, run func() (*reports.Report, error)) (*reports.Report, error) {
	if d.mismatches == "" {
		return run()
	}
	file, err := d.create(d.mismatches)
	if err != nil {
		return nil, failure{unwritable(d.mismatches, err)}
	}
	defer file.Discard()
	defer context.AfterFunc(ctx, file.Discard)() // an interrupted run may not be waited for
	d.list = difflist.New(file, !d.inCI())
	report, err := run()
	if err != nil || report.Counts == nil {
		return report, err
	}
	if err = d.list.Flush(); err == nil {
		err = file.Commit()
	}
	if err != nil {
		return nil, failure{unwritable(d.mismatches, err)}
	}
	return report, nil
}
