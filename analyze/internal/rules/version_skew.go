package rules

func init() {
	register(Rule{
		ID: "version-skew", Severity: Error,
		Summary: "An upgrade breaks the version skew policy",
		Description: "A kubelet may not be newer than the API server, nor more than three minor releases older (two before " +
			"1.25), and kubeadm must be of the release that it upgrades to. kdiff upgrade checks this for the nodes given with --cluster.",
		Remedy:       "Upgrade the kubelets, or kubeadm, first.",
		CheckUpgrade: checkSkew,
	})
}

func checkSkew(p *UpgradePass) {
	for _, violation := range p.Plan.Violations {
		f := Finding{Evidence: []Evidence{fact(violation.Component, violation.Version.String(), p.Plan.From.Binary.String())}}
		if violation.Component == "kubelet" {
			f.At.Location = p.Nodes
		}
		p.Report(nil, f.saying("%s", violation.Message).advising(violation.Fix))
	}
}
