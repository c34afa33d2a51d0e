package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/loader/manifest"
)

// Omission is a part that was left out, such as a remote base.
type Omission struct {
	// Subject names the part without its version. It pairs the two sides.
	Subject string
	Version string
	// Content is a digest of the part's own files and settings.
	Content string
	// Overlay is a digest of what is applied on top of the part's objects.
	Overlay string
	// Reason completes "Subject changed, and ...".
	Reason, Fix string
	// HoldsObjects says that objects may move into or out of the part.
	HoldsObjects bool
	// OnlyEdits says that the part matters only where both sides have it.
	OnlyEdits bool
	Location  manifest.Location
}

// Digest condenses content for comparison between the sides. It is never shown.
func Digest(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// omissionGaps describes the left-out parts that differ, and says whether objects may have gone into one.
func (p Pairing) omissionGaps(before, after *side) (gaps []manifest.Gap, hidesObjects bool) {
	if after.Failed {
		return nil, false
	}
	report := func(part Omission, change string) {
		gaps = append(gaps, manifest.Gap{Message: part.Subject + " " + change + ", and " + part.Reason, Fix: part.Fix, Location: part.Location})
	}
	arrival := "was added "
	if p.Alone {
		arrival = "is used "
	}
	unpaired := slices.Clone(before.Omissions)
	for _, part := range after.Omissions {
		i := slices.IndexFunc(unpaired, func(old Omission) bool { return old.Subject == part.Subject })
		if i < 0 && part.OnlyEdits {
			continue
		}
		if i < 0 {
			report(part, strings.TrimSpace(arrival+atVersion(part.Version)))
			hidesObjects = hidesObjects || part.HoldsObjects
			continue
		}
		switch old := unpaired[i]; {
		case old.Version != part.Version:
			report(part, fmt.Sprintf("changed from %s to %s", versionName(old.Version), versionName(part.Version)))
			hidesObjects = hidesObjects || part.HoldsObjects
		case old.Content != part.Content:
			report(part, strings.TrimSpace("was edited "+atVersion(part.Version)))
			hidesObjects = hidesObjects || part.HoldsObjects
		case old.Overlay != part.Overlay:
			report(part, "gets other patches or transformations")
		}
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	for _, part := range unpaired {
		if part.Location.Excerpt = ""; !part.OnlyEdits {
			report(part, "was removed")
		}
	}
	return gaps, hidesObjects
}

func atVersion(version string) string {
	if version == "" {
		return ""
	}
	return "at version " + version
}

func versionName(version string) string {
	if version == "" {
		return "no fixed version"
	}
	return version
}
