package evidence

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/validator/internal/engine"
)

// A stored report must have each rule of its edition. With a wrong edition, a rule could be erased
// from a report, or honest reports of an earlier release would be refused for lacking it.
func TestEveryCheckHasItsEdition(t *testing.T) {
	listing, err := os.ReadFile("testdata/rules-2483ef3.txt")
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Fields(string(listing))
	for _, check := range engine.Checks() {
		wasReleased := slices.Contains(released, check.ID)
		if wasReleased != (addedRules[check.ID] == firstEdition) {
			t.Errorf("%s: addedRules must list exactly the checks that the first release lacked", check.ID)
		}
	}
}
