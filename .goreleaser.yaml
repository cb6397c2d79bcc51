# "goreleaser release --snapshot --clean" writes the archives and their checksums to dist/.
version: 2
project_name: perf

env:
  - CGO_ENABLED=0

before:
  hooks:
    - internal/tool/release/extras.sh

builds:
  - main: ./cmd/perf
    goos: [linux, windows, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # Go records the version from git, as it does for "go install"
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

# There is no .deb or .rpm, and an archive unpacks into a folder of its own: /usr/bin/perf is the kernel's.
archives:
  - name_template: 'perf_{{ replace .Os "darwin" "macos" }}_{{ .Arch }}'
    wrap_in_directory: true
    format_overrides:
      - { goos: windows, formats: [zip] }
    files: # docs has the guides' files; benchmarks stays out, since it solves the built-in labs
      - README.md
      - docs
      - { src: extras/completions/*, dst: completions }
      - { src: extras/THIRD-PARTY.txt, strip_parent: true }

checksum:
  name_template: checksums.txt
