# "goreleaser release --snapshot --clean" writes the archives and their checksums to dist/.
version: 2
project_name: perf

env:
  - CGO_ENABLED=0

before:
  hooks:
    - sh -c 'mkdir -p completions && go build -trimpath -o completions/perf ./cmd/perf && cd completions &&
      ./perf completion bash > perf.bash && ./perf completion zsh > perf.zsh &&
      ./perf completion fish > perf.fish && ./perf completion powershell > perf.ps1'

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
    files: [README.md, docs, completions/perf.*] # not the manual's examples, some of which solve the built-in labs

checksum:
  name_template: checksums.txt
