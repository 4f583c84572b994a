package api_test

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

// declarations writes what a package exports as Go.
func declarations(t *testing.T, p *types.Package) string {
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == p {
			return ""
		}
		if strings.Contains(other.Path(), "/internal/") {
			t.Errorf("a public name has a type of %s", other.Path())
		}
		imports[fmt.Sprintf("import %q\n", other.Path())] = true
		return other.Name()
	}
	var body strings.Builder
	for _, name := range p.Scope().Names() {
		if object := p.Scope().Lookup(name); object.Exported() {
			body.WriteString(declaration(object, qualify) + "\n")
		}
	}
	source, err := format.Source(fmt.Appendf(nil, "package %s\n\n%s\n%s", p.Name(), strings.Join(slices.Sorted(maps.Keys(imports)), ""), &body))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func declaration(object types.Object, qualify types.Qualifier) string {
	if constant, isConstant := object.(*types.Const); isConstant {
		typeName := types.TypeString(constant.Type(), qualify)
		if strings.HasPrefix(typeName, "untyped") {
			return fmt.Sprintf("const %s = %s", constant.Name(), constant.Val())
		}
		return fmt.Sprintf("const %s %s = %s", constant.Name(), typeName, constant.Val())
	}
	named, isNamed := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return types.ObjectString(object, qualify)
	}
	var text string
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		text = "type " + object.Name() + " struct {\n"
		for field := range fields.Fields() {
			if field.Exported() {
				text += field.Name() + " " + types.TypeString(field.Type(), qualify) + "\n"
			} else if !types.Comparable(field.Type()) {
				text += "_ func()\n"
			}
		}
		text += "}"
	} else {
		text = types.ObjectString(object, qualify)
	}
	for method := range named.Methods() {
		// A private method that takes and gives nothing is how a type joins a sealed interface.
		if signature := types.TypeString(method.Type(), qualify); method.Exported() || signature == "func()" {
			text += fmt.Sprintf("\nfunc (%s) %s%s", types.TypeString(method.Signature().Recv().Type(), qualify), method.Name(), strings.TrimPrefix(signature, "func"))
		}
	}
	return text
}
