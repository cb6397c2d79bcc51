package peers_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file is a student's first compiler. It makes up a program of many small functions, and writes it as code for a
// stack machine, with every variable in a frame and every operand pushed.

// target has the text of each of that machine's operations for one guest. The result of an expression is in one register.
type target struct {
	bench, enter, leave   string
	constant, load, store string // load and store take the offset in the frame
	push, pop, call       string
	operators             []string // of the popped value and the result
	mask                  string
	unlessBelow, jump     string
}

var targets = map[string]target{
	"mips": {
		bench:    ".text\n.globl bench\nbench: j f0_0",
		enter:    "addiu $sp,$sp,-8\nsw $ra,4($sp)\nsw $fp,0($sp)\nmove $fp,$sp\naddiu $sp,$sp,-12",
		leave:    "move $sp,$fp\nlw $fp,0($sp)\nlw $ra,4($sp)\naddiu $sp,$sp,8\njr $ra",
		constant: "li $v0,%d", load: "lw $v0,%d($fp)", store: "sw $v0,%d($fp)",
		push: "addiu $sp,$sp,-4\nsw $v0,0($sp)", pop: "lw $t1,0($sp)\naddiu $sp,$sp,4", call: "jal %s\naddiu $sp,$sp,8",
		operators:   []string{"addu $v0,$t1,$v0", "xor $v0,$t1,$v0", "or $v0,$t1,$v0"},
		mask:        "and $v0,$t1,$v0",
		unlessBelow: "bge $t1,$v0,%s", jump: "j %s",
	},
	"x86": {
		bench:    "jmp f0_0",
		enter:    "push ebp\nmov ebp,esp\nsub esp,12",
		leave:    "mov esp,ebp\npop ebp\nret",
		constant: "mov eax,%d", load: "mov eax,DWORD PTR [ebp%+d]", store: "mov DWORD PTR [ebp%+d],eax",
		push: "push eax", pop: "mov ecx,eax\npop eax", call: "call %s\nadd esp,8",
		operators:   []string{"add eax,ecx", "xor eax,ecx", "or eax,ecx"},
		mask:        "and eax,ecx",
		unlessBelow: "cmp eax,ecx\njge %s", jump: "jmp %s",
	},
	"m68k": {
		bench:    ".text\n.globl bench\nbench: jra f0_0",
		enter:    "link.w %fp,#-12",
		leave:    "unlk %fp\nrts",
		constant: "move.l #%d,%%d0", load: "move.l %d(%%fp),%%d0", store: "move.l %%d0,%d(%%fp)",
		push: "move.l %d0,-(%sp)", pop: "move.l (%sp)+,%d1", call: "jsr %s\naddq.l #8,%%sp",
		operators:   []string{"add.l %d1,%d0", "eor.l %d1,%d0", "or.l %d1,%d0"},
		mask:        "and.l %d1,%d0",
		unlessBelow: "cmp.l %%d0,%%d1\njge %s", jump: "jra %s",
	},
}

// The places in a frame.
const argumentA, argumentB, localX, localY, counter = 8, 12, -4, -8, -12

type compiler struct {
	target
	strings.Builder
	random *rand.Rand
	labels int
}

// compileProgram writes levels of functions, of which each calls two on the level below. The top one loops for some rounds.
func compileProgram(isa string, levels, perLevel, rounds int) string {
	c := &compiler{target: targets[isa], random: rand.New(rand.NewPCG(7, 7))}
	c.line(c.bench)
	c.linef("f0_0:\n%s", c.enter)
	c.assign(localX, func() { c.linef(c.constant, 1) })
	c.loop(rounds, func() {
		c.assign(localY, func() { c.linef(c.load, counter) })
		for i := range perLevel {
			c.assign(localX, func() { c.callOf(1, i, []int{localX, localY}) })
		}
	})
	c.linef(c.load+"\n%s", localX, c.leave)
	for level := 1; level <= levels; level++ {
		for i := range perLevel {
			c.function(level, i, level == levels, perLevel)
		}
	}
	return c.String()
}

func (c *compiler) line(text string)                 { c.WriteString(text + "\n") }
func (c *compiler) linef(format string, args ...any) { c.line(fmt.Sprintf(format, args...)) }

func (c *compiler) function(level, index int, isLeaf bool, perLevel int) {
	all := []int{argumentA, argumentB, localX, localY}
	c.linef("f%d_%d:\n%s", level, index, c.enter)
	c.assign(localX, func() { c.expression(1, all[:2]) })
	c.assign(localY, func() { c.expression(2, all[:3]) })
	c.loop(2+c.random.IntN(3), func() {
		c.when(func() { c.expression(1, all) }, func() { c.expression(0, all) }, func() {
			c.assign(localY, func() { c.expression(2, all) })
		})
		c.assign(localX, func() { c.expression(2, all) })
	})
	for _, callee := range []int{index, c.random.IntN(perLevel)} {
		if !isLeaf {
			c.assign(localY, func() { c.callOf(level+1, callee, all) })
		}
	}
	c.expression(1, all[2:])
	c.line(c.leave)
}

func (c *compiler) both(left, right func()) {
	left()
	c.line(c.push)
	right()
	c.line(c.pop)
}

func (c *compiler) expression(depth int, variables []int) {
	switch {
	case depth > 0:
		c.both(func() { c.expression(depth-1, variables) }, func() { c.expression(c.random.IntN(depth), variables) })
		c.line(c.operators[c.random.IntN(len(c.operators))])
	case c.random.IntN(4) == 0:
		c.linef(c.constant, c.random.IntN(4096))
	default:
		c.linef(c.load, variables[c.random.IntN(len(variables))])
	}
}

// assign keeps values small, so that no guest's arithmetic overflows.
func (c *compiler) assign(variable int, value func()) {
	c.both(value, func() { c.linef(c.constant, 4095) })
	c.line(c.mask)
	c.linef(c.store, variable)
}

func (c *compiler) callOf(level, index int, variables []int) {
	for range 2 {
		c.expression(1, variables)
		c.line(c.push)
	}
	c.linef(c.call, fmt.Sprintf("f%d_%d", level, index))
}

func (c *compiler) label() string {
	c.labels++
	return fmt.Sprint("L", c.labels)
}

// when runs a body if one value is below another.
func (c *compiler) when(left, right, body func()) {
	end := c.label()
	c.both(left, right)
	c.linef(c.unlessBelow, end)
	body()
	c.line(end + ":")
}

func (c *compiler) loop(rounds int, body func()) {
	top := c.label()
	c.linef(c.constant+"\n"+c.store+"\n%s:", 0, counter, top)
	c.when(func() { c.linef(c.load, counter) }, func() { c.linef(c.constant, rounds) }, func() {
		body()
		c.both(func() { c.linef(c.load, counter) }, func() { c.linef(c.constant, 1) })
		c.line(c.operators[0])
		c.linef(c.store+"\n"+c.jump, counter, top)
	})
}
