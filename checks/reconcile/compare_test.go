package reconcile

import (
	"testing"

	"github.com/validator/validator/contracts"
)

func TestTolerance(t *testing.T) {
	own := byID()
	own.Mappings = []contracts.Mapping{{SourcePath: "v", Tolerance: absolute("0.01")}}
	whole := byID()
	whole.Tolerance = absolute("0.01")
	for _, test := range []struct {
		expected, observed string
		matches            bool
		largest            string
	}{
		{`1`, `1.01`, true, "0.01"},
		{`1`, `1.011`, false, ""},
		{`"NaN"`, `"NaN"`, true, ""},
		{`"Infinity"`, `"inf"`, true, ""},
		{`"Infinity"`, `"-Infinity"`, false, ""},
		{`"NaN"`, `0`, false, ""},
		{`0`, `"NaN"`, false, ""},
		{`0`, `null`, false, ""},
		{`[1, {"a": 2, "b": "x"}]`, `[1.001, {"b": "x", "a": 2.004}]`, true, "0.004"},
		{`[1, 2]`, `[1, 2.02]`, false, ""},
		{`[1, 2]`, `[1]`, false, ""},
		{`{"a": 1}`, `{"b": 1}`, false, ""},
		{`["1.10"]`, `["1.1"]`, false, ""},
	} {
		for name, c := range map[string]*contracts.Contract{"the field's": own, "the contract's": whole} {
			r := comparedValues(t, c, test.expected, test.observed)
			largest := ""
			if len(r.Allowances) > 0 {
				largest = r.Allowances[0].Largest
			}
			if (r.Counts.Matched == 1) != test.matches || largest != test.largest {
				t.Errorf("%s and %s under %s: %+v, absorbed %q", test.expected, test.observed, name, r.Counts, largest)
			}
		}
	}
}

func TestToleranceLeavesKeysAlone(t *testing.T) {
	c := byID()
	c.Tolerance = absolute("5")
	counts := reconciled(t, c, Setup{}, rowsOf(t, `{"id": 1}`), rowsOf(t, `{"id": 2}`)).Reconciliation.Counts
	if counts.Missing != 1 || counts.Orphaned != 1 {
		t.Errorf("got %+v", counts)
	}
}

func TestDeclaredSpellingsApplyToCopiedFields(t *testing.T) {
	german := contracts.Side{Decimal: ",", DateFormat: "DD.MM.YYYY", Zone: "Europe/Berlin"}
	american := contracts.Side{Decimal: ".", DateFormat: "MM.DD.YYYY", Zone: "UTC"}
	for _, test := range []struct {
		derived            contracts.Side
		expected, observed string
		matches            bool
	}{
		{expected: `"1,5"`, observed: `1.5`, matches: true},
		{expected: `"1.200"`, observed: `1200`, matches: true},
		{expected: `"1.200"`, observed: `1.2`},
		{expected: `"1.200"`, observed: `"1.200"`, matches: true},
		{expected: `"1,234"`, observed: `"1.234"`, matches: true},
		{expected: `"007,5"`, observed: `7.5`},
		{expected: `"03.04.2026"`, observed: `"2026-04-03"`, matches: true},
		{expected: `"03.04.2026"`, observed: `"2026-03-04"`},
		{expected: `"03.04.2026"`, observed: `"03.04.2026"`, matches: true},
		{expected: `"2026-04-03T10:00:00"`, observed: `"2026-04-03T08:00:00Z"`, matches: true},
		{expected: `"2026-04-03T10:00:00"`, observed: `"2026-04-03T10:00:00Z"`},
		// Where the sides declare different things, the same bytes are no match.
		{derived: american, expected: `"03.04.2026"`, observed: `"03.04.2026"`},
		{derived: american, expected: `"03.04.2026"`, observed: `"04.03.2026"`, matches: true},
		{derived: american, expected: `"1.200"`, observed: `"1.200"`},
		{derived: american, expected: `"2026-04-03T10:00:00"`, observed: `"2026-04-03T10:00:00"`},
		{derived: american, expected: `"2026-04-03T10:00:00"`, observed: `"2026-04-03T08:00:00"`, matches: true},
	} {
		for _, c := range []*contracts.Contract{byID(), withoutKey()} {
			c.Source, c.Derived = german, test.derived
			counts := comparedValues(t, c, test.expected, test.observed).Counts
			if (counts.Matched == 1) != test.matches {
				t.Errorf("%s and %s, keyless %v: %+v", test.expected, test.observed, c.Keyless, counts)
			}
		}
	}
}

func TestTwoFaultsAreNoMatch(t *testing.T) {
	c := byID()
	number := []string{"parse_number"}
	c.Mappings = []contracts.Mapping{{SourcePath: "v", Transforms: number, DerivedTransforms: number}}
	if counts := comparedValues(t, c, `"n/a"`, `"n/a"`).Counts; counts.Mismatched != 1 {
		t.Errorf("got %+v", counts)
	}
}

func TestNoTwoKeysLookAlike(t *testing.T) {
	seen := map[string]string{}
	for _, key := range []string{
		"a, b" + keyBreak + "c", "a" + keyBreak + "b, c", "a" + keyBreak + "b" + keyBreak + "c", "(a, b, c)",
		`"a, b"` + keyBreak + "c", emptyTextKey, `""`, "", "(empty)",
	} {
		text := keyText([]byte(key))
		if other, repeated := seen[text]; repeated {
			t.Errorf("%q and %q both show as %s", key, other, text)
		}
		seen[text] = key
	}
}
