package blockyaml

import "encoding/json"

// AppendJSONString appends the bytes that json.Marshal gives for a string.
func AppendJSONString(text []byte, value string) []byte {
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(value) //nolint:errcheck // Any string has a form in JSON.
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), value...), '"')
}
