package main

import (
	"io"

	"github.com/validator/validator/reports/render"
)

// commandOutput returns where a user's command prints. In a workflow, nothing that it prints is a command to
// the runner.
func (a *app) commandOutput() io.Writer {
	if isTerminal(a.stderr) {
		return a.stderr
	}
	return render.Inert(a.stderr)
}
