package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// hookCommand is what an agent runs when it is about to stop.
const hookCommand = "validator hook stop"

// An Agent is a coding agent that can run a command before it stops.
type Agent struct {
	Name string
	// File is its settings, from the project root.
	File string
	// Advice says what else the agent needs before it runs the hook, if anything.
	Advice string

	// empty is the settings with nothing in them, event the key under "hooks", and entry what to add to its list.
	empty, event, entry string
}

// The timeout is in seconds. The agents' own is too short for many a test suite.
const (
	flatEntry   = `{"command": "` + hookCommand + `", "timeout": 1800}`
	nestedEntry = `{"hooks": [{"type": "command", "command": "` + hookCommand + `", "timeout": 1800}]}`
)

// Agents lists the agents whose settings are known.
func Agents() []Agent {
	return []Agent{
		{Name: "claude", File: ".claude/settings.json", empty: `{}`, event: "Stop", entry: nestedEntry},
		{
			Name: "codex", File: ".codex/hooks.json", empty: `{}`, event: "Stop", entry: nestedEntry,
			Advice: "Codex runs a project's hooks only where you trust them, and where its hooks feature is on",
		},
		{Name: "cursor", File: ".cursor/hooks.json", empty: `{"version": 1}`, event: "stop", entry: flatEntry},
	}
}

// WithHook returns the agent's settings with the stop hook added. All else stays, in its order.
// Settings that have the hook are returned as they are.
func (a Agent) WithHook(settings []byte) ([]byte, error) {
	if bytes.Contains(settings, []byte(hookCommand)) {
		return settings, nil
	}
	if len(bytes.TrimSpace(settings)) == 0 {
		settings = []byte(a.empty)
	}
	addEntry := func(list jsontext.Value) (jsontext.Value, error) {
		var entries []jsontext.Value
		if err := json.Unmarshal(list, &entries); err != nil {
			return nil, fmt.Errorf("hooks.%s is not a list", a.event)
		}
		return json.Marshal(append(entries, jsontext.Value(a.entry)))
	}
	addToHooks := func(hooks jsontext.Value) (jsontext.Value, error) {
		return editMember(hooks, a.event, `[]`, addEntry)
	}
	edited, err := editMember(settings, "hooks", `{}`, addToHooks)
	if err != nil {
		return nil, err
	}
	err = edited.Indent(jsontext.WithIndent("  "))
	return append(edited, '\n'), err
}

// editMember returns a JSON object with one member edited. A member that is missing is added, from absent.
func editMember(
	object jsontext.Value, name, absent string, edit func(jsontext.Value) (jsontext.Value, error),
) (jsontext.Value, error) {
	if !object.IsValid() || object.Kind() != '{' {
		return nil, errors.New("the settings, or their hooks, are not a JSON object")
	}
	members, err := membersOf(object)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(members, func(m member) bool { return m.name == name })
	if at < 0 {
		at = len(members)
		members = append(members, member{name, jsontext.Value(absent)})
	}
	members[at].value, err = edit(members[at].value)
	if err != nil {
		return nil, err
	}
	var written [][]byte
	for _, m := range members {
		quoted, _ := jsontext.AppendQuote(nil, m.name) // it was read from valid JSON
		written = append(written, slices.Concat(quoted, []byte(":"), m.value))
	}
	return slices.Concat([]byte("{"), bytes.Join(written, []byte(",")), []byte("}")), nil
}

type member struct {
	name  string
	value jsontext.Value
}

// membersOf returns the members of an object in their order, which a map would lose.
func membersOf(object jsontext.Value) ([]member, error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	var members []member
	for decoder.PeekKind() == '"' {
		var m member
		if err := json.UnmarshalDecode(decoder, &m.name); err != nil {
			return nil, err
		}
		if err := json.UnmarshalDecode(decoder, &m.value); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}
