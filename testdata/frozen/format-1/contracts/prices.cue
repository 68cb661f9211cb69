contract_id: "prices"
version:     "1"

source: path:  "data/products.csv"
derived: path: "out/prices.jsonl"
field_mappings: [
	{source_path: "sku"},
	{derived_path: "cents", formula: "price * 100"},
]
