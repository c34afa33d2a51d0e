// Package pods checks restarts and endpoints against a real kube-controller-manager. It has only tests.
package pods
