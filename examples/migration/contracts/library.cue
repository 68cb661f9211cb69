contract_id: "library"
version:     "1"

source: path:  "old.db"
derived: path: "new.db"

tables: {
	Loan: to: "checkout"
	Book: field_mappings: [{source_path: "Price", derived_path: "price_cents", transform: "value * 100"}]
	schema_migrations: skip: "belongs to the migration tool"
}
