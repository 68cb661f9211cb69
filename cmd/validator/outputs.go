package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// This file keeps two promises about --output and --mismatches. No input is ever replaced: only a file that
// validator itself wrote may be, and only if this run does not read it. And no old pass outlives a run that
// fails, is killed or is called wrongly.

// An output is a file that the command line asks for.
type output struct {
	name string // as it was typed
	kind fileKind
}

// outputs lists the files that this run is to write.
func (j *judging) outputs() []output {
	var all []output
	if j.output != "" {
		all = append(all, output{j.output, j.outputKind})
	}
	if j.mismatches != "" {
		all = append(all, output{j.mismatches, mismatchList})
	}
	return all
}

// A refusal is wrong usage that names an output which must stay as it is.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func refuseInput(name string) error {
	problem := usagef("%s is an input of this run, and would be overwritten", name)
	return refusal{problem.WithHint("write to another file, outside what is checked")}
}

// checkOutputs refuses outputs that are not ours to replace. It changes no file.
func (j *judging) checkOutputs() error {
	if j.output == os.DevNull {
		j.output = ""
	}
	if j.mismatches == os.DevNull {
		j.mismatches = ""
	}
	if j.output != "" && j.mismatches != "" && j.onDisk(j.output) == j.onDisk(j.mismatches) {
		return usagef("--output and --mismatches name one file")
	}
	for _, out := range j.outputs() {
		if err := j.checkOutput(out); err != nil {
			return err
		}
	}
	return nil
}

func (j *judging) checkOutput(out output) error {
	info, _ := os.Lstat(j.onDisk(out.name)) // other trouble shows when the file is written
	if info == nil {
		return nil
	}
	if j.isNamedAsInput(out.name) {
		return refuseInput(out.name)
	}
	// Replacing a link would leave its target as it was, and could remove /dev/stdout.
	if !info.Mode().IsRegular() {
		problem := usagef("%s is not a file that can be replaced", out.name)
		return refusal{problem.WithHint("name a file, not a link to one; for standard output, use --format json")}
	}
	if !out.kind.mayReplace(j.onDisk(out.name)) {
		problem := usagef("%s is not a %s of an earlier run, and would be overwritten", out.name, out.kind)
		return refusal{problem.WithHint("write to another file, or remove this one first")}
	}
	return nil
}

// isNamedAsInput reports whether another word of the command line leads to a file, as a path, pattern or location.
func (j *judging) isNamedAsInput(name string) bool {
	var named []string
	words := slices.Clone(j.line.inputs)
	for _, word := range j.line.inputs {
		words = append(words, source.ParseLocation(word).File)
	}
	for _, word := range words {
		matches, _ := filepath.Glob(j.onDisk(word)) // a word that is no pattern matches nothing
		named = append(named, word)
		for _, match := range matches {
			absolute, _ := filepath.Abs(match) // it fails only if the working folder is gone
			named = append(named, absolute)
		}
	}
	return j.isOneOf(named...)(name)
}

// isOneOf returns a test of whether a path leads to one of these files, by any spelling or link.
func (j *judging) isOneOf(paths ...string) func(string) bool {
	return func(name string) bool {
		target, err := os.Stat(j.onDisk(name))
		if err != nil {
			return false
		}
		return slices.ContainsFunc(paths, func(path string) bool {
			info, err := os.Stat(j.onDisk(path))
			return err == nil && os.SameFile(info, target)
		})
	}
}

// clearOutputs removes what an earlier run wrote, so that no old pass outlives a crash.
func (j *judging) clearOutputs(isInput func(name string) bool) error {
	if err := j.checkOutputs(); err != nil {
		return err
	}
	for _, out := range j.outputs() {
		if isInput(out.name) {
			return refuseInput(out.name)
		}
	}
	for _, out := range j.outputs() {
		if !j.exists(out.name) {
			continue
		}
		err := os.Remove(j.onDisk(out.name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return failure{unwritable(out.name, err)}
		}
	}
	return nil
}

// clearOutputsAround clears the outputs of a run whose inputs are known once load has returned.
//
// Loading contracts can take long enough for the process to be killed, so an old pass is emptied first. The
// file stays, for patterns to find, and gets its content back if the run turns out to read it.
func (j *judging) clearOutputsAround(load func() (isInput func(name string) bool)) error {
	report, content := j.earlierReport()
	isOldPass := report != nil && report.Verdict == reports.Pass
	if isOldPass {
		if err := j.write(j.output, nil); err != nil {
			return failure{err}
		}
	}
	isInput := load()
	if isOldPass && isInput(j.output) {
		if err := j.write(j.output, content); err != nil {
			return failure{err}
		}
	}
	return j.clearOutputs(isInput)
}

// replacing guards --output for a run whose inputs are known only once it has ended. An earlier report of the
// same kind is no input, and goes first. Any other report stays until it is known to be none.
func (j *judging) replacing(kind reports.Kind, run func() (*reports.Report, error)) (*reports.Report, error) {
	old, _ := j.earlierReport()
	switch {
	case old != nil && old.Kind == kind:
		if err := j.clearOutputs(j.isOneOf()); err != nil {
			return nil, err
		}
	case j.exists(j.output) && isEvidenceReport(j.output):
		return nil, refuseInput(j.output)
	}
	report, runErr := run()
	var inputs []string
	if runErr == nil {
		for _, binding := range report.Bindings {
			inputs = append(inputs, binding.Path)
		}
	}
	if err := j.clearOutputs(j.isOneOf(inputs...)); err != nil {
		return nil, err
	}
	return report, runErr
}

// isEvidenceReport reports whether a file is named like the report that a ticket's record points at.
func isEvidenceReport(name string) bool { return strings.HasSuffix(name, ".validator-report.json") }

// earlierReport returns the report that lies at --output with its bytes, or nil.
func (j *judging) earlierReport() (*reports.Report, []byte) {
	info, err := os.Lstat(j.onDisk(j.output))
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	content, _ := os.ReadFile(j.onDisk(j.output)) // one that cannot be read is no report
	report, err := reports.Decode(content)
	if err != nil {
		return nil, nil
	}
	return report, content
}

// clearAfterWrongUsage removes the outputs of an earlier run, which a script could take for those of this one.
func (a *app) clearAfterWrongUsage() error {
	if a.outputKind == draftFile {
		return nil
	}
	j := &judging{app: a, root: a.line.root, output: a.line.output, mismatches: a.line.mismatches}
	var failures []error
	for _, out := range j.outputs() {
		// The gate reads a ticket's evidence, though no word of its command line names it.
		mayBeRead := isEvidenceReport(out.name) && a.readsEvidence
		if !mayBeRead && j.exists(out.name) && j.checkOutput(out) == nil {
			failures = append(failures, unwritable(out.name, os.Remove(j.onDisk(out.name))))
		}
	}
	return errors.Join(failures...)
}
