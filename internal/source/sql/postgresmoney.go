package sql

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
)

const moneyOID = 790

// A currency is how a session's lc_monetary spells money. PostgreSQL stores only a count of the smallest unit.
type currency struct {
	// places is 2 where that unit is a cent, and 0 where it is a yen.
	places int
	// positive and negative are what stands around the digits of an amount of each sign.
	positive, negative frame
}

// A frame is the text before the first digit of an amount, and that after the last.
type frame struct{ before, after string }

const postgresCurrency = `SELECT pg_catalog.scale(1::pg_catalog.money::pg_catalog.numeric),
1::pg_catalog.money, (-1)::pg_catalog.money`

func askCurrency(ctx context.Context, conn *pgconn.PgConn) (currency, error) {
	result := conn.ExecParams(ctx, postgresCurrency, nil, nil, nil, nil).Read()
	if result.Err != nil {
		return currency{}, result.Err
	}
	row := result.Rows[0]
	places, err := strconv.Atoi(string(row[0]))
	return currency{places: places, positive: frameOf(string(row[1])), negative: frameOf(string(row[2]))}, err
}

func frameOf(amount string) frame {
	first := max(strings.IndexFunc(amount, unicode.IsDigit), 0)
	last := strings.LastIndexFunc(amount, unicode.IsDigit)
	return frame{before: amount[:first], after: amount[last+1:]}
}

func digitsOf(amount string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, amount)
}

// stored respells an amount as the C locale would, in dollars and cents. The row digest takes money in that
// spelling, so that it is the same under any lc_monetary.
func (c currency) stored(amount string) (data.Value, error) {
	units, err := strconv.ParseUint(digitsOf(amount), 10, 64)
	around := frameOf(amount)
	if err != nil || c.positive == c.negative || around != c.positive && around != c.negative {
		return data.Value{}, errors.New("money in a spelling that cannot be read")
	}
	spelt := fmt.Sprintf("$%s.%02d", humanize.Comma(int64(units/100)), units%100)
	if around == c.negative {
		spelt = "-" + spelt
	}
	return data.NewText(spelt), nil
}

var storedMoney = lazyregexp.New(`^-?\$[\d,]+\.\d\d$`)

// amount turns what stored returned into the number that was loaded.
func (c currency) amount(stored string) data.Value {
	if !storedMoney().MatchString(stored) {
		return data.NewText(stored) // an array that was kept as text
	}
	digits := strings.TrimLeft(digitsOf(stored), "0")
	digits = strings.Repeat("0", max(c.places+1-len(digits), 0)) + digits
	point := len(digits) - c.places
	number := strings.TrimSuffix(digits[:point]+"."+digits[point:], ".")
	if strings.HasPrefix(stored, "-") {
		number = "-" + number
	}
	return data.Scalar(data.Number, number)
}
