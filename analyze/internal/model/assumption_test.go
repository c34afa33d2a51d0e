package model_test

import (
	"strings"
	"testing"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/analyze/internal/fixture"
)

func TestGeneratedNameIsAnAssumption(t *testing.T) {
	job := fixture.Edited(fixture.Job, "name: migrate", "generateName: migrate-")
	result := fixture.Compare(t, fixture.Load(t, "", job), analyze.Options{})
	if len(result.Resources) != 1 || !strings.Contains(result.Resources[0].Assumption, "generateName") {
		t.Error(fixture.JSON(result.Resources))
	}
}

// A variable cannot be stored in a number, so neither stored object shows it.
func TestChangedVariableIsListedAsAChange(t *testing.T) {
	with := func(name string) string {
		return fixture.Edited(fixture.Deployment, "replicas: 2", "replicas: ${"+name+"}")
	}
	result := fixture.Compare(t, fixture.Load(t, with("FEW"), with("MANY")), analyze.Options{})
	if changes := result.Resources[0].Changes; len(changes) != 1 || changes[0].Path != "spec.replicas" || changes[0].New != "${MANY}" {
		t.Error(fixture.JSON(result.Resources))
	}
}
