// Package shop prices orders.
package shop

// Total returns the price of an order in cents. Ten items or more are a tenth cheaper.
func Total(quantity, cents int) int {
	total := quantity * cents
	if quantity >= 10 {
		total -= total / 10
	}
	return total
}
