// Package install puts kdiff to use in each way that the docs describe: from a clone, from an
// archive, through pre-commit and through the action. It has only tests.
package install
