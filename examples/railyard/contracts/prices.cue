contract_id: "prices"
version:     "1"

source: path:  "data/products.csv"
derived: path: "out/prices.jsonl"
record_key: ["sku"]

field_mappings: [
	{source_path: "code", derived_path: "sku"},
	{source_path: "product", derived_path: "name"},
	{source_path: "price_eur", derived_path: "price", transform: "parse_number_preserve_sign"},
]

schema: {sku!: =~"^[0-9]{5}$", price!: number & >0}
