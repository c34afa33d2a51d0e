package parallel

import "testing"

func TestRecentKeepsWhatIsUsedInTurn(t *testing.T) {
	var recent Recent[int, int]
	computed := 0
	for _, keys := range []int{20, 20, 1000} {
		for key := range keys {
			if got := recent.Get(key<<12, func() int { computed++; return key }); got != key {
				t.Fatalf("got %d for %d", got, key)
			}
		}
	}
	if recent.Get(0, func() int { return -1 }); computed != 1000 || recent.Get(0, nil) != -1 {
		t.Errorf("%d values were computed, or the oldest was kept", computed)
	}
}
