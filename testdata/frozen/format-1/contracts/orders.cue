contract_id: "orders-migration"
version:     "1.0.0"

source: {path: "data/orders.csv", date_format: "DD/MM/YYYY"}
derived: path: "out/orders.jsonl"
record_key: ["id"]
where: #"Status != "void""#

field_mappings: [
	{source_path: "Order ID", derived_path: "id"},
	{source_path: "Customer", derived_path: "customer"},
	{source_path: "Country", derived_path: "country", transform: "to_lowercase"},
	{source_path: "Order Date", derived_path: "ordered_on", transform: "parse_date"},
	{source_path: "Quantity", derived_path: "quantity", transform: "parse_integer"},
	{source_path: "Unit Price", derived_path: "price", transform: "parse_number", preserve_sign: true},
	{derived_path: "total", formula: #"Quantity * row["Unit Price"]"#},
	{source_path: "Status", derived_path: "status"},
	{source_path: "Zip", derived_path: "postal_code"},
]
dropped: ["Note"]
ignore: ["loaded_at"]

schema: {id!: =~"^ORD-[0-9]+$", quantity!: int & >0}
