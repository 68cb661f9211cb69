// Package servertest holds the tests of Trino, and of joins that run in a server. They are in one package so that
// they share one cluster. The race detector skips those of Trino, which would take minutes again.
package servertest
