package logfile

import (
	"bytes"
	"net/netip"

	"github.com/valyala/fastjson"
)

// clientOf is the product that a user agent starts with. Without its version, an upgrade is the same client.
func clientOf(userAgent []byte) string {
	const longest = 64
	if end := bytes.IndexAny(userAgent, "/ "); end >= 0 {
		userAgent = userAgent[:end]
	}
	return valid(userAgent[:min(len(userAgent), longest)])
}

// addressOf is the zero Addr for a text that is no address. A zone is dropped, since it can be any text.
func addressOf(text []byte) netip.Addr {
	var address netip.Addr
	if address.UnmarshalText(text) != nil {
		return netip.Addr{}
	}
	return address.WithZone("").Unmap()
}

// addressesOf reads sourceIPs. The last is the connection's. Any before it are from headers, which a client can set.
func addressesOf(sourceIPs *fastjson.Value) (connection, forwarded netip.Addr) {
	all := sourceIPs.GetArray()
	if len(all) > 0 {
		connection = addressOf(all[len(all)-1].GetStringBytes())
	}
	if len(all) > 1 {
		forwarded = addressOf(all[0].GetStringBytes())
	}
	return connection, forwarded
}
