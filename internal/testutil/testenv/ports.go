package testenv

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// The system gives ports from 32768 upward to outgoing connections and to listeners on port 0.
// Another test could take such a port before a server binds it, or while the server restarts.
const (
	firstPort = 20000
	blockSize = 4
	blocks    = (32768 - firstPort) / blockSize
)

// ports are the ports of one control plane.
type ports struct {
	server string
	etcd   string
	peer   string
	// claim listens on the port before the three, which keeps the planes of all test processes off them.
	claim net.Listener
}

// claimPorts claims a free block at random, since kubectl keeps what it discovered of a server under the server's address.
func claimPorts(ctx context.Context) (block *ports, err error) {
	for _, i := range rand.Perm(blocks) { //nolint:gosec // A port is no secret.
		block, err = claimBlock(ctx, firstPort+i*blockSize)
		if err == nil {
			return block, nil
		}
	}
	return nil, fmt.Errorf("no ports are free for a control plane: %w", err)
}

// claimBlock claims the block that starts at a port, unless something listens in it.
func claimBlock(ctx context.Context, port int) (*ports, error) {
	claim, err := listen(ctx, strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	block := &ports{
		server: strconv.Itoa(port + 1),
		etcd:   strconv.Itoa(port + 2),
		peer:   strconv.Itoa(port + 3),
		claim:  claim,
	}
	if err := errors.Join(probe(ctx, block.server), probe(ctx, block.etcd), probe(ctx, block.peer)); err != nil {
		block.release()
		return nil, err
	}
	return block, nil
}

func (p *ports) release() {
	_ = p.claim.Close() // A plane may be stopped twice.
}

// probe fails where something listens on the port, such as a server that outlived its test.
func probe(ctx context.Context, port string) error {
	listener, err := listen(ctx, port)
	if err != nil {
		return err
	}
	return listener.Close()
}

func listen(ctx context.Context, port string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port)
}
