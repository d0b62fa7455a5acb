package graph

import "testing"

// BenchmarkFill gives vertices the dozen edges that a role has, in room that is used again and in room of their own.
func BenchmarkFill(b *testing.B) {
	by := func(fill func(*packer, *vertex, func())) func(*testing.B) {
		return func(b *testing.B) {
			b.Helper()
			b.ReportAllocs()
			p := &packer{}
			for b.Loop() {
				v := &vertex{}
				fill(p, v, func() {
					for range 12 {
						v.link(v, nil)
					}
				})
			}
		}
	}
	b.Run("spare room", by((*packer).fill))
	b.Run("new room", by(func(p *packer, v *vertex, add func()) {
		add()
		v.edges = p.edges.AddAll(v.edges)
	}))
}
