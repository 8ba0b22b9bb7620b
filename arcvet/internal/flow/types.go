package flow

import "go/types"

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return t != nil && types.Identical(t, errorType) }

func isBool(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

func isGlobal(v *types.Var) bool { return v.Pkg() == nil || v.Parent() == v.Pkg().Scope() }

// pointee returns what t points to, or nil if it is not a pointer.
func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

// valueType returns the type of an expression's first value.
func valueType(t types.Type) types.Type {
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() > 0 {
		return tuple.At(0).Type()
	} else if ok || t == nil {
		return types.Typ[types.Invalid]
	}
	return t
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// isText reports whether t, which may be nil, is a string or a byte.
func isText(t types.Type) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Info()&types.IsString != 0 || basic.Kind() == types.Byte)
}

// isEmbedded reports whether the struct outer, which may be nil, embeds inner at some depth.
func isEmbedded(outer, inner types.Type) bool {
	if outer == nil || !isStruct(outer) {
		return false
	}
	for field := range outer.Underlying().(*types.Struct).Fields() {
		if field.Embedded() && (types.Identical(field.Type(), inner) || isEmbedded(field.Type(), inner)) {
			return true
		}
	}
	return false
}

func (c *Checker) spell(t types.Type) string {
	return types.TypeString(t, types.RelativeTo(c.pass.Pkg))
}

// isAddress reports whether a t can point into an object's memory.
func isAddress(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	}
	return false
}
