// Package version says which gitvow this is.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the release build.
var release string

// String returns the release's number, or for a build from source what Go recorded of it.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}
