package tree

import (
	"io"
	"io/fs"
	"os"

	"github.com/validator/validator/reports"
)

// StandardInput is the path that stands for standard input. No file is read under that name.
const StandardInput = "-"

// A Piped file is the copy of a pipe. Its binding says so.
type Piped interface {
	fs.File
	Piped()
}

// IsPipe reports whether a typed path leads to a pipe. It does not open it, which would end the writer's wait.
func (d Unconfined) IsPipe(name string) bool {
	info, err := os.Stat(d.onDisk(name))
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// OpenPipe opens a pipe, and waits for its writer.
func (d Unconfined) OpenPipe(name string) (io.ReadCloser, error) {
	pipe, err := os.Open(d.onDisk(name))
	if err != nil {
		return nil, explain(name, err)
	}
	return pipe, nil
}

func errNoStandardInput() error {
	hint := "only a location on the command line, such as csv:-, reads it; to replay a run, save its data to a file"
	return reports.Problemf(reports.Position{Path: StandardInput}, "standard input cannot be read here").WithHint(hint)
}
