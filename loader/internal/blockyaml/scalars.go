package blockyaml

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

func (c *cursor) atPlain() bool {
	return strings.IndexByte("&*!%@`#,[]{}?:|>\"' \n", c.next()) < 0 && !c.atDash()
}

// key reads one with its colon.
func (c *cursor) key() token {
	start, key := c.pos, c.here()
	if c.atPlain() {
		for c.next() != '\n' && (c.next() != ':' || !isBlank(c.text[c.pos+1])) && (c.next() != '#' || c.text[c.pos-1] != ' ') {
			c.pos++
		}
		key.text = c.text[start:c.pos]
	} else {
		key = c.quoted(oneLine)
	}
	if c.take(':'); !isBlank(c.next()) || c.pos-start > maxKey || key.style == 0 && strings.HasSuffix(key.text, " ") {
		c.decline()
	}
	return key
}

func (c *cursor) flowScalar(outer int) token {
	if !c.atPlain() {
		return c.quoted(outer)
	}
	scalar, start := c.here(), c.pos
	c.pos += strings.IndexAny(c.text[start:], ",:?#[]{}\n")
	if scalar.text = strings.TrimRight(c.text[start:c.pos], " "); scalar.text == "-" {
		c.decline()
	}
	return scalar
}

// fold goes from the end of a line to the next that has text, and returns what stands for the breaks between.
func (c *cursor) fold() string {
	breaks := 0
	for ; !c.atEnd() && c.next() == '\n'; c.skipSpaces() {
		c.skipLine()
		breaks++
	}
	if breaks < 2 {
		return " "
	}
	return strings.Repeat("\n", breaks-1)
}

func (c *cursor) plain(outer int) token {
	scalar := c.here()
	if !c.atPlain() {
		c.decline()
	}
	var earlier strings.Builder
	for !c.hasDeclined {
		line, _, hasComment := strings.Cut(c.restOfLine(), " #")
		c.pos += len(line)
		if scalar.text = strings.TrimRight(line, " "); strings.Contains(line, ": ") || strings.HasSuffix(line, ":") {
			c.decline()
		}
		if hasComment {
			break
		}
		gap := c.fold()
		if c.atEnd() || c.indent() <= outer || c.next() == '#' {
			break
		}
		earlier.WriteString(scalar.text + gap)
	}
	if earlier.Len() > 0 {
		scalar.text = earlier.String() + scalar.text
	}
	return scalar
}

var escapes = map[byte]string{'"': `"`, '\\': `\`, 'n': "\n", 't': "\t", ' ': " "}

func (c *cursor) quoted(outer int) (scalar token) {
	quote, stops := c.next(), "'\n"
	if quote != '"' && quote != '\'' {
		c.decline()
		return scalar
	}
	if scalar = c.here(); quote == '"' {
		scalar.style, stops = yaml.DoubleQuotedStyle, "\"\\\n"
	} else {
		scalar.style = yaml.SingleQuotedStyle
	}
	var text strings.Builder
	for c.pos++; !c.atEnd(); {
		piece := c.text[c.pos : c.pos+strings.IndexAny(c.text[c.pos:], stops)]
		c.pos += len(piece)
		switch rest := c.text[c.pos:]; {
		case rest[0] == '\n' || strings.HasPrefix(rest, "\\\n"):
			isEscaped := rest[0] == '\\'
			if isEscaped {
				c.pos++
			}
			if gap := c.fold(); c.indent() <= outer || isEscaped && gap != " " {
				c.decline()
			} else if !isEscaped {
				piece = strings.TrimRight(piece, " ") + gap
			}
		case strings.HasPrefix(rest, "''"):
			piece, c.pos = piece+"'", c.pos+2
		case rest[0] == quote:
			if c.pos, scalar.text = c.pos+1, piece; text.Len() > 0 {
				scalar.text = text.String() + piece
			}
			return scalar
		case escapes[rest[1]] == "":
			c.decline()
		default:
			piece, c.pos = piece+escapes[rest[1]], c.pos+2
		}
		text.WriteString(piece)
	}
	c.decline()
	return scalar
}

// blockScalar takes a text that starts on the next line. A folded one must be indented evenly.
func (c *cursor) blockScalar(outer int) token {
	scalar, header := c.here(), c.restOfLine()
	if scalar.style = yaml.LiteralStyle; header[0] == '>' {
		scalar.style = yaml.FoldedStyle
	}
	c.skipLine()
	first := c.restOfLine()
	indent := len(first) - len(strings.TrimLeft(first, " "))
	if len(header) > 1 && header[1:] != "-" || indent == len(first) || indent <= outer {
		c.decline()
	}
	var text strings.Builder
	for breaks := 0; !c.atEnd(); breaks++ {
		line := c.restOfLine()
		if strings.TrimLeft(line[:min(indent, len(line))], " ") != "" {
			break
		}
		if c.skipLine(); len(line) <= indent {
			continue
		}
		gap := strings.Repeat("\n", breaks)
		switch {
		case scalar.style == yaml.LiteralStyle:
		case line[indent] == ' ':
			c.decline()
		case breaks == 1:
			gap = " "
		case breaks > 1:
			gap = gap[1:]
		}
		text.WriteString(gap)
		text.WriteString(line[indent:])
		breaks = 0
	}
	if len(header) == 1 {
		text.WriteByte('\n')
	}
	scalar.text = text.String()
	return scalar
}
