package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A size is how much input a job has.
type size struct {
	Bytes, Values int
	// Binary formats are compared by values, since their bytes are not those of text.
	Binary bool
}

func (s size) plus(other size) size {
	return size{Bytes: s.Bytes + other.Bytes, Values: s.Values + other.Values, Binary: s.Binary || other.Binary}
}

// generated returns the scratch folder of a name, and fills it unless an earlier run has done so.
func (b *bench) generated(name string, fill func(dir string) (size, error)) (dir string, input size, err error) {
	folder := regexp.MustCompile(`\W+`).ReplaceAllString(name, "-")
	dir = filepath.Join(b.scratch, fmt.Sprintf("%d-rows-seed-%d", b.rows, b.seed), folder)
	marker := dir + ".json"
	if text, err := os.ReadFile(marker); err == nil {
		return dir, input, json.Unmarshal(text, &input)
	}
	if err := errors.Join(b.ctx.Err(), os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return dir, input, err
	}
	input, err = fill(dir)
	if err != nil {
		return dir, input, err
	}
	text, err := json.Marshal(input)
	return dir, input, errors.Join(err, os.WriteFile(marker, text, 0o644))
}

func writeFile(dir, name, text string) error {
	path := filepath.Join(dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

// setUp runs a command that is not timed, and must succeed.
func (b *bench) setUp(dir string, argv ...string) error {
	c := exec.CommandContext(b.ctx, argv[0], argv[1:]...)
	c.Dir = dir
	output, err := c.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return missing(argv[0] + " is not on the PATH")
	}
	if err != nil {
		return fmt.Errorf("%v: %w\n%.1500s", argv, err, output)
	}
	return nil
}
