#!/bin/sh
# Makes what a release's archives hold besides the program and the manual. GoReleaser runs it from the repository's root.
set -eu
mkdir -p extras/completions
go build -trimpath -o extras/perf ./cmd/perf
for shell in bash zsh fish powershell; do
	extras/perf completion $shell >"extras/completions/perf.$(echo $shell | sed s/powershell/ps1/)"
done

# The licences of Go and of each library ask to go with the binary. A build for Windows links every library that another does.
{
	echo "Go $(go env GOROOT)"
	GOOS=windows go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/perf | sort -u
} | while read -r name folder; do
	printf '\n==== %s ====\n\n' "$name"
	find "$folder"/ -type f \( -ipath "$folder/LICEN[CS]E*" -o -ipath "$folder/third_party*/LICENSE" \) | sort | while read -r file; do cat "$file"; done
done >extras/THIRD-PARTY.txt
