package data

import (
	"strings"
	"testing"
)

// ParseWords has a vector kernel, which must read a text as Value.Number does, whatever follows it in memory.
func FuzzParseWords(f *testing.F) {
	for _, text := range []string{
		"", "-", ".", "0", "-0", "00", "01", "0.5", "-0.50", ".5", "-.5", "5.", "1.2.3",
		"1e3", "--1", "+1", "1,5", "/", ":",
		"\xb1", "1234567890123456", "-123456789012345", "1.23456789012345", "99999999999999.9", "12345678901234567",
		"123456789012345678901234567890",
	} {
		f.Add(text, "1.")
		f.Add(text, ".5")
	}
	f.Fuzz(func(t *testing.T, text, after string) {
		text = (text + strings.Repeat(after, 16))[:len(text)]
		texts := Texts{Kinds: []Kind{Cell, Time, Text}, Text: []string{text, text, text}}
		words := make([]Word, len(texts.Text))
		ParseWords(texts, words)
		for row, got := range words {
			number, ok := Scalar(texts.Kinds[row], text).Number()
			if want := number.AsWord(); got.Known != (ok && want.Known) || got.Known && got != want {
				t.Errorf("%q of kind %d gave %v, want %v", text, texts.Kinds[row], got, want)
			}
		}
	})
}

func TestAWordKeepsItsDecimalPlaces(t *testing.T) {
	for _, text := range []string{"0", "0.00", "-0.05", "12.50", "-1200", "922337203685477.58"} {
		number, _ := ParsePlain(text)
		if got := string(number.AsWord().Append(nil)); got != text {
			t.Errorf("%s is spelt %s", text, got)
		}
	}
}
