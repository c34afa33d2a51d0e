package main

import (
	"fmt"
	"go/ast"
	"path"
	"reflect"
	"strings"
)

// oldestModelled is the first release whose fields are compared.
const oldestModelled = 31

// laterFields gives the first release of each field that was added to an existing type of a
// stable API after oldestModelled. Fields are named as in core/v1.PodSpec.resources.
func laterFields() (map[string]int, error) {
	current, err := loadModule("")
	if err != nil {
		return nil, err
	}
	since := map[string]int{}
	for minor := oldestModelled; minor < current.minor; minor++ {
		past, err := loadModule(fmt.Sprintf("v0.%d.0", minor))
		if err != nil {
			return nil, err
		}
		for name, now := range current.types {
			was, existed := past.types[name]
			if version := path.Base(name.pkg); !existed || strings.Contains(version, "alpha") || strings.Contains(version, "beta") {
				continue
			}
			had := was.fieldNames()
			for field := range now.fieldNames() {
				if !had[field] {
					since[strings.TrimPrefix(name.pkg, apiModule+"/")+"."+name.name+"."+field] = minor + 1
				}
			}
		}
	}
	return since, nil
}

// fieldNames returns the JSON names of a struct's own fields.
func (d declaration) fieldNames() map[string]bool {
	names := map[string]bool{}
	if structure, ok := d.spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			if field.Tag == nil {
				continue
			}
			if name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ","); name != "" {
				names[name] = true
			}
		}
	}
	return names
}
