package assembler

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/lc3/isa"
	"perf/internal/source"
)

// The extensions of object and symbol files.
const (
	ObjectFile = ".obj"
	SymbolFile = ".sym"
)

const lc3ToolsHeader = "\x1c\x30\x15\xc0\x01\x01\x01"

// readObject reads a symbol file, or an object file together with the symbol file beside it.
func readObject(src *source.File, log *source.Log) *Unit {
	unit := &Unit{Source: src}
	name := filepath.Base(src.Name)
	extension := path.Ext(name)
	if strings.EqualFold(extension, SymbolFile) {
		unit.symbols = readSymbols(src.Text)
		return unit
	}
	var err error
	if entries, ok := strings.CutPrefix(src.Text, lc3ToolsHeader); ok {
		unit.blocks, err = readLC3ToolsBlocks([]byte(entries))
	} else {
		unit.blocks, err = readPennSimBlock([]byte(src.Text))
	}
	if err == nil && slices.ContainsFunc(unit.blocks, func(b block) bool { return b.end() > isa.MemoryWords }) {
		err = errors.New("its words go past xFFFF, the end of memory")
	}
	if err != nil {
		log.Errorf(source.Pos{Source: src}, "this is not an LC-3 object file: %v", err)
		return nil
	}
	if text, _, err := src.ReadBeside(strings.TrimSuffix(name, extension) + SymbolFile); err == nil {
		unit.symbols = readSymbols(string(text))
	}
	return unit
}

// LastAssembler tells the tool that last assembled a source by the files that it left beside it, and names the file that shows it.
// It returns nil if there is none, or if it may be PennSim's, since perf writes those too.
func LastAssembler(src *source.File) (d *Dialect, file string) {
	name := filepath.Base(src.Name)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if object, _, _ := src.ReadBeside(stem + ObjectFile); bytes.HasPrefix(object, []byte(lc3ToolsHeader)) {
		return LC3Tools, stem + ObjectFile
	}
	// lc3as and LC3Edit list the labels alone, where PennSim adds a line for each instruction.
	if table, _, _ := src.ReadBeside(stem + SymbolFile); bytes.Contains(table, []byte("Page Address")) && !bytes.Contains(table, []byte("$")) {
		return Textbook, stem + SymbolFile
	}
	return nil, ""
}

func readPennSimBlock(data []byte) ([]block, error) {
	if len(data) == 0 {
		return nil, errors.New("it is empty")
	}
	if len(data)%2 != 0 {
		return nil, errors.New("it ends in half a word")
	}
	b := block{origin: binary.BigEndian.Uint16(data)}
	for word := range slices.Chunk(data[2:], 2) {
		b.words = append(b.words, binary.BigEndian.Uint16(word))
	}
	return []block{b}, nil
}

// readLC3ToolsBlocks reads entries of a word, a byte that marks an origin, and a counted line of source.
func readLC3ToolsBlocks(data []byte) ([]block, error) {
	const fixed = 7
	var blocks []block
	for len(data) > 0 {
		if len(data) < fixed || binary.LittleEndian.Uint32(data[3:]) > uint32(len(data)-fixed) {
			return nil, errors.New("it is cut short")
		}
		switch word := binary.LittleEndian.Uint16(data); {
		case data[2] != 0:
			blocks = append(blocks, block{origin: word})
		case blocks == nil:
			return nil, errors.New("it does not start with an address")
		default:
			blocks[len(blocks)-1].words = append(blocks[len(blocks)-1].words, word)
		}
		data = data[fixed+binary.LittleEndian.Uint32(data[3:]):]
	}
	return blocks, nil
}

func readSymbols(text string) []asm.Symbol {
	var symbols []asm.Symbol
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) != 3 || !isWord(strings.ToUpper(fields[1])) {
			continue
		}
		if address, err := strconv.ParseUint(fields[2], 16, 16); err == nil {
			symbols = append(symbols, asm.Symbol{Name: fields[1], Address: uint32(address)})
		}
	}
	return symbols
}

const symbolHeader = "// Symbol table\n// Scope level 0:\n//\tSymbol Name       Page Address\n//\t----------------  ------------\n"

// Write returns PennSim's object and symbol files, by extension, for the first of a program's files that is the user's.
// That format has one origin, so the gaps between lc3tools's blocks are filled with zeros.
func Write(program *asm.Program) map[string][]byte {
	units, _ := program.Private.([]*Unit)
	i := slices.IndexFunc(units, func(u *Unit) bool { return !u.Source.Library })
	if i < 0 {
		return nil
	}
	table := bytes.NewBufferString(symbolHeader)
	for _, symbol := range units[i].symbols {
		fmt.Fprintf(table, "//\t%-16s  %04X\n", strings.ToUpper(symbol.Name), symbol.Address)
	}
	for _, b := range units[i].blocks {
		for _, span := range b.spans {
			if span.Code {
				fmt.Fprintf(table, "//\t$               %04X\n", span.Address)
			}
		}
	}
	table.WriteByte('\n')
	return map[string][]byte{ObjectFile: bigEndian(units[i].image()), SymbolFile: table.Bytes()}
}

// image returns the load address, and then the words.
func (u *Unit) image() []uint16 {
	if len(u.blocks) == 0 {
		return nil
	}
	from, to := u.blocks[0].origin, uint32(0)
	for _, b := range u.blocks {
		from, to = min(from, b.origin), max(to, b.end())
	}
	words := make([]uint16, 1+to-uint32(from))
	words[0] = from
	for _, b := range u.blocks {
		copy(words[1+int(b.origin-from):], b.words)
	}
	return words
}
