package fetch

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
)

// tlsFiles is how the user's Helm or git is told to reach a host. The keys are those of Helm's repositories.yaml.
type tlsFiles struct {
	CAFile     string `yaml:"caFile"`
	CertFile   string `yaml:"certFile"`
	KeyFile    string `yaml:"keyFile"`
	SkipVerify bool   `yaml:"insecure_skip_tls_verify"`
}

const (
	errCAFile     fault = "the file of authorities that Helm or git is given for it holds no certificate"
	errClientCert fault = "the certFile and keyFile of its entry in Helm's repositories.yaml cannot be read"
)

// applyTo adds the files to a configuration, which may be nil. The authorities hold for any host that a request is sent on to,
// but the client's certificate and the waiver of verification hold only for the item's own host.
func (f tlsFiles) applyTo(shared *tls.Config, isOwnHost bool) (*tls.Config, error) {
	config := cmp.Or(shared.Clone(), &tls.Config{MinVersion: tls.VersionTLS12})
	if f.CAFile != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(readFile(f.CAFile, largestConfig)) {
			return nil, errCAFile
		}
		config.RootCAs = roots
	}
	if !isOwnHost {
		return config, nil
	}
	config.InsecureSkipVerify = f.SkipVerify // The user has chosen this for the host, in Helm's own file.
	if f.CertFile != "" && f.KeyFile != "" {
		pair, err := tls.X509KeyPair(readFile(f.CertFile, largestConfig), readFile(f.KeyFile, largestConfig))
		if err != nil {
			return nil, errClientCert
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
