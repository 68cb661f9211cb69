contract_id: "invoices"
version:     "1"

source: path:  "invoices.xlsx#Invoices"
derived: path: "ledger.db#invoices"
record_key: ["number"]

// The figures here are invented. Without this, a database's values show only on your own terminal.
show_values: true

lookups: {
	rates: {path: "invoices.xlsx#Rates", key: "Code"}
	flags: values: {yes: 1, no: 0}
}

field_mappings: [
	{source_path: "Invoice No", derived_path: "number"},
	{source_path: "Account", derived_path: "account"},
	{source_path: "Date", derived_path: "issued_on", transform: "parse_date"},
	{derived_path: "gross_cents", formula: #"round(Net * (100 + rates[row["Tax Code"]].Percent), 0, "half_up")"#},
	{source_path: "Paid", derived_path: "paid", null_values: ["n/a"], transform: "flags[value]"},
]
ignore: ["id"]

totals: [
	{aggregate: "count", expected: 4},
	{aggregate: "sum", derived: "gross_cents", expected: 163294},
	{aggregate: "max", derived: "issued_on"},
]
