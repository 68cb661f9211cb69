package reconcile

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

func TestCauses(t *testing.T) {
	for _, test := range []struct{ expected, observed, cause, accept string }{
		{`7.5`, `-7.5`, "sign flipped", ""},
		{`7.5`, `75`, "scaled by 10", ""},
		{`750`, `7.5`, "scaled by 1/100", ""},
		{`7.125`, `7.13`, "rounded", "compare: v: tolerance: absolute: 0.005"},
		{`7.128`, `7.12`, "decimal places cut off", "compare: v: tolerance: absolute: 0.008"},
		{`100.25`, `100.36`, "slightly off", "compare: v: tolerance: absolute: 0.2"},
		{`7352.25`, `7279.75`, "a different number", ""},
		{`10001`, `10002`, "a different number", ""},
		{`"7.50"`, `"7.5"`, "equal as numbers", "compare: v: parse_number: true"},
		{`"$1,200.50"`, `1200.5`, "equal as numbers", "compare: v: parse_number: true"},
		{`"02134"`, `2134`, "leading zeros lost", ""},
		{`true`, `1`, "a boolean is not a number", "compare: v: parse_boolean: true"},
		{`true`, `0`, "a different value", ""},
		{`"a "`, `"a"`, "only space at the ends differs", "compare: v: trim: true"},
		{`"Ab"`, `"aB"`, "only letter case differs", "compare: v: to_lowercase: true"},
		{`"A  b"`, `"a b"`, "only case or space differs", ""},
		{`"Berlin"`, `"Ber"`, "truncated", ""},
		{`"Zoë’s"`, `"ZoÃ«â€™s"`, "mojibake: UTF-8 was read as Latin-1 or windows-1252", ""},
		{`"ZoÃ«"`, `"Zoë"`, "the source has mojibake, and this does not", ""},
		{`"Łódź"`, `"?ód?"`, "characters replaced by question marks", ""},
		{
			`"\u00e9"`, `"e\u0301"`,
			"the same letters, with their accents composed differently", "compare: v: normalize_unicode: true",
		},
		{`"x"`, `null`, "turned to null", ""},
		{`null`, `""`, "null turned to empty text", "compare: v: empty_to_null: true"},
		{`""`, `null`, "empty text turned to null", "compare: v: empty_to_null: true"},
		{`null`, `"None"`, "null turned to a word", ""},
		{`"14 Mar 2026"`, `"2026-03-14"`, "the same date, spelt another way", "compare: v: parse_time: true"},
		{
			`"2026-03-14 10:00:00"`, `"2026-03-14T10:00:00"`,
			"the same date, spelt another way", "compare: v: parse_time: true",
		},
		{
			`"03/04/2026"`, `"2026-04-03"`,
			"the same date, if the source data spells it DD/MM/YYYY", `source: date_format: "DD/MM/YYYY"`,
		},
		{
			`"2026-03-14T10:00:00"`, `"2026-03-14T10:00:00Z"`,
			"the same time, if the source data is in UTC", `source: zone: "UTC"`,
		},
		{`"2026-03-14T10:00:00"`, `"2026-03-14T11:00:00"`, "shifted by +1 hour", ""},
		{`"2026-03-14T10:00:00Z"`, `"2026-03-14T04:30:00Z"`, "shifted by -5 hours 30 minutes", ""},
		{`"2026-03-14T10:00:00"`, `"2026-03-14"`, "the time of day was lost", ""},
		{`"2026-03-04"`, `"2026-04-03"`, "day and month swapped", ""},
		{`[1, 2, 10]`, `[10, 1, 2.0]`, "the same items in another order", "compare: v: any_order: true"},
		{`[1, 1, 2]`, `[1, 2, 2]`, "a difference within the array", ""},
		{`"{\"a\": 1}"`, `{"a": 1}`, "the same JSON, written another way", "compare: v: parse_json: true"},
	} {
		t.Run(test.expected+" "+test.observed, func(t *testing.T) {
			causes := comparedValues(t, byID(), test.expected, test.observed).Causes
			if len(causes) != 1 || causes[0].Cause != test.cause || causes[0].Accept != test.accept {
				t.Fatalf("got %+v", causes)
			}
			if test.accept == "" {
				return
			}
			after := comparedValues(t, withLine(test.accept), test.expected, test.observed)
			if after.Counts.Matched != 1 {
				t.Errorf("the line does not accept the difference: %+v", after.Causes)
			}
		})
	}
}

// withLine returns a contract that has one of the lines which causes suggest.
func withLine(line string) *contracts.Contract {
	c := byID()
	words := strings.Split(line, ": ")
	value, _ := strconv.Unquote(words[2])
	switch {
	case words[1] == "zone":
		c.Source.Zone = value
	case words[1] == "date_format":
		c.Source.DateFormat = value
	case words[2] == "tolerance":
		c.Comparisons = []contracts.Comparison{{Field: words[1], Tolerance: absolute(words[4])}}
	default:
		c.Comparisons = []contracts.Comparison{{Field: words[1], Transforms: words[2:3]}}
	}
	return c
}

