package loader_test

import (
	"context"
	"fmt"

	"github.com/kdiff/kdiff/loader"
)

func ExamplePaths() {
	change, err := loader.Paths(context.Background(), "../testdata/example/old.yaml", "../testdata/example/new.yaml", loader.Options{})
	if err != nil {
		panic(err)
	}
	for _, object := range change.Targets[0].New {
		fmt.Println(object.Kind, object.Name, "at line", object.Source.Locate(nil).Line)
	}
	// Output:
	// Service pg at line 1
	// StatefulSet pg at line 15
}
