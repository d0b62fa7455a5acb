package installed

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"secret-audit/internal/model/addons"
	"secret-audit/internal/model/inventory"
)

// sitesOfEach lists the sites of a case for each alternative of its Each.
func (a *addon) sitesOfEach(in addons.Case) []site {
	var all []site
	for _, kind := range in.Each.Alternatives() {
		one := in
		one.Each = kind
		all = slices.AppendSeq(all, a.sites(&one))
	}
	return all
}

// objectsOf lists the objects of each of a kind's alternatives.
func (a *addon) objectsOf(kind addons.Kind) []*inventory.AddonFields {
	var objects []*inventory.AddonFields
	for _, one := range kind.Alternatives() {
		objects = append(objects, a.objects[one]...)
	}
	return objects
}

// causeOf is the id that an add-on's routes with the same fix share.
func causeOf(addon, fix string) string {
	sum := sha256.Sum256([]byte(fix))
	return addon + "-" + hex.EncodeToString(sum[:4])
}
