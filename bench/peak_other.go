//go:build !unix

package main

import (
	"log"
	"os"
)

func peakBytes(*os.ProcessState) int64 {
	log.Panic("the benchmark needs a Unix system")
	return 0
}
