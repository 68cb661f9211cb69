package reconcile

import (
	"bytes"
	"testing"

	"github.com/validator/validator/checks/data"
)

func FuzzSlotsHoldWhatValueWrites(f *testing.F) {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	for size := range len(letters) + 1 {
		f.Add(letters[:size], letters)
	}
	for _, text := range []string{"true", "True", "TRUE", "tRUE", "false", "FALSE", "fals", "truest", "tru"} {
		f.Add(text, "e")
	}
	f.Fuzz(func(t *testing.T, text, after string) {
		text = (text + after)[:len(text)]
		for kind := data.Null; kind < data.List; kind++ {
			var want payload
			if len(text) <= longestSlotText {
				want = want.value(data.Scalar(kind, text))
			}
			texts := data.Texts{Kinds: []data.Kind{kind}, Text: []string{text}}
			slots := make([]slot, 2)
			fillTexts(slots[:1], texts, false)
			if got := slots[0].encoded(); !bytes.Equal(got, want) || slots[1] != (slot{}) {
				t.Errorf("%q of kind %d gave %q, want %q", text, kind, got, want)
			}
			filled := fillTextsPortably(slots[1:], texts.Kinds, texts.Text)
			if got := slots[1].encoded(); filled > 0 && !bytes.Equal(got, want) {
				t.Errorf("%q of kind %d gave %q in plain Go, want %q", text, kind, got, want)
			}
		}
	})
}

func FuzzSlotsHoldWhatNumberWrites(f *testing.F) {
	for _, coefficient := range []int64{0, 1, -1, 1250, -7000, 1e18, 1<<63 - 1, -1<<63 + 1} {
		for _, exponent := range []int8{0, -2, -20, -21, 11, 12} {
			f.Add(coefficient, exponent)
		}
	}
	f.Fuzz(func(t *testing.T, coefficient int64, exponent int8) {
		number := data.NewDecimal(coefficient, int32(exponent))
		want := payload(nil).number(number)
		slots := make([]slot, 1)
		fillWords(slots, []data.Word{number.AsWord()}, true)
		got := slots[0].encoded()
		if want[0] != tagWord && len(got) == 0 {
			return
		}
		if !bytes.Equal(got, append(want, byte(number.Sign()))) || want.word().Cmp(number) != 0 {
			t.Errorf("%s gave %x, want %x and its sign", number, got, want)
		}
	})
}
