package rules

import "github.com/swiftarc/swiftarc/refs"

func filledAndEmptied(n int) {
	var list []handle
	byIndex := make([]handle, n)
	byKey := map[int]handle{}
	for i := range n {
		list = append(list, fresh())
		byIndex[i] = fresh()
		byKey[i] = fresh()
	}
	for i := 0; i < n; i++ {
		list[i].Release()
	}
	for _, h := range byKey {
		h.Release()
	}
	refs.Destroy(&byIndex)
}

func filledOnly(n int) {
	var list []handle
	for range n {
		list = append(list, fresh()) // want `the result of fresh\(…?\) is never released`
	}
	for _, h := range list {
		look(h)
	}
}

func failsHalfway(n int) ([]handle, error) {
	var list []handle
	for range n {
		h, err := open(flip())
		if err != nil {
			return nil, err // want `h, acquired at line \d+, is not released before this return`
		}
		list = append(list, h)
	}
	return list, nil
}

func listOfBorrows(n *node) {
	a := fresh()
	for _, h := range []handle{a, n.next} {
		look(h)
	}
	a.Release()
}

func listWithoutRetain() {
	a := fresh()
	list := []handle{a}
	refs.Destroy(&list)
	a.Release() // want `already released`
}

func elementWithoutRetain() {
	list := []handle{fresh()}
	first := list[0]
	first.Release()
	refs.Destroy(&list) // want `the elements of list are released, but one was already released through a copy`
}

func someElements(n int) {
	list := make([]handle, n)
	for i := range list {
		list[i] = fresh()
	}
	for i := range list {
		if i%2 == 0 {
			list[i].Release()
		}
	}
	for i := range list {
		list[i].Release()
	}
}

func scoped() {
	var kept, lost refs.Scope
	defer kept.Release()
	look(*refs.Hold(&kept, fresh()))
	refs.Hold(&lost, fresh()) // want `lost is never released`
}
