package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyUnprintableCharactersChange(t *testing.T) {
	assert.Equal(t, `Größe[…] "'\`, String(`Größe[…] "'\`))
	assert.Equal(t, `\x1b[2J\n\u202e`+"\ufffd", String("\x1b[2J\n\u202e\xff"))
}
