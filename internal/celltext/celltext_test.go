package celltext

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"":          "",
		"plain":     "plain",
		"-7.5":      "-7.5",
		"it's":      "it's",
		"'quoted'":  "'quoted'",
		"=1+1":      "'=1+1",
		" @x":       "' @x",
		"＝1":        "'＝1",
		"'=1":       "''=1",
		"a;=1\t+2;": "a;'=1\t'+2;",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzUnescapeUndoesEscape(f *testing.F) {
	for _, seed := range []string{"=1", "'=1", "'-7", "-7", "a;' =b", "\t\t=", "' '="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if back := Unescape(Escape(text)); back != text {
			t.Errorf("%q came back as %q", text, back)
		}
	})
}
