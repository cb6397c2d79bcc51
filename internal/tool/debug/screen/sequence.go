package screen

import (
	"bytes"
	"strconv"
	"strings"
)

const escape = 0x1b

// sequence obeys the escape sequence that a text starts with, and returns its size, or 0 if it is not all there.
// These are the ones that the guests' libraries send, and that students' programs print for themselves.
func (s *Screen) sequence(text []byte) int {
	const longest = 32
	switch {
	case len(text) < 2:
		return 0
	case text[1] == '7':
		s.saved = s.cursor
	case text[1] == '8':
		s.cursor = s.saved
	case text[1] == '[':
		body := text[2:min(len(text), longest)]
		end := bytes.IndexFunc(body, func(r rune) bool { return r < ' ' || r >= '@' })
		if end >= 0 {
			s.control(body[end], string(body[:end]))
			return 2 + end + 1
		}
		if len(text) < longest {
			return 0
		}
	default:
		return 1
	}
	return 2
}

func (s *Screen) control(command byte, parameters string) {
	var numbers []int
	for text := range strings.SplitSeq(parameters, ";") {
		n, _ := strconv.ParseUint(text, 10, 16) // one that is left out is 0
		numbers = append(numbers, int(n))
	}
	first, second := numbers[0], append(numbers, 0)[1]
	count := max(first, 1)
	switch command {
	case 'H', 'f':
		s.moveTo(second-1, first-1)
	case 'A':
		s.moveTo(s.x, s.y-count)
	case 'B':
		s.moveTo(s.x, s.y+count)
	case 'C':
		s.moveTo(s.x+count, s.y)
	case 'D':
		s.moveTo(s.x-count, s.y)
	case 'J':
		if first != 0 {
			s.clear()
			break
		}
		s.rows = s.rows[:min(len(s.rows), s.y+1)]
		s.eraseFrom(s.x)
	case 'K':
		if first != 0 {
			s.eraseFrom(0)
		}
		s.eraseFrom(s.x)
	case 'm':
		for i := 0; i < len(numbers); i += 1 + colourArguments(numbers[i:]) {
			s.pen.choose(numbers[i])
		}
	case 's':
		s.saved = s.cursor
	case 'u':
		s.cursor = s.saved
	case 'h', 'l':
		if parameters == "?25" {
			s.hidden = command == 'l'
		}
	}
}

func (s *Screen) moveTo(x, y int) {
	s.x = min(max(x, 0), mostColumns-1)
	s.y = min(max(y, 0), mostRows-1)
	if s.x >= s.width() {
		s.columns = mostColumns
	}
	s.tall = max(s.tall, s.y+1)
}

func (s *Screen) eraseFrom(x int) {
	if s.y < len(s.rows) {
		s.rows[s.y] = s.rows[s.y][:min(len(s.rows[s.y]), x)]
	}
}

// colourArguments returns how many numbers after the first name a colour beyond our sixteen, which shows as the default.
func colourArguments(numbers []int) int {
	const anyInk, anyPaper, byIndex = 38, 48, 5
	switch {
	case len(numbers) < 2 || numbers[0] != anyInk && numbers[0] != anyPaper:
		return 0
	case numbers[1] == byIndex:
		return 2
	default:
		return 4 // the form, and then red, green and blue
	}
}

// choose obeys one number of a "select graphic rendition".
func (p *Pen) choose(n int) {
	const ink, paper, bright, byDefault = 30, 40, 60, 9
	colour := uint8(1 + n%10)
	if n >= ink+bright {
		n -= bright
		colour += 8
	}
	if n%10 >= byDefault-1 {
		colour = 0
	}
	switch {
	case n == 0:
		*p = Pen{}
	case n/10*10 == ink:
		p.Ink = colour
	case n/10*10 == paper:
		p.Paper = colour
	}
}
