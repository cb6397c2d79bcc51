package lab

import (
	"fmt"
	"testing"
)

func TestMenuKeys(t *testing.T) {
	for prompt, want := range map[string]string{
		"Play again? (1 = yes, 0 = no): ":      `"0"`,
		"You chose 3\n1) Yes\n2) No\nChoice: ": `"2"`,
		"Yes (1) or no (7)\nYour choice: ":     `"7"`,
		"Again? (y/n), yes or no":              "None",
	} {
		_, cases, err := load(fmt.Sprintf(`lab("a", "mips", [case(repr(menu_key(%q, r"\bno\b")))])`, prompt))
		if err != nil || cases[0].Name != want {
			t.Errorf("%q gives %+v, want %s: %v", prompt, cases, want, err)
		}
	}
}
