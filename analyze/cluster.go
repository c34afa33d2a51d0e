package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/analyze/internal/upgrade"
)

// cluster is what the options say about the API server.
type cluster struct {
	upgrade.Cluster
	flags release.ServerFlags
}

func readCluster(o Options) (cluster, error) {
	c := cluster{flags: release.ServerFlags{
		EmulatedVersion: o.EmulatedVersion, MinCompatibilityVersion: o.MinCompatibilityVersion, StorageOverride: o.StorageOverrides,
	}}
	for _, file := range o.Clusters {
		if err := c.Add(file.Data); err != nil {
			return c, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return c, nil
}

// kubeVersion is the release that a target is judged by.
type kubeVersion struct {
	release release.Minor
	// binary is later than release where the server emulates.
	binary  release.Minor
	assumed bool
	// notice says how it was arrived at, where that is not plain.
	notice string
}

func (v kubeVersion) availability(api release.API) release.Availability {
	return release.Server{Binary: v.binary, Emulated: v.release}.Availability(api)
}

// version prefers the given version to the cluster files, and those to a guess.
func (c cluster) version(given string) (kubeVersion, error) {
	binary, reported, notice := c.Version()
	v, flags := kubeVersion{notice: notice}, c.flags
	switch {
	case given != "":
		var err error
		if binary, err = release.Parse(given); err != nil {
			return v, err
		}
		v.notice = ""
	case binary == 0:
		binary, v.assumed = release.Checked, flags.EmulatedVersion == ""
	case flags.EmulatedVersion == "":
		flags.EmulatedVersion = reported.EmulatedVersion
	}
	server, err := release.NewServer(binary, flags)
	v.release, v.binary = min(server.Emulated, release.Newest), min(server.Binary, release.Newest)
	if server.Emulated > release.Newest {
		v.notice = fmt.Sprintf("Kubernetes %s is newer than this kdiff knows, so it is analysed as %s", server.Emulated, release.Newest)
	}
	return v, err
}

// KubeVersions returns the oldest and the newest release that kdiff knows, and the one that it assumes.
func KubeVersions() (oldest, newest, assumed string) {
	return release.Oldest.String(), release.Newest.String(), release.Checked.String()
}
