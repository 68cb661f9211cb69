package expr

import (
	"slices"

	"github.com/validator/validator/checks/data"
)

// The commonest expressions can also run over a column at a time. That gives a result only for the ordinary rows:
// those on which Eval has no fault and nothing to note. The others are left open for Eval, which alone defines
// what an expression means.

// columns is the state of an Env for the current batch.
type columns struct {
	batch  data.Batch
	fields []fieldColumn // by slot

	// The results for a batch are cut from these.
	words   []data.Word
	kinds   []data.Kind
	texts   []string
	scratch []byte
}

// A fieldColumn is one field of a batch, in each form that has been asked for.
type fieldColumn struct {
	texts data.Texts
	words []data.Word
}

// LoadColumns makes a batch the current one for Texts and Words. Its records must be objects of one shape.
// Their results are valid until it is called again, and must not be changed.
func (e *Env) LoadColumns(batch data.Batch) {
	if batch.Shape() != e.shape {
		e.findFields(batch.Shape())
	}
	c := &e.columns
	c.batch = batch
	c.fields = slices.Grow(c.fields[:0], len(e.places))[:len(e.places)]
	clear(c.fields)
	c.words = c.words[:0]
	c.kinds = c.kinds[:0]
	c.texts = c.texts[:0]
	c.scratch = c.scratch[:0]
}

// AwaitsFields reports whether records must still be loaded one by one, for Seen to be right.
func (e *Env) AwaitsFields() bool { return len(e.unseen) > 0 }

// Texts returns the results of x for the current batch, or no texts if x cannot run over a column.
// A row whose result is a list or an object is left open.
func (x *Expr) Texts(env *Env) data.Texts {
	switch {
	case x.Column(env) >= 0:
		return env.fieldTexts(x.slot - 1)
	case x.texts != nil:
		return x.texts(env)
	}
	return data.Texts{}
}

// Words returns the results of x for the current batch as Value.Number reads them, or nil if x cannot run over a
// column. A row whose word is not Known is left open.
func (x *Expr) Words(env *Env) []data.Word {
	switch {
	case x.Column(env) >= 0:
		return env.fieldWords(x.slot - 1)
	case x.words != nil:
		return x.words(env)
	}
	return nil
}

// Entries returns the dictionary of the column that a field lies in, and the entry of each row of the current batch.
// The dictionary is nil if there is none.
func (e *Env) Entries(field *Field) (*data.Dictionary, []int32) {
	if index := e.places[field.slot].index; index >= 0 {
		return e.columns.batch.Entries(index)
	}
	return nil, nil
}

// OfEntries returns a batch with a row for each entry of the dictionary that Entries gives.
func (e *Env) OfEntries(field *Field) data.Batch {
	return e.columns.batch.OfEntries(e.places[field.slot].index)
}

// ColumnOf returns the values of a field, or no texts unless it is a whole column of the current batch.
func (e *Env) ColumnOf(field *Field) data.Texts {
	if at := &e.places[field.slot]; at.index < 0 || len(at.rest) > 0 {
		return data.Texts{}
	}
	return e.fieldTexts(field.slot)
}

// take cuts some room from the end of a buffer. If the buffer must grow, what was cut before keeps the old one.
func take[T any](buffer *[]T, count int) []T {
	if cap(*buffer)-len(*buffer) < count {
		*buffer = make([]T, 0, 2*cap(*buffer)+count)
	}
	start := len(*buffer)
	*buffer = (*buffer)[:start+count]
	return (*buffer)[start : start+count : start+count]
}

func (c *columns) newWords() []data.Word { return take(&c.words, c.batch.Len()) }

func (c *columns) newTexts() data.Texts {
	return data.Texts{Kinds: take(&c.kinds, c.batch.Len()), Text: take(&c.texts, c.batch.Len())}
}

func (e *Env) fieldTexts(slot int) data.Texts {
	field := &e.columns.fields[slot]
	if field.texts.Kinds == nil {
		room := e.columns.newTexts()
		field.texts = e.columns.batch.Texts(e.places[slot].index, &room)
	}
	return field.texts
}

