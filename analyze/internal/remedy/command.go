// Package remedy writes the advice that findings give, with commands that can be pasted as they are.
package remedy

import (
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/release"
	"github.com/kdiff/kdiff/internal/shell"
)

// Line is one line of a remedy.
type Line struct {
	Text string
	// IsCommand says that the line is to be pasted into a shell.
	IsCommand bool
}

// Fix is a remedy, line by line.
type Fix []Line

// Say starts a remedy with advice in words.
func Say(advice string) Fix { return Fix(nil).Say(advice) }

// Say adds advice in words, unless it is empty.
func (f Fix) Say(advice string) Fix {
	if advice == "" {
		return f
	}
	return append(slices.Clip(f), Line{Text: advice})
}

// Run adds commands.
func (f Fix) Run(commands ...Command) Fix {
	return slices.Concat(f, lists.Map(commands, func(c Command) Line { return Line{Text: string(c), IsCommand: true} }))
}

// Parse reads advice that the loader or the engine gives as text. A later line is a command if
// it starts with two spaces or with kubectl.
func Parse(text string) (fix Fix) {
	for i, line := range strings.Split(text, "\n") {
		if command, indented := strings.CutPrefix(line, "  "); indented || i > 0 && strings.HasPrefix(line, "kubectl ") {
			fix = fix.Run(Command(command))
		} else {
			fix = fix.Say(line)
		}
	}
	return fix
}

// Command is a line for a POSIX shell. Whatever comes from a manifest is quoted in it.
type Command string

// Kubectl gives a kubectl command for a namespace, which may be empty.
func Kubectl(namespace string, args ...string) Command {
	if namespace != "" {
		args = append([]string{"-n", namespace}, args...)
	}
	return Command("kubectl " + shell.Join(args...))
}

// KubectlOn gives a kubectl command whose verb acts on an object.
func KubectlOn(id kube.ID, verb string, flags ...string) Command {
	kind := strings.ToLower(id.Kind)
	if !release.BuiltInGroup(id.Group) {
		kind += "." + id.Group
	}
	target := []string{kind, id.Name}
	if strings.HasPrefix(id.Name, "-") || strings.HasPrefix(kind, "-") {
		return Kubectl(id.Namespace, slices.Concat(strings.Fields(verb), flags, []string{"--"}, target)...)
	}
	return Kubectl(id.Namespace, slices.Concat(strings.Fields(verb), target, flags)...)
}
