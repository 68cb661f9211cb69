-- Views for duckdb-reconcile.sql over the Parquet files named by $SOURCE and $DERIVED.
CREATE VIEW source AS FROM read_parquet(getenv('SOURCE'));
CREATE VIEW derived AS FROM read_parquet(getenv('DERIVED'));
