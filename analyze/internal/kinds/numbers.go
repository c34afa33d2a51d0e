package kinds

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// checkCountOrPercent checks a value such as 2 or "25%", and returns its number.
func checkCountOrPercent(amount *place) int64 {
	text, isText := amount.value.(string)
	if !isText {
		amount.atLeast(0)
		return amount.int()
	}
	if len(validation.IsValidPercent(text)) > 0 {
		amount.fail("must be a number without quotes, or a percentage such as 25%")
		return 1
	}
	percent, _ := strconv.ParseInt(strings.TrimSuffix(text, "%"), 10, 64) //nolint:errcheck // Only digits are left, and too many give the largest number.
	return percent
}

// checkShare is checkCountOrPercent for a part of a whole.
func checkShare(amount *place) int64 {
	number := checkCountOrPercent(amount)
	amount.failIf(amount.text() != "" && number > 100, "must be at most 100%")
	return number
}

func checkPortNumber(port *place) { port.between(1, 65535) }

func checkPortNumberOrName(port *place) { checkPortNumber(port.is(portName)) }

func checkProtocol(protocol *place) { protocol.oneOf("TCP", "UDP", "SCTP") }
