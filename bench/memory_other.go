//go:build !unix

package main

import "os"

// peakBytes is not known here, and the tables leave it blank.
func peakBytes(*os.ProcessState) int64 { return 0 }
