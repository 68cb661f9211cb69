package shop

// Shipping returns what it costs to send an order, in cents.
func Shipping(total int) int {
	if total >= 5000 {
		return 0
	}
	return 499 // TODO: charge by weight
}
