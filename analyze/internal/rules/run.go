package rules

import (
	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/redact"
	"github.com/kdiff/kdiff/internal/crash"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Check runs every rule over every target. The findings are by target, and then in the order of All.
// A rule that crashes gives a problem, and the others still report.
func Check(c *model.Comparison, redactor *redact.Redactor) ([]Finding, []manifest.Problem) {
	var passes []*Pass
	for _, target := range c.Targets {
		shared := newShared(target, redactor)
		for _, rule := range All() {
			passes = append(passes, &Pass{Target: target, shared: shared, reporter: reporter{rule: rule}})
		}
	}
	var findings []Finding
	var problems []manifest.Problem
	for i, err := range parallel.Map(passes, run) {
		if findings = append(findings, passes[i].findings...); err != nil {
			problems = append(problems, manifest.Problem{Message: err.Error(), Location: manifest.Location{File: passes[i].Target.Folder}})
		}
	}
	return findings, problems
}

func run(p *Pass) (err error) {
	defer crash.Catch(&err)
	if check := p.rule.CheckEdit; check != nil {
		for _, e := range p.Target.Edits {
			check(p, e)
		}
	}
	if check := p.rule.CheckTarget; check != nil {
		check(p)
	}
	return nil
}

// CheckUpgrade runs the rules that have something to say about an upgrade.
func CheckUpgrade(u Upgrade) (findings []Finding) {
	for _, rule := range All() {
		if rule.CheckUpgrade != nil {
			p := &UpgradePass{Upgrade: u, reporter: reporter{rule: rule}}
			rule.CheckUpgrade(p)
			findings = append(findings, p.findings...)
		}
	}
	return findings
}
