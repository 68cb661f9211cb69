package shop

import "testing"

func TestFreeShipping(t *testing.T) {
	if Shipping(5000) != 0 || Shipping(4999) == 0 {
		t.Error("shipping is not free from 50.00")
	}
}
