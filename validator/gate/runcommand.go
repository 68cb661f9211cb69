package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence/receipt"
)

// A CommandRequest says which command [RunCommand] runs.
type CommandRequest struct {
	Name string
	Argv []string
	// Dir is the project root, where the command runs.
	Dir string
	// Timeout, CPU and Memory, in bytes, cap the command and all that it starts. Zero is no cap.
	Timeout, CPU time.Duration
	Memory       int64
	// Tests says where the command leaves its test results: "stdout", or a path or pattern inside Dir.
	Tests string
	// Output receives what the command prints.
	Output io.Writer
	// Receipt is the path by which the report names the receipt.
	Receipt string
}

// A CommandError means that a CommandRequest is unusable, so nothing was run.
type CommandError struct{ error }

func (e CommandError) Unwrap() error { return e.error }

// ReceiptPath returns where the gate looks for the receipt of a command. It fails for an unusable name.
func ReceiptPath(name string) (string, error) { return receipt.Path(name) }

// Supervise must be the first call in the main function of a program that runs commands. On Linux a command is
// watched by a second copy of the program: in that copy Supervise never returns, and elsewhere it returns at once.
func Supervise() { proc.Supervise() }

// ProcessRunner returns the Runner for Options that starts each command as a process, under its caps.
// The program must have called [Supervise].
func ProcessRunner() proc.Runner { return proc.Run }

// RunCommand runs a command under its caps. It returns the report on it, and the receipt for the caller to store.
// The program must have called [Supervise].
func RunCommand(ctx context.Context, request CommandRequest) (*reports.Report, []byte, error) {
	treeID, err := workTreeID(ctx, request.Dir)
	if err != nil {
		return nil, nil, err
	}
	command := receipt.Command{
		Name:   request.Name,
		Argv:   request.Argv,
		Dir:    request.Dir,
		Caps:   proc.Caps{Timeout: request.Timeout, CPU: request.CPU, Memory: request.Memory},
		Tests:  request.Tests,
		Output: request.Output,
	}
	ran, _, err := receipt.Run(ctx, proc.Run, command, treeID)
	if err != nil {
		return nil, nil, CommandError{err}
	}
	content, err := reports.Encode(ran)
	if err != nil {
		return nil, nil, err
	}
	part := reports.NewPart("", "")
	part.Read(request.Receipt, reports.Summary{Kind: "receipt"})
	part.Commands = []string{fmt.Sprintf("%q", ran.Argv)}
	receipt.Judge(&part.Tally, ran, request.Receipt)
	report := reports.Assemble(reports.Draft{
		Kind:  reports.KindCommand,
		Parts: []*reports.Part{part},
		Bindings: []reports.Binding{
			{Path: request.Receipt, Role: reports.RoleReceipt, SHA256: reports.Digest(content)},
		},
	})
	return report, content, nil
}

// workTreeID returns the git tree of the work as it is now, or "" outside git.
func workTreeID(ctx context.Context, dir string) (string, error) {
	repository, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return repository.WorkTreeID(isWorkflowFile)
}
