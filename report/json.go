package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// encode writes indented JSON. What a terminal or a CI runner would act on can occur only
// inside strings, where it is spelt as an escape.
func (r *renderer) encode(document any) error {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	text := bytes.ReplaceAll(raw.Bytes(), []byte("##"), []byte(`#\u0023`))
	for {
		index := bytes.IndexFunc(text, func(c rune) bool { return c > '~' && isUnsafe(c) })
		if index < 0 {
			r.out.Write(text)
			return nil
		}
		c, size := utf8.DecodeRune(text[index:])
		fmt.Fprintf(&r.out, `%s\u%04x`, text[:index], c)
		text = text[index+size:]
	}
}
