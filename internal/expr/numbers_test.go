package expr

import "testing"

func FuzzPlainNumbersReadAsAnySpellingDoes(f *testing.F) {
	seeds := []string{
		"0", "-0", "7", "1.5", "1.200", "-1.200", "0.200", "1234.200", "123.000", "01", "1,5",
		"123456789012345678901234567890.500",
	}
	for _, text := range seeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mark := range []string{"", ".", ","} {
			got, gotMet, gotAmbiguous, gotOK := readNumber(text, mark)
			want, wantMet, wantAmbiguous, wantOK := readAnySpelling(text, mark)
			if got.Cmp(want) != 0 || gotMet != wantMet || gotAmbiguous != wantAmbiguous || gotOK != wantOK {
				t.Errorf("%q with the mark %q: got %s, %d; want %s, %d", text, mark, got, gotMet, want, wantMet)
			}
		}
	})
}
