package reports

import (
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSONFault words a JSON library error for a report. The library's own text
// varies on purpose from run to run, and names Go types.
func JSONFault(err error) string {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return "the JSON ends too early"
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err != nil {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return "the key \"" + syntax.JSONPointer.LastToken() + "\" is repeated"
		}
		return syntax.Err.Error()
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		if semantic.JSONPointer == "" {
			return "the document has the wrong type"
		}
		return string(semantic.JSONPointer) + " has the wrong type"
	}
	return err.Error()
}
