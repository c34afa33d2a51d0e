package analyze

// Only Upgrade reports versionSkew.
var versionSkew = &rule{
	Rule: Rule{
		ID: "version-skew", Severity: Error,
		Summary: "An upgrade breaks the version skew policy",
		Description: "A kubelet may not be newer than the API server, nor more than three minor releases older (two before " +
			"1.25), and kubeadm must be of the release that it upgrades to. kdiff upgrade checks this for the nodes given with --cluster.",
		Remedy: "Upgrade the kubelets, or kubeadm, first.",
	},
}
