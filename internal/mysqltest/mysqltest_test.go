package mysqltest

import "testing"

func TestEachAddressOnAGivenServerIsANewDatabase(t *testing.T) {
	server := Address(t)
	t.Setenv(variable, server)
	for _, address := range []string{server, Address(t), Another(t, server)} {
		Exec(t, address, "CREATE TABLE orders (id int)") // fails if two are one database
	}
}
