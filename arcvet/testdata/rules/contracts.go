package rules

type packet struct{ payload handle }

func deliver(handler func(handle)) {
	h := fresh()
	defer h.Release()
	handler(h)
}

func callbacks(later chan *packet) {
	deliver(func(h handle) { look(h) })
	deliver(func(h handle) { later <- &packet{h.Retain()} })
	deliver(func(h handle) { later <- &packet{h} }) // want `keeps or releases h, which as the callback of deliver it only borrows`
	deliver(consume)                                // want `consume keeps or releases h`
}

type inbox interface {
	show(h handle)
	accept(h handle) //arcvet:consumes h // want accept:`has a contract`
	latest() handle  //arcvet:borrowed // want latest:`has a contract`
}

type (
	tidy   struct{ last handle }
	sloppy struct{ last handle }
)

func (t *tidy) show(h handle)   { t.last.Set(h.Retain()) }
func (t *tidy) accept(h handle) { t.last.Set(h) }
func (t *tidy) latest() handle  { return t.last }

func (s *sloppy) show(h handle)   { s.last.Set(h) }  // want `show keeps or releases h, which as inbox.show it only borrows`
func (s *sloppy) accept(h handle) { look(h) }        // want `h is consumed, by the function's contract, but it is not released`
func (s *sloppy) latest() handle  { return fresh() } // want `is owned, and is dropped`

func callsByContract(in inbox) {
	h := fresh()
	in.show(h)
	in.accept(h)
	h.Release() // want `already consumed by accept`
	look(in.latest())
	consume(in.latest()) // want `is borrowed`
}

//arcvet:consumes g // want `has no parameter of that name`
func misnamed(h handle) {}
