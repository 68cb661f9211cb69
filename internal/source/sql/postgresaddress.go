package sql

import (
	"cmp"
	"context"
	"crypto/tls"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/internal/lazyregexp"
)

const postgresAddressHint = "set it to an address such as postgres://user:password@host:5432/database"

// A clientParameter applies one of libpq's parameters to a configuration, and reports whether it could.
type clientParameter func(config *pgconn.Config, dialer *net.Dialer, value string) bool

// clientParameters lists the parameters that psql takes and the driver does not. The driver would send them
// to the server, which would refuse them.
var clientParameters = map[string]clientParameter{
	"hostaddr":                  setHostAddresses,
	"fallback_application_name": setFallbackName,
	"keepalives":                keepAlive(func(c *net.KeepAliveConfig, n int) { c.Enable = n != 0 }),
	"keepalives_idle":           keepAlive(func(c *net.KeepAliveConfig, n int) { c.Idle = seconds(n) }),
	"keepalives_interval":       keepAlive(func(c *net.KeepAliveConfig, n int) { c.Interval = seconds(n) }),
	"keepalives_count":          keepAlive(func(c *net.KeepAliveConfig, n int) { c.Count = n }),
	"ssl_min_protocol_version":  tlsVersion(func(c *tls.Config, version uint16) { c.MinVersion = version }),
	"ssl_max_protocol_version":  tlsVersion(func(c *tls.Config, version uint16) { c.MaxVersion = version }),

	// These ask for nothing, or for what happens anyway, as long as they have one of these values.
	"gssencmode":         only("disable", "prefer"),
	"gssdelegation":      only("0"),
	"gsslib":             only("gssapi"),
	"load_balance_hosts": only("disable"),
	"replication":        only("0", "false", "off", "no"),
	"requiressl":         only("0"),
	"sslcompression":     only("0"),

	// These would make the connection safer or other than it is, so they cannot be passed over.
	"oauth_client_id":     only(),
	"oauth_client_secret": only(),
	"oauth_issuer":        only(),
	"oauth_scope":         only(),
	"requirepeer":         only(),
	"scram_client_key":    only(),
	"scram_server_key":    only(),
	"sslcrl":              only(),
	"sslcrldir":           only(),
	"sslkeylogfile":       only(),
}

// driverParameter finds which parameter the driver's message is about. The message also quotes the address.
var driverParameter = lazyregexp.New(
	`\b(port|service|connect_timeout|target_session_attrs|channel_binding|require_auth|m(in|ax)_protocol_version|` +
		`ssl(mode|rootcert|certmode|cert|key|password|negotiation))\b`,
)

// postgresConfig reads the address in a variable. Its errors may name a parameter, but never quote the address.
func postgresConfig(variable string, getenv func(string) string) (*pgconn.Config, error) {
	address, err := addressIn(variable, getenv, postgresAddressHint)
	if err != nil {
		return nil, err
	}
	config, err := parsePostgres(address)
	if err != nil {
		return nil, errPostgresAddress(variable, err)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	dialer := &net.Dialer{Timeout: config.ConnectTimeout, KeepAliveConfig: net.KeepAliveConfig{Enable: true}}
	for _, name := range slices.Sorted(maps.Keys(clientParameters)) {
		value := config.RuntimeParams[name]
		delete(config.RuntimeParams, name)
		if value != "" && !clientParameters[name](config, dialer, value) {
			return nil, problemf("the address in %s sets %s in a way that validator cannot follow", variable, name).
				WithHint("correct " + name + ", or remove it if the connection is safe without it")
		}
	}
	if !dialer.KeepAliveConfig.Enable {
		dialer.KeepAlive = -1 // zero would turn them on again
	}
	config.DialFunc = dialer.DialContext
	delete(config.RuntimeParams, "client_encoding") // it is pinned later, and the server does not know psql's "auto"
	return config, nil
}

// parsePostgres parses an address. Where hostaddr has no host beside it, it is the host too.
func parsePostgres(address string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	numeric := config.RuntimeParams["hostaddr"]
	network, _ := pgconn.NetworkAddress(config.Host, config.Port)
	_, usable := parseIPs(numeric)
	if !usable || network != "unix" {
		return config, nil
	}
	separator := " "
	if strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://") {
		separator = "?"
		if strings.Contains(address, "?") {
			separator = "&"
		}
	}
	return pgconn.ParseConfig(address + separator + "host=" + numeric)
}

func errPostgresAddress(variable string, err error) error {
	const endOfAddress = "`: "
	message := err.Error()
	reason := message[strings.LastIndex(message, endOfAddress)+1:]
	name := driverParameter().FindString(reason)
	if name == "" && strings.Contains(reason, "CA file") {
		name = "sslrootcert"
	}
	problem := problemf("the environment variable %s does not hold a usable PostgreSQL address", variable)
	if name == "" {
		return problem.WithHint(postgresAddressHint)
	}
	return problem.WithHint("correct its " + name)
}

func only(values ...string) clientParameter {
	return func(_ *pgconn.Config, _ *net.Dialer, value string) bool { return slices.Contains(values, value) }
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

func keepAlive(set func(*net.KeepAliveConfig, int)) clientParameter {
	return func(_ *pgconn.Config, dialer *net.Dialer, value string) bool {
		n, err := strconv.Atoi(value)
		set(&dialer.KeepAliveConfig, n)
		return err == nil
	}
}

var tlsVersions = map[string]uint16{
	"tlsv1":   tls.VersionTLS10,
	"tlsv1.1": tls.VersionTLS11,
	"tlsv1.2": tls.VersionTLS12,
	"tlsv1.3": tls.VersionTLS13,
}

func tlsVersion(set func(*tls.Config, uint16)) clientParameter {
	return func(config *pgconn.Config, _ *net.Dialer, value string) bool {
		version, known := tlsVersions[strings.ToLower(value)]
		if config.TLSConfig != nil {
			set(config.TLSConfig, version)
		}
		for _, fallback := range config.Fallbacks {
			if fallback.TLSConfig != nil {
				set(fallback.TLSConfig, version)
			}
		}
		return known
	}
}

func setFallbackName(config *pgconn.Config, _ *net.Dialer, value string) bool {
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], value)
	return true
}

// setHostAddresses gives each host its numeric address, so that its name serves only for TLS and the password file.
func setHostAddresses(config *pgconn.Config, _ *net.Dialer, value string) bool {
	hosts := []string{config.Host}
	for _, fallback := range config.Fallbacks {
		if !slices.Contains(hosts, fallback.Host) {
			hosts = append(hosts, fallback.Host)
		}
	}
	addresses, usable := parseIPs(value)
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) {
		return []string{addresses[slices.Index(hosts, host)]}, nil
	}
	return usable && len(addresses) == len(hosts)
}

func parseIPs(list string) (addresses []string, usable bool) {
	addresses = strings.Split(list, ",")
	for _, address := range addresses {
		if _, err := netip.ParseAddr(address); err != nil {
			return nil, false
		}
	}
	return addresses, true
}
