package model

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/upgrade"
	"github.com/kdiff/kdiff/internal/release"
)

// KubeVersion is the release that a target is judged by.
type KubeVersion struct {
	Release release.Minor
	// Binary is later than Release where the server emulates.
	Binary release.Minor
	// Assumed says that the user gave no version.
	Assumed bool
	// Notice says how the version was arrived at, where that is not plain.
	Notice string
}

// Availability says whether the cluster serves an API.
func (v KubeVersion) Availability(api release.API) release.Availability {
	return release.Server{Binary: v.Binary, Emulated: v.Release}.Availability(api)
}

// ChooseVersion prefers the given version to what the cluster's files say, and those to a guess.
func ChooseVersion(given string, cluster upgrade.Cluster, flags release.ServerFlags) (KubeVersion, error) {
	binary, reported, notice := cluster.Version()
	v := KubeVersion{Notice: notice}
	switch {
	case given != "":
		var err error
		if binary, err = release.Parse(given); err != nil {
			return v, err
		}
		v.Notice = ""
	case binary == 0:
		binary, v.Assumed = release.Checked, flags.EmulatedVersion == ""
	case flags.EmulatedVersion == "":
		flags.EmulatedVersion = reported.EmulatedVersion
	}
	server, err := release.NewServer(binary, flags)
	v.Release, v.Binary = min(server.Emulated, release.Newest), min(server.Binary, release.Newest)
	if server.Emulated > release.Newest {
		v.Notice = fmt.Sprintf("Kubernetes %s is newer than this kdiff knows, so it is analysed as %s", server.Emulated, release.Newest)
	}
	return v, err
}
