package live

import (
	"errors"
	"strings"
)

// client-go's errors quote the fields of a kubeconfig, and people put keys and tokens in the wrong ones.
// So such an error is told by a phrase in it, and put in words of our own.
var kubeconfigFaults = []struct{ phrase, words string }{
	{"error loading config file", "it is not valid YAML, or not a kubeconfig"},
	{"does not exist", "it has no such context, cluster or user"},
	{"context was not found", "it has no such context"},
	{"proxy-url", "its proxy-url must be an http, https or socks5 address"},
	{"are both specified", "it has both a file and data for one key or certificate"},
	{"unable to read client-key", "the file that client-key names cannot be read (a key itself goes in client-key-data)"},
	{"unable to read client-cert", "the file that client-certificate names cannot be read (a certificate itself goes in client-certificate-data)"},
	{"unable to read certificate-authority", "the file that certificate-authority names cannot be read (a certificate itself goes in certificate-authority-data)"},
	{"client-key-data or client-key must be specified", "it has a client certificate and no key"},
	{"more than one authentication method", "its user has more than one way to log in"},
	{"no server found", "its cluster has no server"},
	{"no configuration has been provided", "its context names no cluster with a server"},
	{"without also impersonating a user", "--as-group and --as-uid need --as"},
	{"timeout value", "--request-timeout must be a duration such as 30s"},
	{"insecure flag", "it has both a certificate authority and insecure-skip-tls-verify"},
	{"tls:", "its client certificate or key cannot be parsed, or they do not belong together"},
	{"root certificates", "its certificate authority cannot be parsed"},
	{"auth plugin has been removed", "its auth-provider has been removed from kubectl: use the cloud's exec plugin"},
	{"Auth Provider", "its auth-provider is unknown"},
	{"exec plugin", "its exec plugin has no valid apiVersion"},
	{"must be specified", "its exec plugin lacks command, apiVersion or interactiveMode"},
	{"stat ", "there is no such file"},
	{"open ", "a file that it names, such as tokenFile, cannot be read"},
	{"token file", "the file that tokenFile names cannot be read"},
}

// KubeconfigError rewords an error of loading a kubeconfig, or of making a client from one.
func KubeconfigError(err error) error {
	const start = "the kubeconfig cannot be used: "
	for _, fault := range kubeconfigFaults {
		if strings.Contains(err.Error(), fault.phrase) {
			return errors.New(start + fault.words)
		}
	}
	return errors.New(start + "run `kubectl version` to see why, since the reason may quote a credential")
}

// loginError rewords the failure of an exec plugin, which quotes its command and what that printed. It is nil for any other error.
func loginError(err error) error {
	switch text := err.Error(); {
	case !strings.HasPrefix(text, "getting credentials"):
		return nil
	case strings.Contains(text, "not found"), strings.Contains(text, "no such file"):
		return errors.New("the program of the kubeconfig's exec plugin is not installed")
	}
	return errors.New("the kubeconfig's exec plugin gave no credential: run `kubectl version` to see why")
}
