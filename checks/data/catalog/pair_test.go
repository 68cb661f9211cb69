package catalog

import (
	"strings"
	"testing"
)

func TestByName(t *testing.T) {
	for _, c := range []struct{ name, source, derived, want string }{
		{"case and underscores", "InvoiceLine,Unit Price", "unit_price,invoice_line",
			"InvoiceLine=invoice_line Unit Price=unit_price"},
		{"the same name comes first", "a_b,ab", "ab,a_b", "a_b=a_b ab=ab"},
		{"case comes before underscores", "A_B,AB", "ab,a_b", "A_B=a_b AB=ab"},
		{"two derived names could answer", "OrderId", "order_id,order__id", ""},
		{"two source names could answer", "Order_Id,order__id", "orderid", ""},
		{"other letters", "invoice", "invoices", ""},
		{"no name", "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := strings.Split(c.source, ",")
			derived := strings.Split(c.derived, ",")
			pairing := NewPairing()
			pairing.ByName(source, derived)
			var pairs []string
			for i, name := range source {
				if at, paired := pairing.Of(i); paired {
					pairs = append(pairs, name+"="+derived[at])
				}
			}
			if got := strings.Join(pairs, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
