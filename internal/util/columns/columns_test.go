package columns

import (
	"errors"
	"math/rand"
	"reflect"
	"sync/atomic"
	"testing"
	"testing/quick"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type Place struct {
	File string `json:"file"`
	Line int    `json:"line,omitzero"`
}

type item struct {
	Place  `json:",embed"`
	Name   string              `json:"name"`
	Names  []string            `json:"names"`
	Done   bool                `json:"done"`
	At     int64               `json:"at"`
	From   *Place              `json:"from"`
	Values map[string][]string `json:"values"`
	Inner  []struct{ Places []Place }
}

func roomOf(bytes int64) *atomic.Int64 {
	room := &atomic.Int64{}
	room.Store(bytes)
	return room
}

func someItems(t *testing.T, random *rand.Rand) []item {
	t.Helper()
	value, _ := quick.Value(reflect.TypeFor[[]item](), random)
	items, _ := reflect.TypeAssert[[]item](value)
	for i := range items {
		if random.Intn(3) == 0 {
			items[i] = item{From: items[random.Intn(i+1)].From}
		}
	}
	return items
}

func TestWhatIsPackedComesBackWithItsSharedPointers(t *testing.T) {
	random := rand.New(rand.NewSource(31)) //nolint:gosec // The test must repeat.
	for range 30 {
		want, got := someItems(t, random), []item(nil)
		table := Pack(&want)
		if err := table.Unpack(&got, roomOf(1<<26)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || !reflect.DeepEqual(Pack(&got), table) {
			t.Fatal("it differs, or is shared otherwise:", diff)
		}
	}
}

func TestATypeMayGainAndLoseFields(t *testing.T) {
	type later struct {
		Added   []int
		Renamed string `json:"file"`
		Kept    string `json:"-"`
	}
	var got []later
	err := Pack(&[]Place{{"a.yaml", 1}, {"b.yaml", 2}}).Unpack(&got, roomOf(1<<26))
	if diff := cmp.Diff([]later{{Renamed: "a.yaml"}, {Renamed: "b.yaml"}}, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestDamageIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		column  string
		written []byte
		want    error
	}{
		"a cut column":      {"[].line", []byte{2}, ErrDamaged},
		"an empty column":   {"[].line", []byte{}, ErrDamaged},
		"a long column":     {"[].line", []byte{2, 2, 2}, ErrDamaged},
		"a text too many":   {"[].file", []byte{2, 8}, ErrDamaged},
		"a negative length": {"", []byte{1}, ErrDamaged},
		"a vast length":     {"", []byte{0x80, 0x80, 0x80, 0x80, 1}, ErrTooLarge},
	} {
		table := Pack(&[]Place{{"a.yaml", 1}, {"b.yaml", 2}})
		table.Columns[c.column] = c.written
		if err := table.Unpack(new([]Place), roomOf(1<<26)); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte{4}, []byte{2, 2}, []byte{2, 0})
	f.Fuzz(func(t *testing.T, length, pointers, others []byte) {
		table := Table{Columns: map[string][]byte{"": length, "[].from": pointers, "[].values": others, "[].name": others}}
		var items []item
		if err := table.Unpack(&items, roomOf(1<<16)); err == nil && len(items) > 1<<10 {
			t.Fatalf("%d items passed the limit", len(items))
		}
	})
}
