package intake

import (
	"archive/zip"
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"perf/internal/sys/limits"
)

// archiveOf takes names and contents by turns.
func archiveOf(tb testing.TB, files ...string) []byte {
	tb.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		if err == nil {
			_, err = io.WriteString(w, file[1])
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return data.Bytes()
}

func soundArchives(tb testing.TB) [][]byte {
	tb.Helper()
	inner := archiveOf(tb, "win.s", "rts\n", "Lab 1/notes.txt", "hello")
	return [][]byte{inner, archiveOf(tb, "inner.zip", string(inner), "__MACOSX/._win.s", "x", `a\b.s`, "nop\n", "empty/", "")}
}

// unpackAnything holds that an archive gives files within the limits, or else says what is wrong with it.
func unpackAnything(t *testing.T, data []byte) *Files {
	t.Helper()
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	files := (&Attempt{entries: []entry{{name: "a.zip", open: open}}}).Unpack(nil, nil)
	size := 0
	for _, contents := range files.Data {
		size += len(contents)
	}
	if size > limits.SubmissionBytes || len(files.Data) > limits.SubmissionFiles || len(files.Data)+len(files.Problems) == 0 {
		t.Fatalf("%d files of %d bytes, with the problems %v", len(files.Data), size, files.Problems)
	}
	return files
}

func FuzzArchive(f *testing.F) {
	for _, archive := range soundArchives(f) {
		f.Add(archive)
	}
	f.Fuzz(func(t *testing.T, data []byte) { unpackAnything(t, data) })
}

func TestRandomlyDamagedArchives(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, archive := range soundArchives(t) {
		if files := unpackAnything(t, archive); len(files.Named("win.s")) != 1 {
			t.Fatalf("got %v and %v", files.Names(), files.Problems)
		}
		for range 1000 {
			damaged := slices.Clone(archive)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
			}
			unpackAnything(t, damaged[:len(damaged)-random.IntN(2)*random.IntN(40)])
		}
	}
}

func TestAnArchiveThatInflatesHugely(t *testing.T) {
	files := unpackAnything(t, archiveOf(t, "win.s", string(make([]byte, 2*limits.SubmittedFileBytes))))
	if got := files.Problems["a.zip/win.s"]; got != "it is over the limit of 4 MiB for one file" {
		t.Errorf("got %q", got)
	}
}
