package shop

import "testing"

func TestOneItem(t *testing.T) {
	if got := Total(1, 100); got != 100 {
		t.Errorf("one item costs %d", got)
	}
}

func TestDiscount(t *testing.T) {
	if got := Total(10, 100); got != 900 {
		t.Errorf("ten items cost %d", got)
	}
}
