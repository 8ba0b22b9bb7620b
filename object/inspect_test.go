package object_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWordsThatSwiftWroteDecode(t *testing.T) {
	for word, want := range map[object.Word]string{
		0x3:                 "1/1 deiniting=false immortal=false",
		0x2_00000003:        "2/1 deiniting=false immortal=false",
		0x3_00000005:        "2/2 deiniting=true immortal=false",
		0x7ffffffe_fffffffd: "1073741824/2147483646 deiniting=false immortal=false",
		0x80000004_ffffffff: "3/2147483647 deiniting=false immortal=true",
	} {
		assert.False(t, word.HasSideTable())
		assert.Equal(t, want, fmt.Sprintf("%d/%d deiniting=%v immortal=%v", word.Strong(), word.Unowned(), word.IsDeiniting(), word.IsImmortal()))
	}
	tabled := object.Word(0xc0000000_00000000 | 0x7ffd_1234_5678>>3)
	assert.True(t, tabled.HasSideTable())
	assert.EqualValues(t, 0x7ffd_1234_5678, tabled.SideTable())
}

func TestAnyNumberCanBeInspected(t *testing.T) {
	s := object.New([3]int{})
	defer s.Release()
	random := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		id := s.ID() ^ 1<<random.IntN(64) ^ 1<<random.IntN(64) ^ 1<<random.IntN(64)
		if info := object.Inspect(id); info.Type == s.Type() {
			require.Equal(t, id == s.ID(), info.State != lifecycle.Dead, "%s", id)
		}
	}
	assert.Equal(t, "#0 Dead", object.Inspect(0).String())
}

func TestInspectNeverSeesAnObjectGoBack(t *testing.T) {
	for range 1000 {
		s := object.New(hooked{func() {}})
		id := s.ID()
		var wg sync.WaitGroup
		wg.Go(func() {
			u, w := s.Unowned(), s.Weak()
			s.Release()
			u.Release()
			w.Release()
		})
		for i, last := 0, lifecycle.Live; i < 200 && last != lifecycle.Dead; i++ {
			state := object.Inspect(id).State
			require.GreaterOrEqual(t, state, last)
			last = state
		}
		wg.Wait()
	}
}

func TestAllYieldsEveryStateButDead(t *testing.T) {
	type listed struct{ _ int }
	live, zombie, freed, dead := object.New(listed{}), object.New(listed{}), object.New(listed{}), object.New(listed{})
	defer live.Release()
	u, w := zombie.Unowned(), freed.Weak()
	defer u.Release()
	defer w.Release()
	zombie.Release()
	freed.Release()
	dead.Release()

	got := map[lifecycle.ID]lifecycle.State{}
	for info := range object.All() {
		if info.Type == object.TypeOf[listed]() {
			got[info.ID] = info.State
		}
	}
	assert.Equal(t, map[lifecycle.ID]lifecycle.State{live.ID(): lifecycle.Live, u.ID(): lifecycle.Deinited, w.ID(): lifecycle.Freed}, got)
}

func TestEdgesAreNamedByTheirFields(t *testing.T) {
	type base struct{ parent object.Weak }
	type holder struct {
		base
		empty  object.Strong
		list   []struct{ item object.Unowned }
		byName map[string]object.Strong
	}
	target := object.New(1)
	defer target.Release()
	s := object.New(holder{base: base{target.Weak()}, empty: object.Strong{}, list: []struct{ item object.Unowned }{{}, {target.Unowned()}},
		byName: map[string]object.Strong{"secret": target.Retain()}})
	defer s.Release()

	var got []string
	for e := range object.Edges(s.ID()) {
		assert.Equal(t, target.ID(), e.Target)
		got = append(got, e.Kind.String()+" "+e.Path)
	}
	assert.Equal(t, []string{"weak parent", "unowned list[1].item", "strong byName[…]"}, got)
}
