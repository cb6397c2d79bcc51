package perf_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"perf"
	"perf/reports"
)

// From Motorola's tables, square.s takes 4 cycles to move, 38 + 2 for each of 100's three set bits to multiply, and 16 to return.
func ExampleRun() {
	result, err := perf.Run(context.Background(), perf.Request{
		Files: []string{"testdata/square.s"},
		Call:  "square",
		Set:   []string{"d1=100"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, *result.Returned, result.Cycles)
	for _, line := range result.Lines {
		fmt.Printf("line %d: %d cycles\n", line.Line, line.Cycles)
	}
	// Output:
	// ok 10000 64
	// line 2: 4 cycles
	// line 3: 44 cycles
	// line 4: 16 cycles
}

func ExampleRun_console() {
	_, err := perf.Run(context.Background(), perf.Request{
		Files:  []string{"testdata/double.asm"},
		Input:  strings.NewReader("21\n"),
		Output: os.Stdout,
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 42
}

func ExampleRun_report() {
	result, err := perf.Run(context.Background(), perf.Request{Files: []string{"benchmarks/m68k/win/fast.s"}, Detailed: true})
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder
	if err := reports.Page(&page, result); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Lab.Name, result.Status, strings.Contains(page.String(), "fast.s"))
	// Output: quarto ok true
}

func ExampleAssemble() {
	_, listing, err := perf.Assemble(perf.Request{Files: []string{"testdata/square.s"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, listed := range listing {
		fmt.Printf("%x %s\n", listed.Bytes, listed.Cost)
	}
	// Output:
	// 3001 4
	// c0c1 38-70
	// 4e75 16
}

func ExampleGrade() {
	quarto, err := perf.OpenLab("quarto")
	if err != nil {
		log.Fatal(err)
	}
	out, err := os.MkdirTemp("", "graded")
	if err != nil {
		log.Fatal(err)
	}
	class, err := perf.Grade(context.Background(), perf.GradeRequest{
		Lab:   quarto,
		Paths: []string{"benchmarks/m68k/win/fast.s", "testdata/square.s"},
		Out:   out,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, student := range class.Students {
		fmt.Println(student.ID, student.Correct)
	}
	_ = os.RemoveAll(out)
	// Output:
	// fast true
	// square false
}
