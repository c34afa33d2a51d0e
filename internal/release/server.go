package release

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Server is a kube-apiserver with its compatibility settings.
type Server struct {
	// Binary is the release that runs. Emulated decides the served APIs and the feature gates,
	// and MinCompatibility the storage versions.
	Binary, Emulated, MinCompatibility Minor
	// StorageOverrides fix the version in which a resource is stored.
	StorageOverrides map[schema.GroupResource]string
}

// ServerFlags are the values of the flags of these names. The zero value gives the defaults.
type ServerFlags struct {
	EmulatedVersion, MinCompatibilityVersion string
	// StorageOverride entries read RESOURCE.GROUP=VERSION.
	StorageOverride []string
}

const (
	// oldestEmulated is the first release that another can stand in for.
	oldestEmulated Minor = 31
	emulationReach Minor = 3
)

// DefaultServer returns a release with no settings changed.
func DefaultServer(binary Minor) Server { return Server{Binary: binary}.Emulating(binary) }

// Emulating returns s with that emulated version, and the minimum compatibility version that follows from it.
func (s Server) Emulating(emulated Minor) Server {
	s.Emulated, s.MinCompatibility = emulated, emulated-1
	if s.Binary > oldestEmulated {
		s.MinCompatibility = max(s.MinCompatibility, s.floor())
	}
	return s
}

func (s Server) floor() Minor { return min(s.Binary, max(s.Binary-emulationReach, oldestEmulated)) }

// NewServer checks flags against the ranges that a release's kube-apiserver allows. Its errors name the flag.
func NewServer(binary Minor, flags ServerFlags) (Server, error) {
	s := DefaultServer(binary)
	emulated, err := settingBetween(flags.EmulatedVersion, s.Emulated, s.floor(), binary)
	if err != nil {
		return Server{}, fmt.Errorf("--emulated-version for Kubernetes %s %w", binary, err)
	}
	s = s.Emulating(emulated)
	s.MinCompatibility, err = settingBetween(flags.MinCompatibilityVersion, s.MinCompatibility, min(s.floor(), s.MinCompatibility), emulated)
	if err != nil {
		return Server{}, fmt.Errorf("--min-compatibility-version for %s %w", s, err)
	}
	for _, override := range flags.StorageOverride {
		if err := s.addOverride(override); err != nil {
			return Server{}, fmt.Errorf("--storage-override %.100q: %w", override, err)
		}
	}
	return s, nil
}

// String gives the server as in "Kubernetes 1.34 emulating 1.33".
func (s Server) String() string {
	if s.Emulated == s.Binary {
		return "Kubernetes " + s.Binary.String()
	}
	return fmt.Sprintf("Kubernetes %s emulating %s", s.Binary, s.Emulated)
}

// Availability returns an API's state in the emulated release. A binary leaves off the APIs that
// its own release has removed, even while it emulates one that served them.
func (s Server) Availability(api API) Availability {
	state := api.In(s.Emulated)
	if state == Served && api.In(s.Binary) == Removed {
		return OffByDefault
	}
	return state
}

var settingName = regexp.MustCompile(`^(?:kube=)?v?1\.(0|[1-9]\d{0,2})$`)

// settingBetween reads a compatibility version. Its errors follow the name of the flag.
func settingBetween(text string, unset, lowest, highest Minor) (Minor, error) {
	if text == "" {
		return unset, nil
	}
	match := settingName.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return 0, fmt.Errorf("must be a minor release such as %[1]s or kube=%[1]s, not %.60[2]q", highest, text)
	}
	number, _ := strconv.Atoi(match[1]) //nolint:errcheck // The pattern matches only digits.
	switch setting := Minor(number); {
	case lowest <= setting && setting <= highest:
		return setting, nil
	case lowest == highest:
		return 0, fmt.Errorf("can only be %s, not %s", lowest, setting)
	default:
		return 0, fmt.Errorf("must be between %s and %s, not %s", lowest, highest, setting)
	}
}
