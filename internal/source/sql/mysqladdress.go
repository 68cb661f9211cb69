package sql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
)

const mysqlAddressHint = "set it to an address such as mysql://user:password@host:3306/database"

func errMySQLAddress(variable string) error {
	return problemf("the environment variable %s does not hold a usable MySQL address", variable).
		WithHint(mysqlAddressHint)
}

func errMySQLParameter(variable, hint string) error {
	return problemf("the address in %s has a parameter that validator cannot follow", variable).WithHint(hint)
}

// mysqlConfig reads the address in a variable: a URL, or the Go driver's own form. Its errors never quote the address.
func mysqlConfig(variable string, getenv func(string) string) (*mysql.Config, error) {
	address, err := addressIn(variable, getenv, mysqlAddressHint)
	if err != nil {
		return nil, err
	}
	var config *mysql.Config
	if strings.HasPrefix(address, "mysql://") || strings.HasPrefix(address, "mariadb://") {
		config, err = parseMySQLURL(variable, address)
		if err != nil {
			return nil, err
		}
	} else {
		config, err = mysql.ParseDSN(address)
		if err != nil || strings.Contains(address, "://") {
			return nil, errMySQLAddress(variable)
		}
	}
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	config.Logger = &mysql.NopLogger{} // the driver's log lines name the server
	config.AllowAllFiles = false
	config.MultiStatements = false
	config.ColumnsWithAlias = false
	config.ParseTime = false                                 // a zero date is no time.Time
	return config, config.Apply(mysql.TinyInt1IsBool(false)) // it would read 2 as true
}

func parseMySQLURL(variable, address string) (*mysql.Config, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, errMySQLAddress(variable)
	}
	parameters, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return nil, errMySQLAddress(variable)
	}
	take := func(name string) string {
		defer parameters.Del(name)
		return parameters.Get(name)
	}
	config := mysql.NewConfig()
	config.User = parsed.User.Username()
	config.Passwd, _ = parsed.User.Password()
	config.DBName = strings.TrimPrefix(parsed.Path, "/")
	host := cmp.Or(parsed.Hostname(), "localhost")
	config.Net = "tcp"
	config.Addr = net.JoinHostPort(host, cmp.Or(parsed.Port(), "3306"))
	if socket := take("socket"); socket != "" {
		config.Net = "unix"
		config.Addr = socket
	}
	timeout, err := strconv.Atoi(cmp.Or(take("connect-timeout"), "0"))
	if err != nil || timeout < 0 {
		return nil, errMySQLParameter(variable, "give connect-timeout in seconds")
	}
	config.Timeout = seconds(timeout)
	if hint := setMySQLTLS(config, host, strings.ToUpper(take("ssl-mode")), take("ssl-ca")); hint != "" {
		return nil, errMySQLParameter(variable, hint)
	}
	if len(parameters) > 0 {
		return nil, errMySQLParameter(variable, "a mysql:// address takes ssl-mode, ssl-ca, socket and connect-timeout")
	}
	return config, nil
}

// setMySQLTLS follows the mysql client's ssl-mode and ssl-ca. If it cannot, it returns a hint.
func setMySQLTLS(config *mysql.Config, host, mode, authorityFile string) (hint string) {
	if authorityFile != "" && mode != "" && mode != "VERIFY_IDENTITY" {
		return "ssl-ca goes with ssl-mode=VERIFY_IDENTITY"
	}
	switch {
	case mode == "VERIFY_IDENTITY" || authorityFile != "":
		config.TLS = &tls.Config{ServerName: host}
	case mode == "" || mode == "PREFERRED":
		config.TLSConfig = "preferred"
	case mode == "REQUIRED":
		config.TLSConfig = "skip-verify"
	case mode != "DISABLED":
		return "set ssl-mode to DISABLED, PREFERRED, REQUIRED or VERIFY_IDENTITY"
	}
	if authorityFile == "" {
		return ""
	}
	config.TLS.RootCAs = x509.NewCertPool()
	certificates, err := os.ReadFile(authorityFile)
	if err != nil || !config.TLS.RootCAs.AppendCertsFromPEM(certificates) {
		return "set ssl-ca to a file of PEM certificates"
	}
	return ""
}
