package hook

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/validator/validator/reports"
)

// An Event is what an agent sends when it is about to stop.
type Event struct {
	// Name is "Stop" from Claude Code and Codex, and "stop" from Cursor.
	Name string `json:"hook_event_name"`
	// Claude Code and Codex send this.
	WorkingDir string `json:"cwd"`
	// Cursor sends these. Its Status is "completed", "aborted" or "error".
	WorkspaceRoots []string `json:"workspace_roots"`
	Status         string   `json:"status"`
}

// ReadEvent reads an event. Cursor on Windows starts it with a byte order mark.
func ReadEvent(in io.Reader) (Event, error) {
	var event Event
	decoder := jsontext.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(in), jsontext.AllowInvalidUTF8(true))
	if json.UnmarshalDecode(decoder, &event) != nil {
		problem := reports.Problemf(reports.Position{}, "standard input holds no stop event of a coding agent")
		return Event{}, problem.WithHint("to judge by hand, run `validator gate --run`")
	}
	return event, nil
}

func (e Event) isFromCursor() bool { return e.Name == "stop" }

// WasInterrupted reports whether the turn was cut short, so that the agent claims nothing.
func (e Event) WasInterrupted() bool { return e.Status == "aborted" || e.Status == "error" }

// Dir returns a folder of the project, or "" if the event names none.
func (e Event) Dir() string {
	if e.WorkingDir == "" && len(e.WorkspaceRoots) == 1 {
		return e.WorkspaceRoots[0]
	}
	return e.WorkingDir
}

// Reply spells an answer for the agent that sent the event. Codex refuses a key that it does not know.
func (e Event) Reply(answer Answer) ([]byte, error) {
	var reply struct {
		Decision      string `json:"decision,omitempty"`
		Reason        string `json:"reason,omitempty"`
		SystemMessage string `json:"systemMessage,omitempty"`
		Followup      string `json:"followup_message,omitempty"`
	}
	switch {
	case e.isFromCursor():
		reply.Followup = answer.Reason
	case answer.Reason != "":
		reply.Decision = "block"
		reply.Reason = answer.Reason
	default:
		reply.SystemMessage = answer.Message
	}
	return reports.Encode(&reply)
}
