package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
)

const apiModule = "k8s.io/api"

type typeName struct{ pkg, name string }

// declaration is a type as its source declares it, since markers live in comments.
type declaration struct {
	spec *ast.TypeSpec
	// comments are all those between the previous declaration and this one.
	comments []*ast.CommentGroup
}

type module struct {
	minor int
	types map[typeName]declaration
}

// loadModule parses the types of k8s.io/api at a version, or as go.mod has it if that is empty.
func loadModule(version string) (*module, error) {
	query := apiModule
	if version != "" {
		query += "@" + version
	}
	answer, err := exec.Command("go", "mod", "download", "-json", query).Output()
	if err != nil {
		return nil, fmt.Errorf("downloading %s: %w\n%s", query, err, answer)
	}
	var download struct{ Dir, Version string }
	if err := json.Unmarshal(answer, &download); err != nil {
		return nil, err
	}
	files, err := filepath.Glob(filepath.Join(download.Dir, "*", "v*", "*types*.go"))
	if err != nil {
		return nil, err
	}
	loaded := &module{types: map[typeName]declaration{}}
	if _, err := fmt.Sscanf(download.Version, "v0.%d", &loaded.minor); err != nil {
		return nil, err
	}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		folder := filepath.Dir(name)
		loaded.add(path.Join(apiModule, filepath.Base(filepath.Dir(folder)), filepath.Base(folder)), file)
	}
	return loaded, nil
}

func (m *module) add(pkg string, file *ast.File) {
	previous := file.Name.End()
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.TYPE {
			var comments []*ast.CommentGroup
			for _, group := range file.Comments {
				if group.Pos() > previous && group.End() < decl.Pos() {
					comments = append(comments, group)
				}
			}
			for _, spec := range general.Specs {
				spec := spec.(*ast.TypeSpec)
				m.types[typeName{pkg, spec.Name.Name}] = declaration{spec, comments}
			}
		}
		previous = decl.End()
	}
}
