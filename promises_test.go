package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["shape"] = checkShape }

// keepsPromise compares facts with a file of those that were released. -update adds the new ones and removes none.
func keepsPromise(path string, facts []string) error {
	stored, _ := os.ReadFile(path)
	released := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(released, facts); len(gone) > 0 {
		return fmt.Errorf("%s promises what is now gone:\n%s", path, strings.Join(gone, "\n"))
	}
	if *update {
		return os.WriteFile(path, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(facts))), "\n")+"\n"), 0o644)
	}
	if added := without(facts, released); len(added) > 0 {
		return fmt.Errorf("%s lacks these; run with -update to promise them:\n%s", path, strings.Join(added, "\n"))
	}
	return nil
}

func without(list, others []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(others, item) })
}

// checkShape holds the last command's JSON to the fields and types in testdata/release/json: shape NAME.
func checkShape(ts *testscript.TestScript, _ bool, args []string) {
	var fields []string
	for decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))); decoder.More(); {
		var value json.RawMessage
		ts.Check(decoder.Decode(&value))
		fields = append(fields, shapeOf("$", value)...)
	}
	ts.Check(keepsPromise(filepath.Join(ts.Getenv("TESTDATA"), "release", "json", args[0]+".txt"), fields))
}

func shapeOf(path string, value json.RawMessage) []string {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	kind := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}[value[0]]
	if kind == "" {
		kind = "number"
	}
	fields := []string{path + " " + kind}
	if json.Unmarshal(value, &list) != nil {
		_ = json.Unmarshal(value, &object) // a scalar is neither
	}
	for _, item := range list {
		fields = append(fields, shapeOf(path+"[]", item)...)
	}
	for key, member := range object {
		fields = append(fields, shapeOf(path+"."+key, member)...)
	}
	return fields
}

func TestExportedAPI(t *testing.T) {
	for _, pkg := range []string{"git", "hook", "redact", "settings"} {
		var api []string
		sources, _ := filepath.Glob(filepath.Join(pkg, "*.go"))
		for _, source := range slices.DeleteFunc(sources, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			api = append(api, declarationsOf(file)...)
		}
		if err := keepsPromise(filepath.Join("testdata", "release", "api", pkg+".txt"), api); err != nil {
			t.Error(err)
		}
	}
}

func declarationsOf(file *ast.File) (api []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			name := node.Name.Name
			if node.Recv != nil {
				name = strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") + "." + name
			}
			if token.IsExported(name) {
				api = append(api, strings.TrimSuffix(name+typesOf(node.Type.Params)+" "+typesOf(node.Type.Results), " ()"))
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				api = append(api, name.Name)
			}
		case *ast.TypeSpec:
			structure, ok := node.Type.(*ast.StructType)
			if !ok {
				api = append(api, node.Name.Name+" "+types.ExprString(node.Type))
				break
			}
			api = append(api, node.Name.Name+" struct")
			for _, field := range structure.Fields.List {
				if len(field.Names) == 0 {
					api = append(api, node.Name.Name+" embeds "+types.ExprString(field.Type))
				}
				for _, name := range field.Names {
					api = append(api, node.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
				}
			}
		default:
			return true
		}
		return false
	})
	return api
}

// typesOf leaves out the names of parameters, which no caller depends on.
func typesOf(list *ast.FieldList) string {
	var each []string
	for i := 0; list != nil && i < len(list.List); i++ {
		each = append(each, slices.Repeat([]string{types.ExprString(list.List[i].Type)}, max(1, len(list.List[i].Names)))...)
	}
	return "(" + strings.Join(each, ", ") + ")"
}