// damaged returns rows and a shuffled copy with three frequent causes, a rare one, and keys that are respelt.
func damaged(t *testing.T) (source, derived []data.Record) {
	var before, after []string
	row := `{"id": "%s", "name": "%s", "price": %s, "at": "2026-01-02T%02d:00:00", "serial": %d}`
	for i := range 900 {
		id := strconv.Itoa(i)
		price := fmt.Sprintf("%d.12%d", i+1, i%4+1)
		before = append(before, fmt.Sprintf(row, id, "n"+id, price, 10, i))
		name, hour := "n"+id, 10
		switch {
		case i%300 == 299:
			price += "e1"
		case i%100 == 50:
			id += ".0"
		case i%3 == 0:
			price = price[:len(price)-1]
		case i%3 == 1:
			hour++
		default:
			name = strings.ToUpper(name)
		}
		after = append(after, fmt.Sprintf(row, id, name, price, hour, i))
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
	return rowsOf(t, strings.Join(before, "\n")), rowsOf(t, strings.Join(after, "\n"))
}

func TestCausesAreCountedExactly(t *testing.T) {
	source, derived := damaged(t)
	want := []string{
		"at: shifted by +1 hour: 297, 3600 to 3600",
		"id: the keys are equal as numbers: 9,  to ",
		"name: only letter case differs: 294,  to ",
		"price: rounded: 297, 0.001 to 0.004",
		"price: scaled by 10: 3, 2701.116 to 8101.116",
	}
	keyed := reconciled(t, byID(), Setup{}, source, derived).Reconciliation
	if diff := cmp.Diff(want, describeCauses(keyed.Causes)); diff != "" {
		t.Error(diff)
	}
	// With no key each row finds its nearest, and the same causes come out.
	want[1] = "id: equal as numbers: 9,  to "
	keyless := reconciled(t, withoutKey(), Setup{}, source, derived).Reconciliation
	if diff := cmp.Diff(want, describeCauses(keyless.Causes)); diff != "" {
		t.Error(diff)
	}
	if keyless.Counts.Missing != 900 || keyless.Counts.Orphaned != 900 {
		t.Errorf("pairing changed the counts: %+v", keyless.Counts)
	}
}

func describeCauses(causes []reports.Cause) (lines []string) {
	for _, c := range causes {
		lines = append(lines, fmt.Sprintf("%s: %s: %d, %s to %s", c.Field, c.Cause, c.Count, c.Smallest, c.Largest))
	}
	return lines
}

func TestSummaryIsTheSameOnAnyCoresAndShards(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	source, derived := damaged(t)
	tolerant := byID()
	tolerant.Tolerance = absolute("0.002")
	for _, c := range []*contracts.Contract{tolerant, withoutKey()} {
		for _, private := range []bool{false, true} {
			runtime.GOMAXPROCS(1)
			want := stored(t, reconciled(t, c, Setup{Private: private}, source, derived).Reconciliation)
			runtime.GOMAXPROCS(5)
			var shards [][]reports.ShardPart
			for index := range 3 {
				shard := reports.Shard{Index: index + 1, Count: 3}
				part := reconciled(t, c, Setup{Private: private, Shard: shard}, source, derived)
				draft := reports.Draft{Request: &reports.Request{Shard: shard}, Parts: []*reports.Part{part}}
				report, err := reports.Decode([]byte(stored(t, reports.Assemble(draft))))
				if err != nil {
					t.Fatal(err)
				}
				shards = append(shards, report.ShardParts)
			}
			merged, err := reports.MergeShards(shards)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, stored(t, merged[0].Reconciliation)); diff != "" {
				t.Errorf("keyless %v, private %v:\n%s", c.Keyless, private, diff)
			}
		}
	}
}

func stored[T any](t *testing.T, value *T) string {
	t.Helper()
	content, err := reports.Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestCausesShowNothingOfHiddenValues(t *testing.T) {
	source := rowsOf(t, `{"id": 1, "a": 1, "pay": 7771.25}`+"\n"+`{"id": 2, "a": 2, "pay": 8883.25}`)
	derived := rowsOf(t, `{"id": 1, "a": 1, "pay": 0}`+"\n"+`{"id": 2, "a": 8883.25, "pay": 8883.25}`)
	for _, c := range []*contracts.Contract{byID(), withoutKey()} {
		private := reconciled(t, c, Setup{Private: true}, source, derived)
		c.Mappings = []contracts.Mapping{{SourcePath: "pay", Redact: true}}
		redacted := reconciled(t, c, Setup{}, source, derived)
		for _, part := range []*reports.Part{private, redacted} {
			report := reports.Assemble(reports.Draft{Parts: []*reports.Part{part}})
			text := stored(t, report)
			if report.Verdict != reports.Fail || strings.Contains(text, "777") || strings.Contains(text, "888") {
				t.Errorf("keyless %v:\n%s", c.Keyless, text)
			}
		}
	}
}
