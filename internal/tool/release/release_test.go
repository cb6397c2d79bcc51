package release_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"perf/internal/testkit"
)

const tag = "v1.2.3"

var everyHost = flag.Bool("every-host", false, "also build for Intel Macs and for Windows on ARM")

// sparedHosts each take a minute to compile, and have no system or processor that the others lack.
const sparedHosts = "    ignore: [{goos: darwin, goarch: amd64}, {goos: windows, goarch: arm64}]\n"

// shell runs programs in a folder, and ends the test if one fails.
type shell struct {
	*testing.T
	folder string
	env    []string
}

func (s shell) run(program string, arguments ...string) string {
	s.Helper()
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = s.folder, append(os.Environ(), s.env...)
	output, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func (s shell) read(elements ...string) string {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.folder, filepath.Join(elements...)))
	if err != nil {
		s.Fatal(err)
	}
	return string(text)
}

func (s shell) expect(text, part string) {
	s.Helper()
	if !strings.Contains(text, part) {
		s.Errorf("there is no %q in:\n%s", part, text)
	}
}

// clone publishes the working tree, with what is not yet committed, and clones it as Git for Windows would.
func clone(t *testing.T) shell {
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("this test needs Unix's tools, and a minute")
	}
	git, origin := testkit.Program(t, "git"), t.TempDir()
	here := shell{t, testkit.Root(), []string{"GIT_DIR=" + origin, "GIT_WORK_TREE=" + testkit.Root(), "GIT_CONFIG_GLOBAL=" + os.DevNull}}
	here.run(git, "init")
	here.run(git, "add", "--all")
	here.run(git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--message=Release")
	here.run(git, "tag", tag)
	there := shell{T: t, folder: t.TempDir()}
	there.run(git, "clone", "--config=core.autocrlf=true", "file://"+origin, ".")
	if text := there.read("labs", "quarto", "lab.star"); strings.Contains(text, "\r") {
		t.Error("a checkout changes the line ends of an embedded lab")
	}
	return there
}

// tryAsStudent runs an installed program in an empty folder, with no other program to call on.
func tryAsStudent(t *testing.T, program string) {
	t.Helper()
	student, name := shell{t, t.TempDir(), []string{"PATH="}}, filepath.Base(program)
	student.expect(student.run(program, "--version"), name+" version "+tag+" "+runtime.GOOS)
	student.run("cp", testkit.Root("benchmarks", "m68k", "win", "mask.s"), "win.s")
	student.expect(student.run(program, "run", "win.s", "--report"), "win.s: Correct: all ")
	student.expect(student.read("win.report.html"), "Hottest loops")
}

func TestGoInstall(t *testing.T) {
	t.Parallel()
	source, bin := clone(t), t.TempDir()
	source.env = []string{"GOBIN=" + bin, "CGO_ENABLED=0", "GOFLAGS=-trimpath " + os.Getenv("GOFLAGS")} // to share the archives' compiled packages
	source.run(testkit.Program(t, "go"), "install", "./cmd/perf")
	if err := os.RemoveAll(source.folder); err != nil {
		t.Fatal(err)
	}
	tryAsStudent(t, filepath.Join(bin, "perf"))
}

// TestArchives is also the check that macOS compiles.
func TestArchives(t *testing.T) {
	t.Parallel()
	goreleaser, source := testkit.Program(t, "goreleaser"), clone(t)
	hosts, settings := []string{"linux_amd64", "linux_arm64", "macos_arm64", "windows_amd64"}, source.read(".goreleaser.yaml")
	if *everyHost {
		hosts = append(hosts, "macos_amd64", "windows_arm64")
	} else {
		settings = strings.Replace(settings, "    goarch:", sparedHosts+"    goarch:", 1)
	}
	config := filepath.Join(t.TempDir(), "goreleaser.yaml") // in the clone it would make the version "dirty"
	if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	source.run(goreleaser, "release", "--snapshot", "--clean", "--config", config)
	dist := shell{T: t, folder: filepath.Join(source.folder, "dist")}
	for _, host := range hosts {
		checkArchive(dist, host)
	}
	if runtime.GOOS != "linux" {
		return
	}
	_, steps, _ := strings.Cut(source.read("docs", "install.md"), "```sh\n")
	steps, _, _ = strings.Cut(steps, "```")
	home := t.TempDir()
	dist.env = []string{"HOME=" + home}
	dist.run("sh", "-ec", "rm -r perf_*/\n"+strings.ReplaceAll(steps, "amd64", runtime.GOARCH))
	installed := filepath.Join(home, ".local", "bin", "perf")
	tryAsStudent(t, installed)

	dist.run("mv", installed, filepath.Join(home, "asmperf"))
	tryAsStudent(t, filepath.Join(home, "asmperf"))
}

func checkArchive(dist shell, host string) {
	folder, downloads := "perf_"+host, shell{T: dist.T, folder: dist.TempDir()}
	goos, goarch, _ := strings.Cut(strings.Replace(host, "macos", "darwin", 1), "_")
	archive, program := folder+".tar.gz", "perf"
	if goos == "windows" {
		archive, program = folder+".zip", "perf.exe"
		downloads.run(testkit.Program(dist, "unzip"), filepath.Join(dist.folder, archive))
	} else {
		downloads.run("tar", "-xf", filepath.Join(dist.folder, archive))
	}
	dist.expect(dist.read("checksums.txt"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(dist.read(archive))), archive))
	build := downloads.run("go", "version", "-m", filepath.Join(folder, program))
	for _, fact := range []string{"\t" + tag + "\t", "CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + goarch} {
		downloads.expect(build, fact)
	}
	for _, extension := range []string{"bash", "zsh", "fish", "ps1"} {
		downloads.expect(downloads.read(folder, "completions", "perf."+extension), "__perf_debug")
	}
	downloads.expect(downloads.read(folder, "THIRD-PARTY.txt"), "==== github.com/google/pprof ====\n\n\n                                 Apache License")
	downloads.expect(downloads.read(folder, "docs", "install.md"), archive)
	downloads.expect(downloads.read(folder, "docs", "guides", "student", "ring", "lab.star"), "Three in a ring")
}
