package rules

import "github.com/kdiff/kdiff/loader/manifest"

func init() {
	register(Rule{
		ID: "sync-fails", Severity: Error,
		Summary: "Flux, Argo CD or Helm fails before anything is applied",
		Description: "A path leads nowhere, a chart does not render, an ApplicationSet cannot be expanded, or the change removes a source " +
			"or values that a release needs. The finding is a warning where something that kdiff cannot see may prevent the failure.",
		Remedy:       "Mend what the finding names. Until then, the cluster keeps what it has.",
		CheckTarget:  checkSyncFails,
		CheckUpgrade: checkSyncFailsInUpgrade,
	})
}

func checkSyncFails(p *Pass) {
	for _, failure := range p.Target.Observed(manifest.SyncFails) {
		p.Report(failedSync(failure))
	}
}

func checkSyncFailsInUpgrade(p *UpgradePass) {
	for _, target := range p.Targets {
		for _, failure := range target.Observed(manifest.SyncFails) {
			p.Report(target, failedSync(failure))
		}
	}
}

func failedSync(failure manifest.Observation) Finding {
	if failure.Doubt != "" {
		return aboutObservation(failure).withSeverity(Warning)
	}
	return aboutObservation(failure)
}
