package install

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

const apiToken = "token-of-the-test"

type author struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

var (
	actionsBot = author{"github-actions[bot]", "Bot"}
	stranger   = author{"stranger", "User"}
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User author `json:"user"`
}

// refusal answers the next request of a method. If isCarriedOut, the request takes effect all the same.
type refusal struct {
	method, retryAfter string
	status             int
	isCarriedOut       bool
}

// api stands in for GitHub's endpoints for issue comments, for pull request 7 of team/apps.
type api struct {
	sync.Mutex
	url, head string
	caller    author
	readOnly  bool
	comments  []comment
	refusals  []refusal
	requests  int
}

func newAPI(t *testing.T) *api {
	a, mux := &api{caller: actionsBot}, http.NewServeMux()
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) {
		if a.caller.Type == "Bot" {
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		} else {
			answer(w, http.StatusOK, a.caller)
		}
	})
	mux.HandleFunc("GET /repos/team/apps/pulls/7", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, map[string]any{"head": map[string]string{"sha": a.head}})
	})
	mux.HandleFunc("GET /repos/team/apps/issues/7/comments", a.list)
	mux.HandleFunc("POST /repos/team/apps/issues/7/comments", a.write)
	mux.HandleFunc("PATCH /repos/team/apps/issues/comments/{id}", a.write)
	mux.HandleFunc("DELETE /repos/team/apps/issues/comments/{id}", a.write)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.Lock()
		defer a.Unlock()
		a.requests++
		switch {
		case r.Header.Get("Authorization") != "Bearer "+apiToken:
			refuse(w, http.StatusUnauthorized, "Bad credentials")
		case a.readOnly && r.Method != http.MethodGet:
			refuse(w, http.StatusForbidden, "Resource not accessible by integration")
		case len(a.refusals) > 0 && a.refusals[0].method == r.Method:
			next := a.refusals[0]
			if a.refusals = a.refusals[1:]; next.isCarriedOut {
				mux.ServeHTTP(httptest.NewRecorder(), r)
			}
			if next.retryAfter != "" {
				w.Header().Set("Retry-After", next.retryAfter)
			}
			refuse(w, next.status, http.StatusText(next.status))
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	a.url = server.URL
	return a
}

func (a *api) add(by author, body string) {
	id := 1
	if len(a.comments) > 0 {
		id += a.comments[len(a.comments)-1].ID
	}
	a.comments = append(a.comments, comment{id, body, by})
}

func (a *api) list(w http.ResponseWriter, r *http.Request) {
	number := func(name string, fallback int) int {
		if value, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
			return value
		}
		return fallback
	}
	size, page := min(number("per_page", 30), 100), number("page", 1)
	if page*size < len(a.comments) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, a.url, r.URL.Path, size, page+1))
	}
	answer(w, http.StatusOK, append([]comment{}, a.comments[min((page-1)*size, len(a.comments)):min(page*size, len(a.comments))]...))
}

func (a *api) write(w http.ResponseWriter, r *http.Request) {
	const longestBody = 65536
	var sent comment
	i := slices.IndexFunc(a.comments, func(c comment) bool { return strconv.Itoa(c.ID) == r.PathValue("id") })
	switch {
	case r.Method != http.MethodPost && i < 0:
		refuse(w, http.StatusNotFound, "Not Found")
	case r.Method == http.MethodDelete:
		a.comments = slices.Delete(a.comments, i, i+1)
		w.WriteHeader(http.StatusNoContent)
	case json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Body == "" || len(sent.Body) > longestBody:
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	case r.Method == http.MethodPost:
		a.add(a.caller, sent.Body)
		answer(w, http.StatusCreated, a.comments[len(a.comments)-1])
	default:
		a.comments[i].Body = sent.Body
		answer(w, http.StatusOK, a.comments[i])
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, map[string]string{"message": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		panic(err)
	}
}
