package scratch

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"strings"
	"unsafe"

	"gitvow/internal/atomicfile"
)

// Packer builds a file of numbers and strings, for the caches that are too large to keep as JSON.
type Packer struct{ data []byte }

// NewPacker starts a file of about the given size. format names its layout.
func NewPacker(format string, size int) *Packer {
	return &Packer{data: append(make([]byte, 0, size+len(format)), format...)}
}

// Number appends a number.
func (p *Packer) Number(n uint64) { p.data = binary.AppendUvarint(p.data, n) }

// Text appends a string.
func (p *Packer) Text(s string) {
	p.Number(uint64(len(s)))
	p.data = append(p.data, s...)
}

// Stamp appends a hash, which Number would make longer.
func (p *Packer) Stamp(n uint64) { p.data = binary.LittleEndian.AppendUint64(p.data, n) }

// Flag appends a boolean.
func (p *Packer) Flag(on bool) {
	if p.data = append(p.data, 0); on {
		p.data[len(p.data)-1] = 1
	}
}

// Words appends a list of hashes.
func (p *Packer) Words(words []uint32) {
	p.Number(uint64(4 * len(words)))
	for _, word := range words {
		p.data = binary.LittleEndian.AppendUint32(p.data, word)
	}
}

// Save replaces the file at path. A checksum tells a later reader that it is whole.
func (p *Packer) Save(path string) error {
	return atomicfile.WriteScratch(path, binary.LittleEndian.AppendUint32(p.data, crc32.ChecksumIEEE(p.data)))
}

// Unpacker reads what a Packer saved, in the same order. Its strings share one allocation.
type Unpacker struct{ rest string }

// Unpack opens a file, and reports false when it is missing, damaged or of another format.
func Unpack(path, format string) (*Unpacker, bool) {
	data, err := os.ReadFile(path)
	end := len(data) - 4
	if err != nil || end < len(format) || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, false
	}
	rest, ok := strings.CutPrefix(unsafe.String(&data[0], end), format) // data is never written again
	return &Unpacker{rest: rest}, ok
}

// More reports whether anything is left.
func (u *Unpacker) More() bool { return u.rest != "" }

// Number reads a number.
func (u *Unpacker) Number() (n uint64) {
	for i := range len(u.rest) {
		b := u.rest[i]
		if n |= uint64(b&0x7f) << (7 * i); b < 0x80 {
			u.rest = u.rest[i+1:]
			return n
		}
	}
	u.rest = ""
	return 0
}

// Stamp reads a hash.
func (u *Unpacker) Stamp() uint64 {
	var raw [8]byte
	u.rest = u.rest[copy(raw[:], u.rest):]
	return binary.LittleEndian.Uint64(raw[:])
}

// Text reads a string.
func (u *Unpacker) Text() string {
	size := min(u.Number(), uint64(len(u.rest)))
	s := u.rest[:size]
	u.rest = u.rest[size:]
	return s
}

// Flag reads a boolean.
func (u *Unpacker) Flag() bool { return u.Number() != 0 }

// Words reads a list of hashes.
func (u *Unpacker) Words() []uint32 {
	raw := u.Text()
	words := make([]uint32, len(raw)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32([]byte(raw[4*i : 4*i+4]))
	}
	return words
}
