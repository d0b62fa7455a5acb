package fetch

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// Network is how hosts are reached. The zero value is the system's own way.
type Network struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	TLS     *tls.Config
}

const (
	longestConnect = 15 * time.Second
	longestWait    = 30 * time.Second
)

func (n Network) transports() (direct, public http.RoundTripper) {
	var proxy func(*http.Request) (*url.URL, error)
	if n.Dial == nil {
		n.Dial = (&net.Dialer{Timeout: longestConnect}).DialContext
		proxy = http.ProxyFromEnvironment
	}
	if n.Resolve == nil {
		n.Resolve = net.DefaultResolver.LookupNetIP
	}
	named := &http.Transport{
		Proxy:                 proxy,
		DialContext:           n.Dial,
		TLSClientConfig:       n.TLS,
		TLSHandshakeTimeout:   longestConnect,
		ResponseHeaderTimeout: longestWait,
		IdleConnTimeout:       longestWait,
	}
	// A proxy would resolve the name itself, where the address cannot be checked.
	others := named.Clone()
	others.Proxy = nil
	others.DialContext = n.dialPublic
	return named, others
}

// dialPublic dials the very address that it has checked, so that a second answer for the name changes nothing.
func (n Network) dialPublic(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := n.Resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	err = errNotPublic
	for _, ip := range addresses {
		if !isPublic(ip) {
			continue
		}
		var conn net.Conn
		conn, err = n.Dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// notPublic holds what the standard library takes for global, though it leads into a private network or may stand for one.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),    // Carriers' and clouds' shared space.
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent.
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b:1::/48"), // Local NAT64.
	netip.MustParsePrefix("2001::/32"),      // Teredo.
	netip.MustParsePrefix("2002::/16"),      // 6to4.
	netip.MustParsePrefix("fec0::/10"),
}

// An address of nat64 stands for the IPv4 one in its last four bytes.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(ip) })
}
