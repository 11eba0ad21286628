package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// goPackage is what one API group's source declares.
type goPackage struct {
	apiVersion string
	types      map[string]declaration
	// constants holds the values of each named type, and imports the group behind each import's name.
	constants map[string][]string
	imports   map[string]string
}

// computed stands for a constant that is no literal. Its type is taken for free text.
const computed = "?"

type declaration struct {
	expression ast.Expr
	markers    markers
}

// isStoredKind leaves out the kinds that are only requests, such as TokenReview.
func (d declaration) isStoredKind() bool {
	return d.markers.has("genclient") && !d.markers.has("genclient:noVerbs") && d.markers.value("genclient:onlyVerbs") == ""
}

// markers are the comment lines that start with a plus.
type markers []string

func markersOf(comments ...*ast.CommentGroup) (found markers) {
	for _, comment := range comments {
		for line := range strings.Lines(comment.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				found = append(found, marker)
			}
		}
	}
	return found
}

func (m markers) has(marker string) bool { return slices.Contains(m, marker) }

func (m markers) value(name string) string {
	for _, marker := range m {
		if value, ok := strings.CutPrefix(marker, name+"="); ok {
			return value
		}
	}
	return ""
}

// parsePackage returns nil for a folder that holds no types.
func parsePackage(folder string) *goPackage {
	names, _ := filepath.Glob(filepath.Join(folder, "types*.go"))
	if names == nil {
		return nil
	}
	p := &goPackage{types: map[string]declaration{}, constants: map[string][]string{}, imports: map[string]string{}}
	for _, name := range append(names, filepath.Join(folder, "register.go")) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		check(err)
		p.read(file)
	}
	p.apiVersion = path.Join(p.apiVersion, filepath.Base(folder))
	return p
}

func (p *goPackage) read(file *ast.File) {
	for _, imported := range file.Imports {
		target, _ := strconv.Unquote(imported.Path.Value)
		name := path.Base(target)
		if imported.Name != nil {
			name = imported.Name.Name
		}
		p.imports[name] = path.Base(strings.TrimSuffix(target, "/v1"))
	}
	previous := file.Name.End()
	for _, declared := range file.Decls {
		// A type's markers may stand apart from its comment, anywhere after the declaration before it.
		above := slices.DeleteFunc(slices.Clone(file.Comments), func(c *ast.CommentGroup) bool { return c.Pos() < previous || c.Pos() > declared.Pos() })
		previous = declared.End()
		general, ok := declared.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range general.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				p.types[spec.Name.Name] = declaration{spec.Type, markersOf(above...)}
			case *ast.ValueSpec:
				p.readConstant(spec)
			}
		}
	}
}

func (p *goPackage) readConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	named, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		named, value = conversion.Fun, conversion.Args[0]
	}
	text := computed
	if literal, ok := value.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	if name, ok := named.(*ast.Ident); ok && text != "" {
		p.constants[name.Name] = append(p.constants[name.Name], text)
	} else if spec.Names[0].Name == "GroupName" {
		p.apiVersion = text
	}
}

// resolve returns the group and name of a type that this package's source refers to.
func (p *goPackage) resolve(group string, expression ast.Expr) (string, string) {
	if selector, ok := expression.(*ast.SelectorExpr); ok {
		return p.imports[selector.X.(*ast.Ident).Name], selector.Sel.Name
	}
	return group, expression.(*ast.Ident).Name
}
