package servertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/validator/validator/reports"
)

// wantChecksumToShowChanges takes two or more different values of each of some types. It requires that tables which
// differ have different checksums, and that a table's checksum depends on nothing else.
func wantChecksumToShowChanges(t *testing.T, scheme, address string, valuesByType map[string][]string) {
	t.Helper()
	for typeName, values := range valuesByType {
		row := func(id int, a, b string) string {
			return fmt.Sprintf("(%d, CAST(%s AS %s), CAST(%s AS %[3]s))", id, a, typeName, b)
		}
		x, y := values[0], values[1]
		first, second := row(1, x, y), row(2, y, x)
		tables := [][]string{
			{first, second},
			{first},
			{first, second, second},
			{first, second, second, second},
			{row(1, y, y), row(2, x, x)}, // two rows trade a value
			{row(1, y, x), row(2, x, y)}, // the columns are swapped
			{row(1, x, x), second},
			{row(1, "NULL", x), second},
			{row(1, x, "NULL"), second},
			{row(1, "NULL", "NULL"), second},
		}
		for _, value := range values[1:] {
			tables = append(tables, []string{row(1, value, y), second})
		}
		side := func(name string, rows ...string) string {
			return scheme + ":DB#SELECT * FROM (VALUES " + strings.Join(rows, ", ") + ") AS " + name + " (id, a, b)"
		}

		// Each run gives the checksums of two tables.
		seen := map[string][]string{}
		var checksumOfFirst string
		for i := 0; i < len(tables); i += 2 {
			pair := tables[i:min(i+2, len(tables))]
			request := requestFor(side("old", pair[0]...), side("moved", pair[len(pair)-1]...), "id")
			checksums := checksumsOf(t, request, address)
			if i == 0 {
				checksumOfFirst = checksums[reports.RoleSource]
			}
			for j, table := range pair {
				checksum := checksums[[]reports.Role{reports.RoleSource, reports.RoleDerived}[j]]
				if other, isSeen := seen[checksum]; isSeen {
					t.Errorf("%v and %v have one checksum", other, table)
				}
				seen[checksum] = table
			}
		}

		keyed := requestFor(side("old", second, first), side("moved", first, second), "id")
		keyless := requestFor(keyed.Source[0], keyed.Derived[0])
		keyless.Contract = "keyless.cue"
		for _, request := range []reports.Request{keyed, keyless} {
			for role, checksum := range checksumsOf(t, request, address) {
				if checksum != checksumOfFirst {
					t.Errorf("%s: the %s of %v has another checksum for the same rows", typeName, role, request)
				}
			}
		}
	}
}

func checksumsOf(t *testing.T, request reports.Request, address string) map[reports.Role]string {
	t.Helper()
	files := map[string]string{"keyless.cue": "contract_id: \"keyless\"\nmap_same_names: true\n" + keyless}
	report := run(t, request, optionsFor(address, files))
	checksums := map[reports.Role]string{}
	for _, binding := range report.Bindings {
		if binding.Checksum != "" {
			checksums[binding.Role] = binding.Checksum
		}
	}
	if len(checksums) != 2 {
		t.Fatalf("a side has no checksum:\n%s", textOf(t, report))
	}
	return checksums
}
