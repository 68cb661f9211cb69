package receipt

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/reports"
)

const tailBytes = 8 << 10

// Run runs a command and returns its receipt. tree is the id of the git tree as it is just before.
// Whatever becomes of the command is in the receipt; an error means that its Name, Argv, Caps
// or Tests is unusable, and that it was not run.
func Run(ctx context.Context, run Runner, command Command, tree string) (*Receipt, error) {
	if _, err := Path(command.Name); err != nil {
		return nil, err
	}
	if len(command.Argv) == 0 {
		return nil, problemf(
			"the command %s names no program",
			command.Name,
		).WithHint(
			"give the program and its arguments",
		)
	}
	if caps := command.Caps; caps.Timeout < 0 || caps.CPU < 0 || caps.Memory < 0 {
		return nil, problemf(
			"the command %s has a negative cap",
			command.Name,
		).WithHint(
			"give a positive value, or leave the cap out",
		)
	}
	output := &recorder{hash: sha256.New(), echo: cmp.Or(command.Output, io.Discard)}
	command.Output, command.Stdout = output, nil
	var count func() (Tests, error)
	if command.Tests == Stdout {
		var results io.Writer
		results, count = watchStream()
		command.Stdout = io.MultiWriter(output, results)
	} else if command.Tests != "" {
		var err error
		count, err = watchFiles(command.Dir, command.Tests)
		if err != nil {
			return nil, err
		}
	}

	r := &Receipt{
		ReceiptFormat: Format,
		Name:          command.Name,
		Argv:          slices.Clone(command.Argv),
		Caps:          command.Caps,
		Tree:          tree,
	}
	r.Outcome = run(ctx, command)
	r.Output = output.summary()
	if count != nil {
		tests, err := count()
		if err != nil {
			tests = Tests{Unreadable: reports.Clip(err.Error(), 400)}
		}
		tests.From = command.Tests
		r.Tests = &tests
	}
	return r, nil
}

// A recorder keeps the digest and the end of what is written to it, from any goroutine.
type recorder struct {
	mutex sync.Mutex
	echo  io.Writer
	hash  hash.Hash
	bytes int64
	tail  []byte
}

func (r *recorder) Write(content []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	_, _ = r.echo.Write(content) // a closed terminal must not change what becomes of the command
	r.hash.Write(content)
	r.bytes += int64(len(content))
	r.tail = append(r.tail, content...)
	r.tail = r.tail[max(0, len(r.tail)-tailBytes):]
	return len(content), nil
}

func (r *recorder) summary() Output {
	return Output{
		SHA256: hex.EncodeToString(r.hash.Sum(nil)),
		Bytes:  r.bytes,
		Tail:   strings.ToValidUTF8(string(r.tail), "?"),
	}
}
