// Package clients compares the kdiff binary named by $KDIFF with real kubectl and helm, and runs
// the remedies that it prints. It has only tests.
package clients
