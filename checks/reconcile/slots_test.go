package reconcile

import (
	"bytes"
	"slices"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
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
	for _, coefficient := range []int64{0, 1, -1, 127, -128, 129, 1 << 31, 1250, -7000, 1e18, 1<<63 - 1, -1<<63 + 1} {
		for _, exponent := range []int8{0, -2, -20, -21, 11, 12} {
			f.Add(coefficient, exponent)
		}
	}
	f.Fuzz(func(t *testing.T, coefficient int64, exponent int8) {
		number := data.NewDecimal(coefficient, int32(exponent))
		want := payload(nil).number(number)
		for _, fill := range []func([]slot, []data.Word, bool){fillWords, fillWordsPortably} {
			slots := make([]slot, 3)
			fill(slots[:2], []data.Word{number.AsWord(), {Coefficient: coefficient}}, true)
			fill(slots[2:], []data.Word{number.AsWord()}, false)
			signed, unknown, unsigned := slots[0].encoded(), slots[1].encoded(), slots[2].encoded()
			if want[0] != tagWord && len(signed)+len(unknown)+len(unsigned) == 0 {
				continue
			}
			wantSigned := append(slices.Clip(want), byte(number.Sign()))
			if !bytes.Equal(signed, wantSigned) || !bytes.Equal(unsigned, want) || want.word().Cmp(number) != 0 {
				t.Errorf("%s gave %x and %x, want %x with its sign and without", number, signed, unsigned, want)
			}
			if len(unknown) > 0 {
				t.Errorf("a word that is not known gave %x", unknown)
			}
		}
	})
}

// Each byte of sizes gives the size of one slot: first those of the keys, and then those of the grid.
func FuzzJoinRows(f *testing.F) {
	f.Add([]byte{5, 31, 1, 9, 9, 9, 31, 2, 17, 3, 4, 0}, uint8(2))
	f.Add([]byte{5, 0, 7, 9, 9, 9}, uint8(0))
	f.Add([]byte{31, 31, 0, 0, 31, 31}, uint8(1))
	f.Fuzz(func(t *testing.T, sizes []byte, extraFields uint8) {
		fields := 1 + int(extraFields%8)
		rows := len(sizes) / (fields + 1)
		slots := make([]slot, len(sizes))
		for i, size := range sizes {
			slots[i].set(append(slots[i][:0], bytes.Repeat([]byte{byte(i)}, int(size%slotBytes))...))
		}
		const start = 3
		joined := func(join func([]byte, int, []slot, []slot, int, int, []uint32) int) (records []string) {
			out := make([]byte, start+rows*fields*slotBytes)
			ends := make([]uint32, rows)
			from := uint32(start)
			for _, end := range ends[:join(out, start, slots[:rows], slots[rows:][:fields*rows], rows, fields, ends)] {
				records = append(records, string(out[from:end]))
				from = end
			}
			return records
		}
		if got, want := joined(joinRows), joined(joinRowsPortably); !slices.Equal(got, want) {
			t.Errorf("joined %q, and %q in plain Go", got, want)
		}
	})
}

func FuzzAPlainKeyIsTheKeyOfItsValue(f *testing.F) {
	for _, text := range []string{"", "0", "7", "007", "-1", "1.0", "1e3", "1000", "true", "True", "03:04", "a b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []data.Kind{data.Text, data.Cell, data.Number} {
			value := data.Scalar(kind, text)
			key := plainKey(payload(nil).value(value))
			if key != nil && (value.IsEmpty() || text == "true" || !bytes.Equal(key, expr.AppendKey(nil, value))) {
				t.Errorf("%q of kind %d has the plain key %q", text, kind, key)
			}
		}
	})
}
