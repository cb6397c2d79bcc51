package ir

import (
	"fmt"
	"strings"
)

type printer struct {
	strings.Builder
	ops       []Op
	registers []Register
}

// Format lists the instruction's operations, with the guest's names for registers.
func (in *Instruction) Format(registers []Register) string {
	p := &printer{ops: in.Ops, registers: registers}
	for v, op := range in.Ops {
		if op.Code != Nop && op.Code != Const {
			fmt.Fprintf(p, "%s\n", p.op(Value(v)))
		}
	}
	if in.Transfer != FallThrough {
		fmt.Fprintf(p, "%s %s", in.Transfer, p.value(in.Target))
		if in.Condition != None {
			fmt.Fprintf(p, " if %s", p.value(in.Condition))
		}
		p.WriteByte('\n')
	}
	return p.String()
}

func (r *Region) String() string {
	p := &printer{registers: r.Registers}
	for _, block := range r.Blocks {
		p.ops = block.Ops
		fmt.Fprintf(p, "block %s\n", block.Key)
		for _, v := range block.Order {
			fmt.Fprintf(p, "  %s\n", p.op(v))
			if op := block.Ops[v]; op.MayLeave() {
				p.exit(block.Exits[op.Exit])
			}
		}
	}
	return p.String()
}

func (k Key) String() string {
	if k.Mode == 0 {
		return fmt.Sprintf("%#x", k.PC)
	}
	return fmt.Sprintf("%#x/%x", k.PC, k.Mode)
}

func (p *printer) exit(exit *Exit) {
	for _, v := range exit.Order {
		fmt.Fprintf(p, "      %s\n", p.op(v))
	}
	to := exit.To.String()
	if exit.Target != None {
		to = p.value(exit.Target)
	}
	fmt.Fprintf(p, "      %s %s:", exit.Transfer, to)
	for _, write := range exit.Writes {
		fmt.Fprintf(p, " %s=%s", p.register(write.Reg), p.value(write.Value))
	}
	p.WriteByte('\n')
}

func (p *printer) op(v Value) string {
	op := p.ops[v]
	text := op.Code.String()
	if op.Size != 0 {
		text += fmt.Sprintf(".%d", op.Size)
	}
	if op.Code == Floating {
		text += " " + op.Float.String()
	}
	if op.Code == Get || op.Code == Put {
		text += " " + p.register(Reg(op.Imm))
	}
	if op.Offset != 0 && op.Code != Load && op.Code != Store {
		text += fmt.Sprintf(" @%d", op.Offset)
	}
	for i, arg := range op.Args {
		if arg == None {
			continue
		}
		if i == 1 && (op.Code == Compare || op.Code == Leave) {
			text += " " + op.Cond.String()
		}
		text += " " + p.value(arg)
		if i == 0 && op.Imm != 0 && (op.Code == Load || op.Code == Store) {
			text += fmt.Sprintf("%+d", int32(op.Imm))
		}
	}
	if op.Code <= Load || op.Code == Invoke || op.Code == GetTable {
		return fmt.Sprintf("v%d = %s", v, text)
	}
	return text
}

func (p *printer) value(v Value) string {
	switch op := p.ops[v]; {
	case op.Code == Const && int32(op.Imm) > -4096 && int32(op.Imm) < 4096:
		return fmt.Sprint(int32(op.Imm))
	case op.Code == Const:
		return fmt.Sprintf("%#x", op.Imm)
	case op.Code == Get && op.Size == 4:
		return p.register(Reg(op.Imm))
	default:
		return fmt.Sprintf("v%d", v)
	}
}

func (p *printer) register(reg Reg) string {
	switch {
	case reg == LogEnd:
		return "log"
	case reg == Fuel:
		return "fuel"
	case int(reg) < len(p.registers):
		return p.registers[reg].Name
	default:
		return fmt.Sprint("spare", reg-FirstCarrier)
	}
}
