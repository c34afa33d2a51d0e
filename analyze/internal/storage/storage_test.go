package storage

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func TestResizeNeedsBothSizes(t *testing.T) {
	var sized, unsized corev1.PersistentVolumeClaim
	sized.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	if _, _, direction := Resize(&unsized, &sized); direction != 0 {
		t.Errorf("a claim of unknown size counts as resized, by %d", direction)
	}
}
