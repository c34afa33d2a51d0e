package analyze_test

import (
	"context"
	"fmt"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/loader"
)

func ExampleCompare() {
	change, err := loader.Paths(context.Background(), "../testdata/example/old.yaml", "../testdata/example/new.yaml", loader.Options{})
	if err != nil {
		panic(err)
	}
	result, err := analyze.Compare(change, analyze.Options{Settings: analyze.Settings{KubeVersion: "1.34"}})
	if err != nil {
		panic(err)
	}
	for _, resource := range result.Resources {
		fmt.Println(resource.Impact, resource.Kind, resource.Name)
	}
	for _, finding := range result.Findings {
		fmt.Println(finding.Severity, finding.Rule)
	}
	// Output:
	// rollout StatefulSet pg
	// warning change-ignored
	// note rollout
}
