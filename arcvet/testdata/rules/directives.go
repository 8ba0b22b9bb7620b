package rules

func onTheLine() {
	fresh() //arcvet:ignore leaks on purpose
	fresh() // want `is owned`
}

func onTheStatement() {
	//arcvet:ignore leaks on purpose
	if flip() {
		fresh()
	}
	fresh() // want `is owned`
}

func atTheOtherEnd() {
	h := fresh() //arcvet:ignore leaks on purpose
	if flip() {
		return
	}
	h.Release()
}

// onTheFunction has a comment of its own.
//
//arcvet:ignore leaks on purpose
func onTheFunction() {
	fresh()
}

func malformed() {
	fresh() //arcvet:ignore // want `is owned` `needs a reason`
	//arcvet:skip this // want `unknown directive`
}
