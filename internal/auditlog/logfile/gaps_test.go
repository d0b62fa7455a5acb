package logfile

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"secret-audit/internal/api"
	"secret-audit/internal/auditlog"
)

var oneRead = request{id: "whole", user: "ann", verb: "get", resource: "secrets", name: "db", code: http.StatusOK, at: start}

// bzipped is one event, packed by bzip2, for which Go has no writer.
const bzipped = "QlpoOTFBWSZTWZqgO2IAAEhfgAAQEAZZMAQgFBA/u98KIABkNTao1PTUep6Q9MKA8FBqMppiepo00AAGma2j1rMS7mlssU8IUIKUa3d4QQ4aOICkQxFaoQqRInELgt712CbQkb6exzVrjA/V+3xfTKO2YejnT38WBgmtzQiRNAROOR0AyWHsaDfGTVT3BK/F3JFOFCQmqA7YgA=="

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pack[W io.WriteCloser](t *testing.T, text string, open func(io.Writer) (W, error)) string {
	t.Helper()
	var out bytes.Buffer
	w, err := open(&out)
	check(t, err)
	_, err = io.WriteString(w, text)
	check(t, err)
	check(t, w.Close())
	return out.String()
}

func TestPackedFilesAreReadAndEveryCutIsAGap(t *testing.T) {
	text := shapes["native"](randomRequests(rand.New(rand.NewPCG(1, 1)), 6)) //nolint:gosec // It is seeded on purpose.
	bzip2File, err := base64.StdEncoding.DecodeString(bzipped)
	check(t, err)
	tests := []struct {
		name, file string
		events     int
	}{
		{"gzip", zipped(text), 6},
		{"gzip twice", zipped(zipped(text)), 6},
		{"zstd", pack(t, text, func(w io.Writer) (*zstd.Encoder, error) { return zstd.NewWriter(w) }), 6},
		{"xz", pack(t, text, xz.WriterConfig{DictCap: 1 << 12}.NewWriter), 6},
		{"bzip2", string(bzip2File), 1},
	}
	for _, test := range tests {
		log, err := readTexts(t, oneRead.quoted(), test.file)
		check(t, err)
		if log.Coverage.Events != test.events+1 || len(log.Gaps) > 0 {
			t.Errorf("%s: got %d events and the gaps %+v", test.name, log.Coverage.Events, log.Gaps)
		}
		d := newDecoder(func(*auditlog.Event) {}, &log.Coverage)
		for length := range len(test.file) {
			d.gaps = nil
			in := Input{Stdin: strings.NewReader(test.file[:length])}
			check(t, in.readFile(file{name: "cut"}, &meter{ctx: t.Context()}, d))
			if len(d.gaps) != 1 {
				t.Fatalf("%s, cut at %d of %d: got the gaps %+v", test.name, length, len(test.file), d.gaps)
			}
		}
	}
}

func TestArchivesAreRefusedByName(t *testing.T) {
	var zipFile, tarFile bytes.Buffer
	zipWriter := zip.NewWriter(&zipFile)
	_, err := zipWriter.Create("audit.log")
	check(t, err)
	check(t, zipWriter.Close())
	tarWriter := tar.NewWriter(&tarFile)
	check(t, tarWriter.WriteHeader(&tar.Header{Name: "audit.log"}))
	check(t, tarWriter.Close())
	for format, file := range map[string]string{"zip": zipFile.String(), "tar": zipped(tarFile.String())} {
		if _, err := readTexts(t, oneRead.quoted(), file); err == nil || !strings.Contains(err.Error(), "1: it is a "+format+" file") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestWhatAFileLacksIsAGap(t *testing.T) {
	records := []any{oneRead.cloudWatch()}
	tests := []struct {
		name string
		file any
		want api.GapReason
	}{
		{"a whole export", object{"events": records, "nextToken": nil}, ""},
		{"a complete query", object{"results": records, "status": "Complete", "statistics": object{"recordsMatched": 1}}, ""},
		{"a remark among events", "starting\n" + oneRead.quoted(), ""},
		{"the AWS CLI's page", object{"events": records, "NextToken": "a"}, api.PartialLog},
		{"CloudWatch's page", object{"events": records, "nextToken": "a"}, api.PartialLog},
		{"a stream's page", object{"events": records, "nextForwardToken": "f/1"}, api.PartialLog},
		{"Cloud Logging's page", object{"entries": []any{oneRead.gke()}, "nextPageToken": "a"}, api.PartialLog},
		{"its page with no entries", object{"nextPageToken": "a"}, api.PartialLog},
		{"a list that continues", object{"items": []any{oneRead.native()}, "metadata": object{"continue": "a"}}, api.PartialLog},
		{"a running query", object{"results": records, "status": "Running"}, api.PartialLog},
		{"a query that timed out", object{"results": records, "status": "Timeout"}, api.PartialLog},
		{"a limited query", object{"results": records, "statistics": object{"recordsMatched": 2}}, api.PartialLog},
		{"an empty file", "", api.UnreadLog},
		{"an error's text", "AccessDenied\n", api.UnreadLog},
		{"a cut line", oneRead.quoted() + "\n" + oneRead.quoted()[:40], api.UnreadLog},
		{"binary data among events", oneRead.quoted() + "\n\xff\xfe\x01\n", api.UnreadLog},
		{"an unknown wrapper among events", oneRead.quoted() + "\n" + encode(object{"_source": oneRead.native()}), api.UnreadLog},
	}
	for _, test := range tests {
		texts := []string{encode(test.file), pretty(test.file)}
		if text, isText := test.file.(string); isText {
			texts = []string{text}
		}
		for _, text := range texts {
			log, err := readTexts(t, oneRead.quoted(), text)
			check(t, err)
			var got api.GapReason
			for _, gap := range log.Gaps {
				got += gap.Reason
			}
			if got != test.want || log.HoldsEveryRequest() != (test.want == "") {
				t.Errorf("%s: got the gaps %+v", test.name, log.Gaps)
			}
		}
	}
}

func TestWrappersNameTheirClusters(t *testing.T) {
	const aks = "/SUBSCRIPTIONS/1/RESOURCEGROUPS/A/PROVIDERS/MICROSOFT.CONTAINERSERVICE/MANAGEDCLUSTERS/TEST"
	log, err := readTexts(t,
		encode(object{"resourceId": aks, "properties": object{"log": oneRead.quoted()}}),
		encode(object{"logGroup": "/aws/eks/prod/cluster", "logEvents": []any{oneRead.cloudWatch()}}),
	)
	check(t, err)
	if got := strings.Join(log.Coverage.Clusters, " "); got != "prod test" || log.HoldsEveryRequest() {
		t.Errorf("got the clusters %q and the gaps %+v", got, log.Gaps)
	}
}

func TestOriginKeepsOnlyAddressesAndTheProduct(t *testing.T) {
	event := oneRead.native()
	event["sourceIPs"] = []string{"fe80::1%any text", "no address", "10.0.0.5"}
	event["userAgent"] = "kubectl/v1.34.0 (any text)"
	event["annotations"] = object{manualTokenKey: "deployer-token"}
	log, err := readTexts(t, encode(event))
	check(t, err)
	want := auditlog.Origin{
		Address:     netip.MustParseAddr("10.0.0.5"),
		Forwarded:   netip.MustParseAddr("fe80::1"),
		Client:      "kubectl",
		TokenSecret: "deployer-token",
	}
	if got := log.Uses[0].Origin; got != want {
		t.Errorf("got %+v", got)
	}
}
