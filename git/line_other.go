//go:build !unix

package git

import (
	"os"
	"strings"
)

func readLine(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimRight(string(data), "\r\n")
}
