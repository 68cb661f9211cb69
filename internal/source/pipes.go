package source

import (
	"io"
	"io/fs"
	"slices"

	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Pipes is a project root that also serves standard input and the pipes that a caller named. Each was
// copied to its end, so a run can read it as often as it needs to.
type Pipes struct {
	tree.Unconfined
	copies map[string]*stream.PrivateCopy
	// redirected describes the file that standard input is, as after "< orders.csv". It is nil for a pipe.
	redirected fs.FileInfo
}

// SpoolPipes copies every pipe that has a format before it, as in csv:- or csv:/dev/fd/63. Any other
// pipe stays refused, since it might never end. The caller must Release the result.
func SpoolPipes(root tree.Unconfined, locations []string, stdin io.Reader) (*Pipes, error) {
	files := tree.New(root, nil)
	var names []string
	for _, text := range locations {
		location := ParseLocation(text).In(files)
		isPipe := isStandardInput(location.File) || root.IsPipe(location.File)
		if location.Format != "" && isPipe && !slices.Contains(names, pipeName(location.File)) {
			names = append(names, pipeName(location.File))
		}
	}
	// One writer may feed several pipes, so they are read side by side.
	copies := make([]*stream.PrivateCopy, len(names))
	err := parallel.Run(len(names), func(i int) (err error) {
		copies[i], err = spool(root, names[i], stdin)
		return reports.InFile(names[i], err)
	})
	pipes := &Pipes{Unconfined: root, copies: map[string]*stream.PrivateCopy{}, redirected: fileBehind(stdin)}
	for i, name := range names {
		if copies[i] != nil {
			pipes.copies[name] = copies[i]
		}
	}
	if err != nil {
		pipes.Release()
		return nil, err
	}
	return pipes, nil
}

func isStandardInput(name string) bool {
	return name == tree.StandardInput || name == "/dev/stdin" || name == "/dev/fd/0"
}

// pipeName gives standard input one name, so that it is copied once.
func pipeName(name string) string {
	if isStandardInput(name) {
		return tree.StandardInput
	}
	return name
}

// fileBehind describes a reader that is a regular file, and returns nil for any other.
func fileBehind(stdin io.Reader) fs.FileInfo {
	file, isFile := stdin.(fs.File)
	if !isFile {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

func spool(root tree.Unconfined, name string, stdin io.Reader) (*stream.PrivateCopy, error) {
	if isStandardInput(name) {
		return stream.NewPrivateCopy(stdin)
	}
	pipe, err := root.OpenPipe(name)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	return stream.NewPrivateCopy(pipe)
}

// OpenTyped implements tree.Opener.
func (p *Pipes) OpenTyped(name string) (fs.File, error) {
	private, isPipe := p.copies[pipeName(name)]
	if !isPipe {
		return p.Unconfined.OpenTyped(name)
	}
	info, err := private.Stat()
	// The copy of a whole file answers as that file, so that it cannot be taken for other data.
	if isStandardInput(name) && p.redirected != nil && p.redirected.Size() == private.Size {
		info = p.redirected
	}
	return spooled{io.NewSectionReader(private, 0, private.Size), info}, err
}

// Release deletes the copies. It leaves the root open.
func (p *Pipes) Release() {
	for _, private := range p.copies {
		private.Remove()
	}
}

// spooled is one reading of a pipe's copy. It is a tree.Piped.
type spooled struct {
	io.Reader
	info fs.FileInfo
}

func (s spooled) Stat() (fs.FileInfo, error) { return s.info, nil }
func (spooled) Close() error                 { return nil }
func (spooled) Piped()                       {}
