package json

import (
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// commentedFiles end in .json, and their own programs allow comments in them.
var commentedFiles = []string{
	"**/tsconfig{,.*}.json",
	"**/jsconfig{,.*}.json",
	"**/devcontainer{,-feature}.json",
	"**/.devcontainer.json",
	"**/.eslintrc.json",
	"**/api-extractor.json",
	"**/typedoc.json",
	"**/turbo.json",
	"**/deno.json",
	"**/.vscode/*.json",
}

// A CR alone ends a line for an editor, and would not end a comment for the library.
var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseCommented parses JSON with comments and trailing commas. The library turns those into spaces, so every
// value keeps its place.
func parseCommented(text string, limits data.Limits) ([]data.Value, error) {
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		text = toLF.Replace(text)
	}
	plain := stream.View(jsonc.ToJSON([]byte(text)))
	if strings.TrimSpace(plain) == "" {
		return nil, nil
	}
	return Parse(plain, limits)
}
