package expr

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
)

// maxText bounds the text that an expression builds from one record.
const maxText = 256 << 20

// text returns the spelling of a scalar.
func (e *Env) text(value data.Value) string {
	if value.Kind() >= data.List {
		e.fail(Fault{Message: "this is not text", Value: value})
	}
	return value.Text()
}

// fits reports whether text of this size may be built.
func (e *Env) fits(size int) bool {
	if size > maxText {
		e.fail(Fault{Message: "the text that the expression builds is longer than 256 MiB"})
	}
	return size <= maxText
}

// textual applies change to the text of x. Null stays null, and a cell stays a cell.
func textual(x *Expr, change func(env *Env, text string) string) *Expr {
	return valued(Textual, func(env *Env) data.Value {
		value := x.Eval(env)
		if value.IsEmpty() {
			return value
		}
		return data.Scalar(changedKind(value.Kind()), change(env, env.text(value)))
	})
}

func changedKind(kind data.Kind) data.Kind {
	if kind == data.Cell {
		return data.Cell
	}
	return data.Text
}

// respell compiles a change that cannot fail.
func respell(change func(*Env, string) string) func(Compiler, []*Expr) (*Expr, error) {
	return func(_ Compiler, args []*Expr) (*Expr, error) {
		result := textual(args[0], change)
		result.texts = changedTexts(args[0], change)
		return result, nil
	}
}

// caseBit is the one bit in which an ASCII capital differs from its small letter.
const caseBit = 'a' ^ 'A'

// recase flips the case of the ASCII letters that start at first without allocating, and leaves other text to unicode.
func recase(first byte, unicode func(string) string) func(*Env, string) string {
	return func(env *Env, text string) string {
		start := len(env.scratch)
		for _, c := range []byte(text) {
			if c >= utf8.RuneSelf {
				return unicode(text)
			}
			if c >= first && c <= first+'z'-'a' {
				c ^= caseBit
			}
			env.scratch = append(env.scratch, c)
		}
		return env.written(start)
	}
}

// concat takes null for empty text, as SQL's CONCAT does. An absent value is a fault.
func concat(parts ...*Expr) *Expr {
	return valued(Textual, func(env *Env) data.Value {
		texts := make([]string, 0, 8)
		size := 0
		for _, part := range parts {
			value := part.Eval(env)
			if value.Kind() == data.Absent {
				return env.fail(Fault{
					Message: part.label() + " gives no text to join",
					Hint:    `give it a default with coalesce(x, "")`,
				})
			}
			texts = append(texts, env.text(value))
			size += len(value.Text())
		}
		if !env.fits(size) {
			return data.Value{}
		}
		return data.NewText(strings.Join(texts, ""))
	})
}

func replace(_ Compiler, args []*Expr) (*Expr, error) {
	return textual(args[0], func(env *Env, text string) string {
		old, with := env.text(args[1].Eval(env)), env.text(args[2].Eval(env))
		if old == "" || !env.fits(len(text)+strings.Count(text, old)*len(with)) {
			return text
		}
		return strings.ReplaceAll(text, old, with)
	}), nil
}

func replacePattern(_ Compiler, args []*Expr) (*Expr, error) {
	pattern, badPattern := patternOf(args[1])
	with, badText := constantText(args[2], "the replacement")
	return textual(args[0], func(env *Env, text string) string {
		if !env.fits((len(text) + 1) * max(len(with), 1)) {
			return text
		}
		return pattern.ReplaceAllString(text, with)
	}), errors.Join(badPattern, badText)
}

// substring counts characters from 1, as SQL does.
func substring(_ Compiler, args []*Expr) (*Expr, error) {
	start, badStart := constantInt(args[1], "the start", 1)
	count := maxText
	var badCount error
	if len(args) > 2 {
		count, badCount = constantInt(args[2], "the length", 0)
	}
	return textual(args[0], func(_ *Env, text string) string {
		text = text[offsetOf(text, start-1):]
		return text[:offsetOf(text, count)]
	}), errors.Join(badStart, badCount)
}

// offsetOf returns the length in bytes of the first characters of text.
func offsetOf(text string, characters int) int {
	for offset := range text {
		characters--
		if characters < 0 {
			return offset
		}
	}
	return len(text)
}

func splitPart(_ Compiler, args []*Expr) (*Expr, error) {
	separator, badSeparator := constantText(args[1], "the separator")
	number, badNumber := constantInt(args[2], "the number of the part", 1)
	return textual(args[0], func(_ *Env, text string) string {
		if parts := strings.SplitN(text, separator, number+1); len(parts) >= number {
			return parts[number-1]
		}
		return ""
	}), errors.Join(badSeparator, badNumber)
}

func padLeft(_ Compiler, args []*Expr) (*Expr, error) {
	width, err := constantInt(args[1], "the width", 1)
	filler := args[2].constant.Text()
	if err == nil && utf8.RuneCountInString(filler) != 1 {
		err = problemf("the filler must be one character, written out")
	}
	return textual(args[0], func(_ *Env, text string) string {
		return strings.Repeat(filler, max(width-utf8.RuneCountInString(text), 0)) + text
	}), err
}

func length(_ Compiler, args []*Expr) (*Expr, error) {
	return numeric(func(env *Env) (data.Decimal, bool) {
		value := args[0].Eval(env)
		return data.NewDecimal(int64(value.Len()+utf8.RuneCountInString(value.Text())), 0), true
	}), nil
}

func textTest(test func(text, part string) bool) func(Compiler, []*Expr) (*Expr, error) {
	return func(_ Compiler, args []*Expr) (*Expr, error) {
		return logical(func(env *Env) bool {
			return test(env.text(args[0].Eval(env)), env.text(args[1].Eval(env)))
		}), nil
	}
}
