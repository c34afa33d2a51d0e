// Package config reads .kdiff.yaml.
package config

import (
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/glob"
)

// FileName is what Find looks for.
const FileName = ".kdiff.yaml"

// currentVersion is raised only together with a migration from each earlier one.
const currentVersion = 1

// Config is the content of the file. The zero value is an absent file.
type Config struct {
	// Dir is the absolute folder of the file, which its paths are relative to.
	Dir string `yaml:"-"`

	Version     int `yaml:"version"`
	Settings    `yaml:",inline"`
	Namespace   string                           `yaml:"namespace"`
	Profile     Checked[Profile]                 `yaml:"profile"`
	Include     []Checked[Glob]                  `yaml:"include"`
	Exclude     []Checked[Glob]                  `yaml:"exclude"`
	SourceRoots []string                         `yaml:"sourceRoots"`
	Targets     []Target                         `yaml:"targets"`
	Rules       map[Checked[Rule]]Checked[Level] `yaml:"rules"`
	Ignore      []Field                          `yaml:"ignore"`
	Impacts     []FieldImpact                    `yaml:"impacts"`
	Accept      []Acceptance                     `yaml:"accept"`
}

// Settings can be given overall and for each target.
type Settings struct {
	KubeVersion    Checked[KubeVersion] `yaml:"kubeVersion"`
	Applier        Checked[Applier]     `yaml:"applier"`
	FailOn         Checked[FailOn]      `yaml:"failOn"`
	CRDs           []string             `yaml:"crds"`
	LoadRestrictor Checked[Restrictor]  `yaml:"loadRestrictor"`
}

// Target gives settings to the targets that Path matches.
type Target struct {
	Path     Checked[Glob] `yaml:"path"`
	Settings `yaml:",inline"`
}

// Field names fields of one kind, or of every kind.
type Field struct {
	Kind string             `yaml:"kind"`
	Path Checked[FieldPath] `yaml:"path"`
}

// FieldImpact raises the impact of edits to a field.
type FieldImpact struct {
	Field  `yaml:",inline"`
	Impact Checked[Impact] `yaml:"impact"`
}

// Acceptance lets one finding pass.
type Acceptance struct {
	Fingerprint Checked[Fingerprint] `yaml:"fingerprint"`
	Reason      string               `yaml:"reason"`
}

// For returns the settings of a target, given by its slash path relative to Dir. Later entries win.
func (c *Config) For(target string) Settings {
	settings := c.Settings
	// Targets that share a folder have a name in parentheses after it.
	folder, _, _ := strings.Cut(target, " (")
	for _, t := range c.Targets {
		if pattern := string(t.Path.Value); glob.Covers(pattern, target) || glob.Covers(pattern, folder) {
			settings.KubeVersion.override(t.KubeVersion)
			settings.Applier.override(t.Applier)
			settings.FailOn.override(t.FailOn)
			settings.LoadRestrictor.override(t.LoadRestrictor)
			settings.CRDs = append(t.CRDs[:len(t.CRDs):len(t.CRDs)], settings.CRDs...)
		}
	}
	return settings
}

// Tune adds what the file says about rules and fields to the options of an analysis.
func (c *Config) Tune(options *analyze.Options) {
	options.Severities = map[analyze.RuleID]analyze.Severity{}
	for rule, level := range c.Rules {
		options.Severities[analyze.RuleID(rule.Value)] = analyze.Severity(level.Value)
	}
	for _, field := range c.Ignore {
		options.Ignore = append(options.Ignore, field.export())
	}
	for _, field := range c.Impacts {
		options.Impacts = append(options.Impacts, analyze.FieldImpact{Field: field.export(), Impact: analyze.Impact(field.Impact.Value)})
	}
	for _, acceptance := range c.Accept {
		options.Accept = append(options.Accept, string(acceptance.Fingerprint.Value))
	}
}

func (f Field) export() analyze.Field { return analyze.Field{Kind: f.Kind, Path: string(f.Path.Value)} }
