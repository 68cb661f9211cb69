package document_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/document"
)

// placed spells values with their positions, or else the error.
func placed(values []data.Value, err error) string {
	if err != nil {
		return "an error"
	}
	var text strings.Builder
	for _, v := range values {
		if v.Kind() == data.Null {
			v = data.NewNull() // one that is not written is placed at whatever follows
		}
		fmt.Fprintf(&text, "%s %s %q %q [%s]\n", v.Position(""), v.Kind(), v.Text(), v.Names(), placed(v.Items(), nil))
	}
	return text.String()
}

// Each line is one that could mislead a cut that goes by indentation.
var yamlLines = []string{
	"- a", "- b: 1", "- |+", "- >", "-", "- - c", "- 'open", "- close'", "- [x,", "]", "- !t", "", "# c", "text",
	"k#: v", "k#: v", "k#:", "k#: |", `k#: "open`, `k#: close"`, "k#: {", "}", "? q", ": r", "<<: {m: 1}", "---",
}

func TestPiecesGiveWhatTheWholeDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cut := 0
	for range 20_000 {
		var text strings.Builder
		text.WriteString([]string{"", "top:\n", "a: 1\ntop: |\n", "- first:\n"}[random.IntN(4)])
		usual := []string{"- a", "k#: v"}[random.IntN(2)]
		indent := 2 * random.IntN(3)
		for i := range 3 + random.IntN(8) {
			line := strings.Repeat(" ", indent) + usual
			if random.IntN(4) == 0 {
				line = strings.Repeat(" ", 2*random.IntN(4)) + yamlLines[random.IntN(len(yamlLines))]
			}
			text.WriteString(strings.Replace(line, "k#", fmt.Sprint("k", i), 1) + "\n")
		}
		whole := placed(document.ParseYAMLInPieces(text.String(), nil, 1<<20))
		if pieces := placed(document.ParseYAMLInPieces(text.String(), nil, 1)); pieces != whole {
			t.Fatalf("%s\nwhole:\n%s\nin pieces:\n%s", text.String(), whole, pieces)
		}
		if whole != "an error" && document.IsCut(text.String(), 1) {
			cut++
		}
	}
	if cut < 2000 {
		t.Errorf("only %d valid texts were cut", cut)
	}
}

func TestALongListNeedsMemoryForItsValuesAlone(t *testing.T) {
	text := "records:\n" + strings.Repeat("  - id: 1\n    name: a\n", 1000) + "count: 1000\n"
	limits := data.Limits{data.DocumentMemory: 300 << 10}
	if _, err := document.ParseYAMLInPieces(text, limits, 1<<20); err == nil {
		t.Error("the whole tree fits, so the test shows nothing")
	}
	documents, err := document.ParseYAMLInPieces(text, limits, 1<<10)
	if err != nil || documents[0].Field("records").Len() != 1000 {
		t.Errorf("in pieces: %v", err)
	}
}
