package cow_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

func Example() {
	a := cow.NewArray(1, 2, 3)
	defer a.Release()
	b := a.Copy()
	defer b.Release()
	fmt.Println(a, b, "shared:", a.ID() == b.ID())

	b.Append(4)
	fmt.Println(a, b, "shared:", a.ID() == b.ID())
	// Output:
	// [1 2 3] [1 2 3] shared: true
	// [1 2 3] [1 2 3 4] shared: false
}

type Page struct{ number int }

func (p *Page) Deinit() { fmt.Println("page", p.number, "goes") }

// A slice keeps the indices of its array, and every element in it.
func ExampleArray_Slice() {
	pages := cow.NewArray(refs.New(Page{0}), refs.New(Page{1}), refs.New(Page{2}))
	last := pages.Slice(2, 3)
	pages.Release()
	fmt.Println("the slice starts at", last.Start())

	kept := last.Clone()
	defer kept.Release()
	last.Release()
	fmt.Println("pages kept:", kept.Len())
	// Output:
	// the slice starts at 2
	// page 0 goes
	// page 1 goes
	// pages kept: 1
	// page 2 goes
}

// Update checks for sharing once, so the loop runs at the speed of a Go slice.
func ExampleArray_Update() {
	prices := cow.NewArray(10, 20, 30)
	defer prices.Release()
	before := prices.Copy()
	defer before.Release()

	prices.Update(func(all []int) {
		for i := range all {
			all[i] *= 2
		}
	})
	fmt.Println(before, prices)
	// Output: [10 20 30] [20 40 60]
}

// A Box lets a type contain itself. A change copies only the boxes on the way to it.
func ExampleBox() {
	type List struct {
		Head int
		Tail cow.Box[List]
	}
	a := cow.NewBox(List{1, cow.NewBox(List{Head: 2})})
	defer a.Release()
	b := a.Copy()
	defer b.Release()

	b.Mutable().Head = 9
	fmt.Println(a, b, "one tail:", a.Get().Tail.ID() == b.Get().Tail.ID())
	// Output: {1 {2 <nil>}} {9 {2 <nil>}} one tail: true
}

func ExampleDictionary() {
	var byLength cow.Dictionary[int, cow.Array[string]]
	defer byLength.Release()
	for _, word := range []string{"weak", "strong", "copy"} {
		byLength.Mutable(len(word)).Append(word)
	}
	fmt.Println(byLength)
	// Output: map[4:[weak copy] 6:[strong]]
}

func ExampleSet() {
	odd, prime := cow.NewSet(1, 3, 5), cow.NewSet(2, 3, 5)
	defer odd.Release()
	defer prime.Release()
	both := odd.Intersection(prime)
	defer both.Release()
	fmt.Println(both, both.Contains(2))
	// Output: [3 5] false
}

func ExampleString() {
	s := cow.NewString("fifteen bytes..")
	defer s.Release()
	fmt.Println(s.Len(), "in place:", s.IsSmall())
	s.Append("!")
	fmt.Println(s.Len(), "in place:", s.IsSmall())
	// Output:
	// 15 in place: true
	// 16 in place: false
}

// The same code fills a String of either form.
func ExampleString_StoreBytes() {
	for _, data := range []string{"Go", "and Swift"} {
		var s cow.String
		s.StoreBytes(hex.EncodedLen(len(data)), func(text []byte) { hex.Encode(text, []byte(data)) })
		fmt.Println(s, "in place:", s.IsSmall())
		s.Release()
	}
	// Output:
	// 476f in place: true
	// 616e64205377696674 in place: false
}

func Example_json() {
	var post struct {
		Title cow.String
		Tags  cow.Array[cow.String]
	}
	if err := json.Unmarshal([]byte(`{"Title": "Zombies", "Tags": ["swift", "go"]}`), &post); err != nil {
		log.Fatal(err)
	}
	defer refs.Destroy(&post)
	fmt.Printf("%q %q\n", post.Title, post.Tags)
	// Output: "Zombies" ["swift" "go"]
}
