// Package crash turns a panic into an error that says that the fault is kdiff's own.
package crash

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Error is a recovered panic. It leaves out the panic's text, which may quote a Secret.
type Error struct{ cause, place string }

func (e *Error) Error() string {
	return fmt.Sprintf("internal error (%s in %s); this is a fault in kdiff and not in the manifests, so please report it", e.cause, e.place)
}

// Catch is deferred by a function that returns err. It must be the deferred function itself.
func Catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	case runtime.Error:
		// The runtime's messages hold types and numbers, and never a string from the input.
		*err = &Error{failure.Error(), origin()}
	default:
		*err = &Error{fmt.Sprintf("a panic of type %T", failure), origin()}
	}
}

// Guard returns the error of work, or its panic as an Error.
func Guard(work func() error) (err error) {
	defer Catch(&err)
	return work()
}

// origin names the function that is panicking.
func origin() string {
	callers := make([]uintptr, 32)
	const ownFrames = 3
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf("%s, %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
