package asm

// Edited returns the same file with other text. It can include what the original can.
func (s *Source) Edited(text string) *Source {
	edited := *s
	edited.Text, edited.lines = text, NewSource(s.Name, text).lines
	return &edited
}
