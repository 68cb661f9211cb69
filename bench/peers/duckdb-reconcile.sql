-- Reconciles the views source and derived in one pass.
-- duplicate_keys counts surplus joined rows; it does not say which side repeats the key.
SELECT
    count(*) FILTER (d.id IS NULL) AS missing,
    count(*) FILTER (s.order_id IS NULL) AS orphans,
    count(*) - count(DISTINCT coalesce(s.order_id, d.id)) AS duplicate_keys,
    count(*) FILTER (s.order_id = d.id AND d.customer_name IS DISTINCT FROM s.customer) AS customer_name,
    count(*) FILTER (s.order_id = d.id AND d.country_code IS DISTINCT FROM lower(s.country)) AS country_code,
    count(*) FILTER (s.order_id = d.id AND d.ordered_on IS DISTINCT FROM s.order_date) AS ordered_on,
    count(*) FILTER (s.order_id = d.id AND d.qty IS DISTINCT FROM s.quantity) AS qty,
    count(*) FILTER (s.order_id = d.id AND d.price IS DISTINCT FROM s.unit_price) AS price,
    count(*) FILTER (s.order_id = d.id AND d.state IS DISTINCT FROM s.status) AS state,
    count(*) FILTER (s.order_id = d.id AND d.postal_code IS DISTINCT FROM s.zip) AS postal_code,
    count(*) FILTER (s.order_id = d.id AND d.discount_amount IS DISTINCT FROM s.discount) AS discount_amount,
    count(*) FILTER (s.order_id = d.id AND d.total IS DISTINCT FROM s.quantity * s.unit_price) AS total,
    count(*) FILTER (s.order_id = d.id AND d.double_quantity IS DISTINCT FROM s.quantity * 2) AS double_quantity
FROM source s FULL OUTER JOIN derived d ON s.order_id = d.id;
