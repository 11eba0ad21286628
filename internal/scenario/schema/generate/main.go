// Command generate writes types.txt from the source of k8s.io/api, at the version of k8s.io/apimachinery in go.mod.
//
// It reads the source and not the compiled types, as merge keys and enumerations are only in comments.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

type module struct{ Version, Dir string }

func main() {
	machinery := download("k8s.io/apimachinery")
	api := download("k8s.io/api@" + machinery.Version)
	t := table{packages: map[string]*goPackage{"meta": parsePackage(filepath.Join(machinery.Dir, "pkg/apis/meta/v1"))}, entries: map[string]string{}}
	groups, _ := os.ReadDir(api.Dir)
	for _, group := range groups {
		for _, version := range []string{"v1", "v2"} {
			// The later stable version is the one that a server prefers.
			if p := parsePackage(filepath.Join(api.Dir, group.Name(), version)); p != nil {
				t.packages[group.Name()] = p
			}
		}
	}
	for group, p := range t.packages {
		for name, declared := range p.types {
			if declared.isStoredKind() {
				t.describe(group, name)
			}
		}
	}
	text := "# The kinds of k8s.io/api " + api.Version + ". Written by go generate; types.go explains the form.\n"
	for _, name := range slices.Sorted(maps.Keys(t.entries)) {
		text += t.entries[name]
	}
	check(os.WriteFile("types.txt", []byte(text), 0o600))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func download(path string) (m module) {
	output, err := exec.Command("go", "mod", "download", "-json", path).Output()
	check(err)
	check(json.Unmarshal(output, &m))
	return m
}

// table gathers the entries of the structs and enumerations that the kinds lead to.
type table struct {
	packages map[string]*goPackage
	entries  map[string]string
}

// scalars are the types that have a JSON form of their own.
var scalars = map[string]string{
	"resource.Quantity": "quantity", "intstr.IntOrString": "intOrString", "types.UID": "string", "runtime.RawExtension": "any",
	"meta.Time": "time", "meta.MicroTime": "time", "meta.Duration": "string", "meta.FieldsV1": "any",
}

// describe returns how the table spells a named type, and gives it an entry if it needs one.
func (t *table) describe(group, name string) string {
	full := group + "." + name
	if scalar, ok := scalars[full]; ok {
		return scalar
	}
	if _, known := t.entries[full]; known {
		return full
	}
	p := t.packages[group]
	declared := p.types[name]
	structure, isStruct := declared.expression.(*ast.StructType)
	switch {
	case isStruct:
		head := full
		if declared.isStoredKind() {
			head += " kind=" + p.apiVersion
		}
		if declared.markers.has("structType=atomic") {
			head += " atomic"
		}
		t.entries[full] = ""
		t.entries[full] = head + "\n" + t.fields(group, structure, declared.isStoredKind())
	case declared.markers.has("enum") && !slices.Contains(p.constants[name], computed):
		values := slices.Compact(slices.Sorted(slices.Values(p.constants[name])))
		t.entries[full] = full + " values=" + strings.Join(values, ",") + "\n"
	default:
		return t.spell(group, declared.expression)
	}
	return full
}

func (t *table) spell(group string, expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return "*" + t.spell(group, e.X)
	case *ast.MapType:
		return "map:" + t.spell(group, e.Value)
	case *ast.ArrayType:
		return strings.Replace("list:"+t.spell(group, e.Elt), "list:byte", "string", 1)
	case *ast.Ident:
		if !e.IsExported() {
			return e.Name
		}
	}
	return t.describe(t.packages[group].resolve(group, expression))
}

func (t *table) fields(group string, structure *ast.StructType, ofKind bool) (lines string) {
	for _, field := range structure.Fields.List {
		tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
		name, options, _ := strings.Cut(tag.Get("json"), ",")
		switch {
		case name == "":
			innerGroup, inner := t.packages[group].resolve(group, field.Type)
			lines += t.fields(innerGroup, t.packages[innerGroup].types[inner].expression.(*ast.StructType), false)
		case name == "status" && ofKind:
			lines += "\tstatus any\n"
		default:
			words := append([]string{name, t.spell(group, field.Type)}, flagsOf(options, tag, markersOf(field.Doc))...)
			lines += fmt.Sprintf("\t%s\n", strings.Join(words, " "))
		}
	}
	return lines
}

func flagsOf(options string, tag reflect.StructTag, given markers) (flags []string) {
	if options != "omitempty" {
		flags = append(flags, "always")
	}
	if key := tag.Get("patchMergeKey"); key != "" {
		flags = append(flags, "key="+key)
	} else if key := given.value("listMapKey"); key != "" {
		flags = append(flags, "serverKey="+key)
	}
	if strings.Contains(tag.Get("patchStrategy"), "retainKeys") {
		flags = append(flags, "retainKeys")
	}
	if given.has("mapType=atomic") || given.has("structType=atomic") {
		flags = append(flags, "atomic")
	}
	return flags
}
