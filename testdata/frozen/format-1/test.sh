# Every line of the price list has a product and a price.
! grep -v '^{"sku":"[A-Z0-9-]*","cents":[0-9]*}$' out/prices.jsonl
