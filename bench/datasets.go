package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

//go:embed contracts/orders.cue
var ordersContract string

var (
	people = []string{
		"Zoë Hart", "Amir Saleh", "Lindqvist, Bo", "Nia Okafor", "Tomás Reyes",
		"Yuki Mori", "Kate O'Neil", "Piotr Zając", "Sam Lee", "Imani Cole",
	}
	countries = strings.Fields("AU CH DK IE KR MX NO PL PT ZA")
	states    = strings.Fields("open packed sent delivered refunded")
	words     = strings.Fields("ring twice and wait by the side gate then ask for a signature from any neighbour")
)

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func prose(random *rand.Rand, length int) string {
	chosen := make([]string, length)
	for i := range chosen {
		chosen[i] = pick(random, words)
	}
	return strings.Join(chosen, " ")
}

// cents spells an amount with two decimals, and trimmed with as few as it needs.
func cents(n int) string { return strconv.FormatFloat(float64(n)/100, 'f', 2, 64) }

func trimmed(n int) string { return strconv.FormatFloat(float64(n)/100, 'f', -1, 64) }

func moment(random *rand.Rand) time.Time { return time.Unix(1.6e9+random.Int64N(1.5e8), 0).UTC() }

// orders is what contracts/orders.cue describes.
var orders = dataset{
	source: columns(
		"order_id customer country order_date:date quantity:integer unit_price:money status zip discount:money note",
	),
	derived: columns("id customer_name country_code ordered_on:date qty:integer price:money state postal_code " +
		"discount_amount:money total:money double_quantity:integer"),
	record: func(random *rand.Rand, index int) ([][]string, []string) {
		id := fmt.Sprintf("ORD-%09d", index)
		zip := fmt.Sprintf("%05d", random.IntN(1e5))
		day := moment(random).Format(time.DateOnly)
		name := pick(random, people)
		country := pick(random, countries)
		state := pick(random, states)
		quantity := 1 + random.IntN(400)
		price := random.IntN(90_000) - 4000
		discount := random.IntN(4000)
		note := prose(random, random.IntN(10))
		if random.IntN(100) == 0 {
			note += "\nsaid \"thanks\", twice"
		}
		units := strconv.Itoa(quantity)
		source := []string{id, name, country, day, units, cents(price), state, zip, cents(discount), note}
		derived := []string{
			id, name, strings.ToLower(country), day, units, trimmed(price), state, zip, trimmed(discount),
			trimmed(quantity * price), strconv.Itoa(2 * quantity),
		}
		return [][]string{source}, derived
	},
}

// orderCopies has the derived orders on both sides.
var orderCopies = dataset{
	source:  orders.derived,
	derived: orders.derived,
	record: func(random *rand.Rand, index int) ([][]string, []string) {
		_, row := orders.record(random, index)
		return [][]string{row}, row
	},
}

// copied returns a data set whose two sides are the same. It adds the closing integer.
func copied(list string, weight int, row func(random *rand.Rand, index int) []string) dataset {
	all := columns(list + " units:integer")
	return dataset{
		source:  all,
		derived: all,
		weight:  weight,
		record: func(random *rand.Rand, index int) ([][]string, []string) {
			cells := append(row(random, index), strconv.Itoa(1+random.IntN(999)))
			return [][]string{cells}, cells
		},
	}
}

// keyed returns copied orders behind a key of some columns.
func keyed(list string, key func(index int) []string) dataset {
	return copied(list+" customer country day:date price:money note", 1, func(random *rand.Rand, index int) []string {
		return append(
			key(index),
			pick(random, people),
			pick(random, countries),
			moment(random).Format(time.DateOnly),
			cents(random.IntN(1e5)),
			prose(random, 8),
		)
	})
}

var (
	textKeys      = keyed("id", func(index int) []string { return []string{fmt.Sprintf("K-%09d", index)} })
	numericKeys   = keyed("id:integer", func(index int) []string { return []string{strconv.Itoa(7 * index)} })
	compositeKeys = keyed("shop basket:integer line:integer", func(index int) []string {
		return []string{countries[index/4%10], strconv.Itoa(index / 40), strconv.Itoa(index % 4)}
	})
	longText = copied("id body", 50, func(random *rand.Rand, index int) []string {
		return []string{strconv.Itoa(index), prose(random, 400) + ",\n\"naïve\" " + prose(random, random.IntN(800))}
	})
)

// wide has 200 columns.
func wide() dataset {
	list := "id"
	for n := range 99 {
		list += fmt.Sprintf(" word_%d amount_%d:money", n, n)
	}
	return copied(list, 15, func(random *rand.Rand, index int) []string {
		row := []string{strconv.Itoa(index)}
		for range 99 {
			row = append(row, pick(random, words), cents(random.IntN(1e5)))
		}
		return row
	})
}

var events = dataset{
	source:  columns("id day opened closed units:integer"),
	derived: columns("id day:date opened closed units:integer"),
	record: func(random *rand.Rand, index int) ([][]string, []string) {
		id := strconv.Itoa(index)
		units := strconv.Itoa(1 + random.IntN(99))
		opened := moment(random)
		closed := moment(random)
		openedInAthens := opened.In(time.FixedZone("", 2*3600)).Format(time.RFC3339)
		closedInTokyo := closed.Add(9 * time.Hour).Format(time.DateTime)
		source := []string{id, opened.Format("02/01/2006"), openedInAthens, closedInTokyo, units}
		derived := []string{
			id, opened.Format(time.DateOnly), opened.Format(time.RFC3339), closed.Format(time.RFC3339), units,
		}
		return [][]string{source}, derived
	},
}

const eventsContract = `record_key: ["id"]
field_mappings: [
	{source_path: "id"},
	{source_path: "day", transform: "parse_date", format: "DD/MM/YYYY"},
	{source_path: "opened", transform: "parse_timestamp"},
	{source_path: "closed", transform: "parse_timestamp", zone: "Asia/Tokyo"},
	{source_path: "units"},
]
`

// groupSize is how many sales each account has.
const groupSize = 8

var sales = dataset{
	source:  columns("account amount:money note"),
	derived: columns("account revenue:money largest:money sales:integer"),
	weight:  groupSize / 2,
	record: func(random *rand.Rand, index int) (source [][]string, derived []string) {
		account := fmt.Sprintf("ACC-%09d", index)
		var sum, largest int
		for range groupSize {
			amount := random.IntN(1e5)
			sum += amount
			largest = max(largest, amount)
			source = append(source, []string{account, cents(amount), prose(random, 8)})
		}
		return source, []string{account, trimmed(sum), trimmed(largest), strconv.Itoa(groupSize)}
	},
}

const salesContract = `record_key: ["account"]
dropped: ["note"]
field_mappings: [
	{source_path: "account"},
	{source_path: "amount", derived_path: "revenue", aggregate: "sum"},
	{source_path: "amount", derived_path: "largest", aggregate: "max"},
	{derived_path: "sales", aggregate: "count"},
]
`
