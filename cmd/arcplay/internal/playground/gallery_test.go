package playground

import (
	"flag"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/gallery"
	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
)

var wholeGallery = flag.Bool("gallery", false, "draw every program of the gallery")

func TestCourseLinksToTheGallery(t *testing.T) {
	course := swifttest.ReadFile(t, "../../../../examples/README.md")
	lessons := regexp.MustCompile(`(?m)^\| \d+ \| \[(.*?)\].*`).FindAllStringSubmatch(course, -1)
	linked := map[string][]string{}
	for _, lesson := range lessons {
		for _, link := range regexp.MustCompile(`#example=([\w-]+)`).FindAllStringSubmatch(lesson[0], -1) {
			linked[link[1]] = append(linked[link[1]], lesson[1])
		}
	}
	for _, p := range gallery.All() {
		assert.Contains(t, linked[p.Name], p.Topic, "the topic of %s is a lesson that links to it", p.Name)
		delete(linked, p.Name)
	}
	assert.Empty(t, linked, "links to no program")
}

func TestEveryExampleIsDrawn(t *testing.T) {
	if !*wholeGallery {
		t.Skip("runs only with -gallery")
	}
	v := open(t, "")
	for _, p := range gallery.All() {
		v.Do(`document.body.ariaBusy = true, location.hash = "example=` + p.Name + `&step=end"`)
		v.settle()
		assert.Equal(t, traceOf(t.Context(), p.Source).Output, v.Text("#output"), p.Name)
		// The step with the most objects stands for the others.
		v.stepTo(`objects.size === Math.max(...stepper.run.steps.map(step => step.objects?.length ?? 0))`)
		assert.Equal(t, browsertest.Eval[int](v.Tab, `stepper.run.objectsAt(stepper.at).size`)+1, len(v.Texts("#scene .node")), p.Name)
		assert.Empty(t, v.Overflows(), p.Name)
		assert.NotRegexp(t, `undefined|NaN|\[object`, v.Text("#details")+v.Text("#scene"), p.Name)
	}
}
