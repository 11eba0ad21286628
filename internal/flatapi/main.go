// Flatapi prints the public API of the module in the working directory as the source of one package, for apidiff.
//
// apidiff compares a package at a time, and knows a type of any other package only by its name. It so misses a change
// behind an alias, and takes a moved type for a new one. Here reports.Read becomes Reports_Read, and each type that
// can be reached is declared beside it, unexported, so that apidiff matches old and new types by their use.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

const module = "github.com/karmasim/karmasim/"

var (
	private = regexp.MustCompile(`^cmd/|\binternal\b`)
	// ownType matches the name of one of our types as go/types prints it.
	ownType = regexp.MustCompile(regexp.QuoteMeta(module) + `([\w/]+)\.(\w+)`)
)

type flattener struct {
	importer types.Importer
	// written holds the imports and types that the source has.
	written       map[string]bool
	imports, body strings.Builder
}

func main() {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}", "./...")
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	var folders []string
	files := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "\t")
		files[path] = file
		if folder, ours := strings.CutPrefix(path, module); ours && !private.MatchString(folder) {
			folders = append(folders, folder)
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }
	f := flattener{importer: importer.ForCompiler(token.NewFileSet(), "gc", open), written: map[string]bool{}}
	for _, folder := range folders {
		scope := f.scope(folder)
		for _, name := range scope.Names() {
			if token.IsExported(name) {
				f.export(strings.ToUpper(folder[:1])+flatName(folder[1:], name), scope.Lookup(name))
			}
		}
	}
	fmt.Print("package flat\n", f.imports.String(), f.body.String())
}

func (f *flattener) scope(folder string) *types.Scope {
	imported, err := f.importer.Import(module + folder)
	if err != nil {
		log.Fatal(err)
	}
	return imported.Scope()
}

func flatName(folder, name string) string { return strings.ReplaceAll(folder, "/", "_") + "_" + name }

func (f *flattener) declare(parts ...string) { f.body.WriteString(strings.Join(parts, " ") + "\n") }

func (f *flattener) export(name string, object types.Object) {
	spelt := f.spell(object.Type())
	switch object := object.(type) {
	case *types.Func:
		f.declare("func", name, strings.TrimPrefix(spelt, "func"), "{ panic(0) }")
	case *types.Const:
		f.declare("const", name, regexp.MustCompile(`^untyped .*`).ReplaceAllString(spelt, ""), "=", object.Val().ExactString())
	case *types.Var:
		f.declare("var", name, spelt)
	case *types.TypeName:
		if strings.Contains(spelt, "[") {
			// Of a generic type only the name is kept here. Its shape is compared where it is used.
			f.declare("const", name, "= 0")
		} else {
			f.declare("type", name, "=", spelt)
		}
	}
}

// spell gives a type as the flat package has it, and declares all that it mentions.
func (f *flattener) spell(t types.Type) string {
	// The compiler calls some nameless results #rv1 and so on.
	spelt := strings.ReplaceAll(types.TypeString(t, f.qualify), "#rv", "_rv")
	return ownType.ReplaceAllStringFunc(spelt, func(qualified string) string {
		parts := ownType.FindStringSubmatch(qualified)
		if !f.written[qualified] {
			f.written[qualified] = true
			f.declareType(f.scope(parts[1]).Lookup(parts[2]).Type())
		}
		return flatName(parts[1], parts[2])
	})
}

func (f *flattener) qualify(p *types.Package) string {
	if strings.HasPrefix(p.Path(), module) {
		return p.Path()
	}
	if !f.written[p.Path()] {
		f.written[p.Path()] = true
		fmt.Fprintf(&f.imports, "import %q\n", p.Path())
	}
	return p.Name()
}

func (f *flattener) declareType(t types.Type) {
	named, defined := t.(*types.Named)
	if !defined {
		f.declare("type", f.spell(t), "=", f.spell(types.Unalias(t)))
		return
	}
	underlying := f.spell(named.Underlying())
	if fields, ok := named.Underlying().(*types.Struct); ok {
		// An embedded field is renamed with its type, so it is repeated under the name that users write.
		for field := range fields.Fields() {
			if field.Embedded() && field.Exported() && ownType.MatchString(field.Type().String()) {
				underlying = strings.TrimSuffix(underlying, "}") + "; " + field.Name() + " " + f.spell(field.Type()) + "}"
			}
		}
	}
	f.declare("type", f.spell(named), underlying)
	for method := range named.Methods() {
		receiver, signature := f.spell(method.Signature().Recv().Type()), f.spell(method.Type())
		f.declare("func (", receiver, ")", method.Name(), strings.TrimPrefix(signature, "func"), "{ panic(0) }")
	}
}
