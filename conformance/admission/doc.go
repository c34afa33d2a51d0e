// Package admission compares the rules about admission, access and eviction with a real API server, on generated
// changes. It has only tests.
//
// Each family of cases has a generator and an oracle. The oracle sets up both states of a case on the server, and
// works out the expected findings from the server's answers alone.
//
// Where the rules can be read either way, a case is left out and counted, or its severity is left open.
//
// To judge other cases, and to keep each disagreement as a file:
//
//	go test ./admission -v -timeout 60m -seed 7 -cases 1000 -examples FOLDER
//
// To rewrite the cases that the analysis replays without a server:
//
//	go test ./admission -cases 300 -record
package admission
