package addons

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// A version starts the tag, or follows a vendor's word as in nginx-1.9.6-hardened1. Longer numbers are dates.
var versionInTag = regexp.MustCompile(`^(?:[a-zA-Z]+[-_])*v?(\d{1,3}\.\d{1,3}(?:\.\d{1,3})?)(-(?:alpha|beta|rc)|[-_+]|$)`)

// preRelease ends the version of an alpha, a beta or a release candidate.
const preRelease = "-pre"

// VersionOf is the version in an image's tag, such as 1.9.6, 1.9 or 1.9.6-pre, or else empty.
func VersionOf(tag string) string {
	match := versionInTag.FindStringSubmatch(tag)
	if match == nil {
		return ""
	}
	version, suffix := match[1], match[2]
	isShort := strings.Count(version, ".") == 1
	switch {
	case strings.HasPrefix(version+".", "0.0."): // Unreleased charts give these.
		return ""
	case isShort && !strings.HasPrefix(strings.TrimPrefix(tag, "v"), version): // Such as ubuntu-22.04.
		return ""
	case len(suffix) > 1:
		return version + preRelease
	}
	return version
}

// OfVersion reports whether the setting is a switch that the controller's version decides.
func (s *Setting) OfVersion() bool { return s.Versions != "" || len(s.Before) > 0 }

// InVersion is the switch's value for a result of VersionOf. It is Unknown where that stands for releases which differ.
func (s *Setting) InVersion(version string) []string {
	constraint, err := s.constraint()
	oldest, newest := releasesOf(version)
	switch {
	case err != nil, oldest == nil, constraint.Check(oldest) != constraint.Check(newest):
		return []string{Unknown}
	case constraint.Check(newest):
		return []string{On}
	}
	return nil
}

// releasesOf gives the first and last release that a version may behave as: 1.9 is any of that line,
// and a pre-release may lack a change that its release has.
func releasesOf(version string) (oldest, newest *semver.Version) {
	const last = 999
	number, isPreRelease := strings.CutSuffix(version, preRelease)
	v, err := semver.NewVersion(number)
	switch {
	case err != nil:
		return nil, nil
	case strings.Count(number, ".") == 1:
		return v, semver.New(v.Major(), v.Minor(), last, "", "")
	case !isPreRelease:
		return v, v
	case v.Patch() > 0:
		return semver.New(v.Major(), v.Minor(), v.Patch()-1, "", ""), v
	case v.Minor() > 0:
		return semver.New(v.Major(), v.Minor()-1, 0, "", ""), v
	}
	return semver.New(max(v.Major(), 1)-1, last, 0, "", ""), v
}

// constraint is Versions, or the same for Before: all below the first bound, and what precedes each further one
// since the line of the bound before it ended.
func (s *Setting) constraint() (*semver.Constraints, error) {
	if s.Versions != "" {
		return semver.NewConstraint(s.Versions)
	}
	var ranges []string
	from := "0.0.0"
	for _, text := range s.Before {
		bound, err := semver.NewVersion(text)
		if err != nil {
			return nil, err
		}
		ranges = append(ranges, fmt.Sprintf(">=%s <%d.%d.%d", from, bound.Major(), bound.Minor(), bound.Patch()))
		from = fmt.Sprintf("%d.%d.0", bound.Major(), bound.Minor()+1)
	}
	return semver.NewConstraint(strings.Join(ranges, " || "))
}
