package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/cow"
)

// An Expr is a number or an operation. Go has no enum with payloads, so the tag and
// each case's payload are fields side by side, and a Box does the work of indirect.
type Expr struct {
	operator rune // '+', '*', or 0 for a number
	number   int
	operands cow.Box[operands]
}

type operands struct{ left, right Expr }

func Number(n int) Expr { return Expr{number: n} }

// Add consumes left and right.
func Add(left, right Expr) Expr {
	return Expr{operator: '+', operands: cow.NewBox(operands{left, right})}
}

// Multiply consumes left and right.
func Multiply(left, right Expr) Expr {
	return Expr{operator: '*', operands: cow.NewBox(operands{left, right})}
}

func (e Expr) Value() int {
	switch o := e.operands.Get(); e.operator {
	case '+':
		return o.left.Value() + o.right.Value()
	case '*':
		return o.left.Value() * o.right.Value()
	}
	return e.number
}

func (e Expr) String() string {
	if e.operator == 0 {
		return fmt.Sprint(e.number)
	}
	o := e.operands.Get()
	return fmt.Sprintf("(%v %c %v)", o.left, e.operator, o.right)
}
