-- Compares the tables source and derived, which have the same columns, by their primary key.
-- SQLite and PostgreSQL both run it.
SELECT
    count(*) FILTER (WHERE d.id IS NULL) AS missing,
    count(*) FILTER (WHERE s.id IS NULL) AS orphans,
    count(*) FILTER (WHERE s.id = d.id AND (
        d.customer_name IS DISTINCT FROM s.customer_name
        OR d.country_code IS DISTINCT FROM s.country_code
        OR d.ordered_on IS DISTINCT FROM s.ordered_on
        OR d.qty IS DISTINCT FROM s.qty
        OR d.price IS DISTINCT FROM s.price
        OR d.state IS DISTINCT FROM s.state
        OR d.postal_code IS DISTINCT FROM s.postal_code
        OR d.discount_amount IS DISTINCT FROM s.discount_amount
        OR d.total IS DISTINCT FROM s.total
        OR d.double_quantity IS DISTINCT FROM s.double_quantity
    )) AS mismatched
FROM source s FULL OUTER JOIN derived d ON s.id = d.id;