// fieldWords reads a field as numbers, once for all the expressions that do.
func (e *Env) fieldWords(slot int) []data.Word {
	field := &e.columns.fields[slot]
	if field.words == nil {
		field.words = e.columns.batch.Words(e.places[slot].index)
	}
	if field.words == nil {
		field.words = e.columns.newWords()
		data.ParseWords(e.fieldTexts(slot), field.words)
	}
	return field.words
}

// fieldNumbers is the column form of reading a bare field as a number. Until the site has met a way to write
// numbers, a batch that has it is left to Eval, which notes its first line.
func fieldNumbers(x *Expr, site int, notesPoints bool) func(*Env) []data.Word {
	return func(env *Env) []data.Word {
		words := x.Words(env)
		// The column has texts unless its reader stored numbers, and those have no convention.
		texts := env.columns.fields[x.slot-1].texts
		if notesPoints && hasNewConvention(words, texts, &env.conventions[site]) {
			return nil
		}
		return words
	}
}

func hasNewConvention(words []data.Word, texts data.Texts, met *firstLines) bool {
	const thousandsExponent = -3
	knowsPoint := met[decimalPoint] > 0
	if texts.Kinds == nil || knowsPoint && met[pointOrThousands] > 0 {
		return false
	}
	for row := range words {
		exponent := words[row].Exponent
		if knowsPoint && exponent != thousandsExponent || exponent >= 0 || texts.Kinds[row] == data.Number {
			continue
		}
		if !knowsPoint || MayBeThousands(texts.Text[row]) {
			return true
		}
	}
	return false
}

func constantWords(number data.Decimal) func(*Env) []data.Word {
	return func(env *Env) []data.Word {
		results := env.columns.newWords()
		for row := range results {
			results[row] = number.AsWord()
		}
		return results
	}
}

// mappedWords is the column form of a function of one number, which reports false for a row that it leaves open.
func mappedWords(x *Expr, apply func(data.Decimal) (data.Decimal, bool)) func(*Env) []data.Word {
	return func(env *Env) []data.Word {
		operands := x.Words(env)
		if operands == nil {
			return nil
		}
		results := env.columns.newWords()
		for row, operand := range operands {
			results[row] = data.Word{}
			if !operand.Known {
				continue
			}
			if number, ok := apply(operand.Decimal()); ok {
				results[row] = number.AsWord()
			}
		}
		return results
	}
}

// wholeWords is the column form of integer, for a column in which every number is whole.
func wholeWords(x *Expr) func(*Env) []data.Word {
	return func(env *Env) []data.Word {
		words := x.Words(env)
		if slices.ContainsFunc(words, func(word data.Word) bool {
			return word.Exponent < 0 && word.Reduced().Exponent < 0
		}) {
			return nil
		}
		return words
	}
}

// combinedWords is the column form of an operator.
func combinedWords(x, y *Expr, combine func(a, b, results []data.Word)) func(*Env) []data.Word {
	return func(env *Env) []data.Word {
		left, right := x.Words(env), y.Words(env)
		if left == nil || right == nil {
			return nil
		}
		results := env.columns.newWords()
		combine(left, right, results)
		return results
	}
}

// changedTexts is the column form of textual, for a change that cannot fail and reads nothing but its text.
func changedTexts(x *Expr, change func(*Env, string) string) func(*Env) data.Texts {
	return func(env *Env) data.Texts {
		operands := x.Texts(env)
		if operands.Kinds == nil {
			return operands
		}
		results := env.columns.newTexts()
		// Text that the change builds must outlive the records that are loaded meanwhile.
		env.scratch, env.columns.scratch = env.columns.scratch, env.scratch
		for row, text := range operands.Text {
			kind := operands.Kinds[row]
			if text != "" {
				kind = changedKind(kind)
				text = change(env, text)
			}
			results.Kinds[row], results.Text[row] = kind, text
		}
		env.scratch, env.columns.scratch = env.columns.scratch, env.scratch
		return results
	}
}
