-- Views for duckdb-reconcile.sql over the JSONL files named by $SOURCE and $DERIVED.
CREATE VIEW source AS FROM read_json(getenv('SOURCE'), format = 'newline_delimited', columns = {
    order_id: 'VARCHAR', customer: 'VARCHAR', country: 'VARCHAR', order_date: 'DATE',
    quantity: 'INTEGER', unit_price: 'DECIMAL(18,2)', status: 'VARCHAR', zip: 'VARCHAR',
    discount: 'DECIMAL(18,2)'});
CREATE VIEW derived AS FROM read_json(getenv('DERIVED'), format = 'newline_delimited', columns = {
    id: 'VARCHAR', customer_name: 'VARCHAR', country_code: 'VARCHAR', ordered_on: 'DATE',
    qty: 'INTEGER', price: 'DECIMAL(18,2)', state: 'VARCHAR', postal_code: 'VARCHAR',
    discount_amount: 'DECIMAL(18,2)', total: 'DECIMAL(18,2)', double_quantity: 'INTEGER'});
