package authorship

import "hash/fnv"

// Fingerprint stands for a change: the lines that it adds less those that it removes, whatever
// their place and layout. The fingerprints of successive changes add up to that of their squash.
type Fingerprint uint64

// FingerprintOf returns the fingerprint of a change. One that only moves lines has none: zero.
func FingerprintOf(added, removed []string) Fingerprint { return sumOf(added) - sumOf(removed) }

func sumOf(lines []string) Fingerprint {
	var sum Fingerprint
	for _, line := range lines {
		if key := keyOf(line); key != "" {
			hash := fnv.New64a()
			_, _ = hash.Write([]byte(key))
			h := hash.Sum64()
			sum += Fingerprint((h ^ h>>32) * h) // alone, FNV's last byte would add up linearly
		}
	}
	return sum
}
