package host

import (
	"path"
	"slices"
	"strings"
	"testing"
)

func TestCapabilities(t *testing.T) {
	for _, test := range []struct {
		added, dropped string
		want           Means
	}{
		{"", "ALL", None},
		{"NET_BIND_SERVICE SYS_PTRACE", "", None},
		{"NET_RAW cap_sys_module", "ALL", "capability SYS_MODULE"},
		{"SYS_ADMIN", "CAP_SYS_ADMIN", None},
		{"ALL", "SYS_ADMIN", "capability ALL"},
		{"${EXTRA}", "", unknownCapability},
	} {
		if got := ByCapabilities(strings.Fields(test.added), strings.Fields(test.dropped)); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, test := range []struct {
		path     string
		readOnly bool
		want     Means
	}{
		{"/", true, "mount of /"},
		{"/etc/", true, "mount of /etc"},
		{"/var/run", true, "mount of /run"},
		{"/var/run/docker.sock", true, "mount of /run/docker.sock"},
		{"/var/lib/kubelet/pki", true, "mount within /var/lib/kubelet"},
		{"/etc/localtime", true, None},
		{"/etc/localtime/../kubernetes", true, "mount of /etc/kubernetes"},
		{"/lib/modules", false, "right to write to the host's /lib/modules"},
		{"/var/run/xtables.lock", false, None},
		{"/var/lib/rancher/k3s/storage/data", false, None},
		{"/var/lib/rancher/k3s", true, "mount within /var/lib/rancher"},
		{"/system", true, unknownPath},
		{"/var/log", true, unknownPath},
		{"/mnt/disks/${DISK}", true, unknownPath},
		{`C:\k`, true, unknownPath},
		{"", true, unknownPath},
	} {
		if got := ByPath(test.path, test.readOnly); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestVolumes(t *testing.T) {
	for written, want := range map[string]Means{
		"/data/pvc-1_shop_db":   None,
		"/data/pvc-1/..":        unknownPath,
		"/data":                 unknownPath,
		"/etc/kubernetes/pvc-1": "mount within /etc/kubernetes",
	} {
		if got := ByVolume("pvc-1", written, false); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestEveryPathOfTheTableCanMatch(t *testing.T) {
	paths := known().Paths
	for _, entry := range slices.Concat(paths.GiveNode, paths.HarmlessReadOnly, paths.Harmless) {
		isHarmless := !slices.Contains(paths.GiveNode, entry)
		if entry != path.Clean(entry) || contains("/var/run", entry) || ByPath(entry, true).Gives() == isHarmless {
			t.Errorf("%s is not judged as the table says", entry)
		}
	}
}
