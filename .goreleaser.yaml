# docs/releasing.md says how to use this.
version: 2
project_name: gitvow
dist: dist/release

before:
  hooks:
    - go test -trimpath -count=1 -tags release -run ^TestWriteReleaseFiles$ .

env:
  - CGO_ENABLED=0

builds:
  - goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X gitvow/internal/version.release={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - { src: dist/files/THIRD_PARTY_NOTICES.txt, strip_parent: true }
      - { src: dist/files/completions/*, dst: completions, strip_parent: true }
      - { src: dist/files/gitvow.1, dst: man, strip_parent: true }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incminor .Version }}-snapshot"

changelog:
  disable: true

# The archives are uploaded by hand, so a release needs no forge and no token.
release:
  disable: true
