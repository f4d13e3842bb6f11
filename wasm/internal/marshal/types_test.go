package marshal

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/gfxc/gfxc/core"
)

// TestTypeScriptDeclaresEveryField keeps the types that JavaScript is promised in step with core's.
func TestTypeScriptDeclaresEveryField(t *testing.T) {
	var declarations []byte
	for _, name := range []string{"../../api.d.ts", "../../protocol.ts"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		declarations = append(declarations, text...)
	}
	var check func(reflect.Type)
	check = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice:
			check(typ.Elem())
		case reflect.Struct:
			for _, field := range fieldsOf(typ) {
				pattern := `\b` + field.name + `:`
				if field.omitEmpty {
					pattern = `\b` + field.name + `\?:`
				}
				if !regexp.MustCompile(pattern).Match(declarations) {
					t.Errorf("nothing in api.d.ts or protocol.ts matches %s, of %s", pattern, typ)
				}
				check(typ.Field(field.index).Type)
			}
		}
	}
	for _, result := range []any{core.Result{}, core.RunResult{}, core.Target{}, core.Description{}, core.OccupancyReport{}, core.WaveState{}} {
		check(reflect.TypeOf(result))
	}
}
