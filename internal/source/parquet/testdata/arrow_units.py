"""Writes arrow_converted.parquet and arrow_bare.parquet. Run it in this folder, with pyarrow installed."""
import base64

import pyarrow as pa
import pyarrow.parquet as pq

seconds = pa.array([1767323045, -1, None], pa.int64())
bare = pa.table({
    "naive": seconds,
    "zoned": seconds,
    "clock": pa.array([11045, 86399, None], pa.int32()),
    "day": pa.array([1767312000000, -86400000, None], pa.int64()),
})
schema = pa.schema({
    "naive": pa.timestamp("s"),
    "zoned": pa.timestamp("s", tz="UTC"),
    "clock": pa.time32("s"),
    "day": pa.date64(),
})
pq.write_table(bare.cast(schema), "arrow_converted.parquet", compression="none")

with pq.ParquetWriter("arrow_bare.parquet", bare.schema, compression="none", store_schema=False) as writer:
    writer.write_table(bare)
    writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(schema.serialize())})
