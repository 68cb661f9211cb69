package sql

import (
	"cmp"
	"strings"

	"github.com/trinodb/trino-go-client/trino"
)

const trinoAddressHint = "set it to a URL such as https://user:password@host:8443/catalog"

// trinoConfig reads the address in an environment variable.
func trinoConfig(variable string, getenv func(string) string) (*trino.Config, error) {
	address, err := addressIn(variable, getenv, trinoAddressHint)
	if err != nil {
		return nil, err
	}
	config, err := trino.ParseDSN(address)
	if err != nil || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		return nil, errTrinoAddress(variable)
	}
	// The client would take this machine's zone, and a query's values could then differ from one machine to the next.
	config.TimeZone = cmp.Or(config.TimeZone, "UTC")
	config.RequestRetryTimeout = cmp.Or(config.RequestRetryTimeout, new(connectTimeout))
	return config, nil
}

// errTrinoAddress leaves out the client's own message, which quotes the address.
func errTrinoAddress(variable string) error {
	return problemf("the address in %s is not one that the Trino client takes", variable).
		WithHint(trinoAddressHint + "; a password needs https, and its special characters need %-escapes")
}
