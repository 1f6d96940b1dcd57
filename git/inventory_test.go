package git

import "testing"

func TestVersionSupported(t *testing.T) {
	for version, want := range map[Version]bool{
		"2.39.0": true, "2.39.5 (Apple Git-154)": true, "2.47.1.windows.2": true, "2.100.0": true, "3.0.0-rc1": true,
		"2.38.5": false, "2.4.0": false, "1.99.0": false, "": false, "unknown": false,
	} {
		if got := version.Supported(); got != want {
			t.Errorf("%q: got %t", version, got)
		}
	}
}
