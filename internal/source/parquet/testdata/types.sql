-- Writes types.parquet: duckdb < types.sql
COPY (
  SELECT * FROM (VALUES
    ('é', true, -5::TINYINT, 4294967295::UINTEGER, 18446744073709551615::UBIGINT, 0.1::FLOAT, 0.1::DOUBLE,
     -0.05::DECIMAL(4, 2), 12.50::DECIMAL(18, 2), -12345678901234567890.123456::DECIMAL(38, 6),
     DATE '1969-12-31', TIMESTAMP '2026-01-02 03:04:05.5', TIMESTAMPTZ '2026-01-02 03:04:05+01', TIMESTAMP_NS '2026-01-02 03:04:05.123456789', TIME '03:04:05',
     '00112233-4455-6677-8899-aabbccddeeff'::UUID, '\xFF\x00'::BLOB, '{"a": [1.50]}'::JSON,
     [[1, NULL], [], NULL, [2]], {'x': 1, 'y': [{'z': 'a'}, NULL]}, MAP {'k': 1, 'l': NULL}),
    ('', NULL, NULL, NULL, NULL, 'NaN', '-Infinity', NULL, 0, 0.000001, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, [], {'x': NULL, 'y': NULL}, MAP {}),
    (NULL, NULL, NULL, NULL, NULL, NULL, 1e300, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
  ) t(text, bool, i8, u32, u64, f32, f64, d4, d18, d38, date, wall, instant, nanos, clock, uuid, blob, json, list, struct, map)
) TO 'types.parquet';
