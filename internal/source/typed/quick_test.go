package typed_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/validator/validator/internal/source/typed"
)

func TestFloatIsTheShortestDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var speller typed.Speller
	check := func(f float64) {
		if size := math.Abs(f); size > 0 && size < 1e-9 { // spelt with an exponent
			return
		}
		if got, want := speller.Float(f, 64).Text(), strconv.FormatFloat(f, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for _, f := range []float64{0, math.Copysign(0, -1), 1e-4, 5e-5, 1e11, 99999999999.9999, 1e20} {
		check(f)
	}
	for range 100_000 {
		digits := random.Int64N(int64(math.Pow10(1 + random.IntN(17))))
		f := float64(digits) / math.Pow10(random.IntN(7))
		check(f)
		check(-f)
		check(math.Nextafter(f, math.Inf(1)))
	}
}

func TestTextIsCopiedAndChecked(t *testing.T) {
	const letters = "abcdefghijklmnopqrst"
	var speller typed.Speller
	for size := range len(letters) {
		for at := range size + 1 {
			for _, odd := range []string{"", "é", "\x80", "\xc3", "\x00", strings.Repeat("z", 40_000)} {
				text := letters[:at] + odd + letters[at:size]
				buffer := []byte(text)
				got, err := speller.Text(buffer)
				clear(buffer)
				speller.Integer(12345)
				if (err == nil) != utf8.ValidString(text) || err == nil && got.Text() != text {
					t.Fatalf("%.40q gives %.40q and %v", text, got.Text(), err)
				}
			}
		}
	}
}
