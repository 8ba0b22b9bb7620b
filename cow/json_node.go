package cow

import (
	"bytes"
	"encoding/json"
)

// A node is one JSON value in a text.
type node struct {
	key      []byte // with its quotes, for a member of an object
	text     []byte
	children []*node
	isSplit  bool // children is filled in, all the way down
}

func (n *node) isNull() bool { return string(n.text) == "null" }

func (n *node) startsWith(c byte) bool { return len(n.text) > 0 && n.text[0] == c }

// split finds the children of n and of all below it, in one pass.
func (n *node) split() error {
	if n.isSplit {
		return nil
	}
	if !json.Valid(n.text) { // which also limits the depth
		return json.Unmarshal(n.text, new(json.RawMessage))
	}
	s := splitter{text: n.text, tokens: json.NewDecoder(bytes.NewReader(n.text))}
	s.tokens.UseNumber() // so that no number is out of range
	n.children, n.isSplit = s.value().children, true
	return s.err
}

type splitter struct {
	text   []byte
	tokens *json.Decoder
	err    error
}

// token reads one token, and returns where it starts and ends.
func (s *splitter) token() (start, end int) {
	start = len(s.text) - len(bytes.TrimLeft(s.text[s.tokens.InputOffset():], ",: \t\r\n"))
	if _, err := s.tokens.Token(); err != nil {
		s.err = err
		return 0, 0
	}
	return start, int(s.tokens.InputOffset())
}

func (s *splitter) value() *node {
	n := &node{isSplit: true}
	start, end := s.token()
	if open := s.text[start]; open == '[' || open == '{' {
		for s.err == nil && s.tokens.More() {
			var keyStart, keyEnd int
			if open == '{' {
				keyStart, keyEnd = s.token()
			}
			child := s.value()
			child.key = s.text[keyStart:keyEnd]
			n.children = append(n.children, child)
		}
		_, end = s.token()
	}
	n.text = s.text[start:max(start, end)]
	return n
}

// objectOf returns the text of an object with the keys of members, and other values.
func objectOf(members []*node, value func(i int) []byte) []byte {
	text := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, m.key...), ':'), value(i)...)
	}
	return append(text, '}')
}
