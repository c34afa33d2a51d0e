package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
)

// Stored returns what etcd holds under /registry/, by key, in the server's encoding.
func (c *Cluster) Stored() (map[string][]byte, error) {
	query, err := json.Marshal(map[string][]byte{"key": []byte("/registry/"), "range_end": []byte("/registry0")})
	if err != nil {
		return nil, err
	}
	response, err := http.Post(c.etcdURL+"/v3/kv/range", "application/json", bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // The body is only read.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("etcd answered %s", response.Status)
	}
	var answer struct{ Kvs []struct{ Key, Value []byte } }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return nil, err
	}
	stored := map[string][]byte{}
	for _, entry := range answer.Kvs {
		stored[string(entry.Key)] = entry.Value
	}
	return stored, nil
}
