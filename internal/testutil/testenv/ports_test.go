package testenv

import (
	"strconv"
	"testing"
)

func TestClaimedPortsGoToNoOtherPlane(t *testing.T) {
	block, err := claimPorts(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer block.release()
	serverPort, _ := strconv.Atoi(block.server)
	if _, err := claimBlock(t.Context(), serverPort-1); err == nil {
		t.Error("the block was claimed again before its servers listened")
	}

	server, err := listen(t.Context(), block.etcd)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	block.release()
	if _, err := claimBlock(t.Context(), serverPort-1); err == nil {
		t.Error("the block was claimed while a server that outlived its plane listened in it")
	}
}
