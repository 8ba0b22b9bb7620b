package mark

import (
	"reflect"
	"regexp"
	"strings"
)

// importPath matches what reflect puts before a package's name in type arguments.
var importPath = regexp.MustCompile(`([\w.~%-]+/)+|·\d+`)

// ClosureName returns what reports call a type with the mark [Closure], such as
// "closure func(int) capturing {self, limit}". The type starts with its function and
// ends with its captures.
func ClosureName(t reflect.Type) string {
	call, captures := t.Field(0).Type, t.Field(t.NumField()-1).Type
	list := captures.String()
	if captures.Kind() == reflect.Struct && captures.Name() == "" {
		var names []string
		for field := range captures.Fields() {
			names = append(names, field.Name)
		}
		list = "{" + strings.Join(names, ", ") + "}"
	}
	return importPath.ReplaceAllString("closure "+call.String()+" capturing "+list, "")
}
