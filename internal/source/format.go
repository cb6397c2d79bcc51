package source

import (
	"fmt"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

const windowsProgram = "application/vnd.microsoft.portable-executable"

// formats names what people hand in by mistake, by media type.
var formats = map[string]string{
	"application/pdf": "a PDF document",
	"text/rtf":        "an RTF document",
	"text/html":       "a web page",

	"application/x-ole-storage": "a Word document",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document": "a Word document",

	"application/zip":             "a zip archive",
	"application/gzip":            "a gzip archive",
	"application/vnd.rar":         "a RAR archive",
	"application/x-7z-compressed": "a 7-Zip archive",

	"application/x-elf": "a compiled program",
	windowsProgram:      "a compiled program",

	"image/png":  "a picture",
	"image/jpeg": "a picture",
}

// nonTextFormat names the format of a file that no assembler could read, or returns "".
func nonTextFormat(text string) string {
	before, _, binary := strings.Cut(strings.TrimRight(text, "\x00"), "\x00")
	sample := text
	if !binary { // it could be a source, which may well have "%PDF-" in a string
		sample = text[:min(len(text), len("<!DOCTYPE html>"))]
	}
	for media := mimetype.Detect([]byte(sample)); media != nil; media = media.Parent() {
		name, _, _ := strings.Cut(media.String(), ";")
		if formats[name] != "" && (binary || name != windowsProgram) { // its signature, MZ, can start a label
			return formats[name]
		}
	}
	if binary {
		line := 1 + strings.Count(before, "\n")
		return fmt.Sprintf("a binary file, or UTF-16 with no byte-order mark (line %d holds a zero byte)", line)
	}
	return ""
}
