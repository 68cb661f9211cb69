// Package runner speaks the protocol of GitHub's Actions runner: outputs, annotations and the job
// summary. It knows nothing of validator, so that github.com/sethvargo/go-githubactions could replace it.
package runner

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// A Step is one step of a job.
type Step struct {
	// Log is where the runner reads commands.
	Log    io.Writer
	Getenv func(name string) string
}

// SetOutput sets an output of the step. No value can end early or set another.
func (s Step) SetOutput(name, value string) error {
	delimiter := rand.Text()
	return s.appendTo("GITHUB_OUTPUT", name+"<<"+delimiter+"\n"+value+"\n"+delimiter+"\n")
}

// AddSummary adds Markdown to the job summary.
func (s Step) AddSummary(markdown string) error {
	return s.appendTo("GITHUB_STEP_SUMMARY", markdown)
}

func (s Step) appendTo(variable, text string) error {
	file, err := os.OpenFile(s.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// A Level is how grave an annotation is.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
)

// An Annotation is a message on a line of a file. File, from the top of the repository, Line and Column may
// be zero.
type Annotation struct {
	Level                Level
	Title, Message, File string
	Line, Column         int
}

var (
	dataEscaper     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotate writes an annotation to the log.
func (s Step) Annotate(a Annotation) error {
	properties := "title=" + propertyEscaper.Replace(a.Title)
	if a.File != "" {
		properties += ",file=" + propertyEscaper.Replace(a.File)
		if a.Line > 0 {
			properties += ",line=" + strconv.Itoa(a.Line)
		}
		if a.Line > 0 && a.Column > 0 {
			properties += ",col=" + strconv.Itoa(a.Column)
		}
	}
	_, err := fmt.Fprintf(s.Log, "::%s %s::%s\n", a.Level, properties, dataEscaper.Replace(a.Message))
	return err
}
