package discover

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/parallel"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/manifest"
)

// spelling is a word in a file. A piece may be joined to others with dashes.
type spelling struct {
	file, word string
	isPiece    bool
}

// escapes stands for any word, in a file whose YAML may spell one without its letters.
const escapes = ""

var (
	wordEscape = document.Pattern(`\\(?:x|u00|U000000)(?:2[d-fD-F]|3[0-9]|[4-7][0-9a-fA-F])`)
	// composers are the fields with which a kustomization makes up names.
	composers = []string{"namePrefix", "nameSuffix", "delimiter", "vars", "transformers"}
)

// vocabulary says which words some files spell. Many units read the same files.
type vocabulary struct {
	names []string
	words parallel.Memo[spelling, bool]
	// isOpaque says that they may hold a chart or a program, and composes that a kustomization among them makes up names.
	isOpaque, composes, hasEscapes bool
}

func (r *Rest) vocabularyOf(names []string) *vocabulary {
	return r.vocabularies.Get(strings.Join(names, "\x00"), func() *vocabulary {
		kustomizations := lists.Filter(names, kustomize.IsKustomization)
		return &vocabulary{
			names:      names,
			isOpaque:   r.inFiles(names, kube.FluxHelmRelease.Kind, false) || slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, "sonnet") }),
			composes:   slices.ContainsFunc(composers, func(field string) bool { return r.inFiles(kustomizations, field, false) }),
			hasEscapes: r.inFiles(names, escapes, false),
		}
	})
}

func (r *Rest) inFiles(names []string, word string, isPiece bool) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.isSpelt(spelling{name, word, isPiece}) })
}

// mayAnswer reports whether a unit's own text allows it to hold what any query asks for.
// A query that it takes must have all of its neededPieces spelt, or the index of many would lose it.
func (r *Rest) mayAnswer(m *candidate, asked *questions) bool {
	own, objects := r.vocabularyOf(m.Inputs), m.madeFrom()
	inDefinition := func(word string, isPiece bool) bool {
		return slices.ContainsFunc(objects, func(object *manifest.Object) bool {
			return hasWord(object.Text, word, isPiece) || hasWord([]byte(object.Namespace), word, isPiece)
		})
	}
	known := map[spelling]bool{}
	spells := func(word string, isPiece bool) bool {
		key := spelling{word: word, isPiece: isPiece}
		if _, isKnown := known[key]; !isKnown {
			known[key] = word == "" || own.hasEscapes || inDefinition(word, isPiece) || own.words.Get(key, func() bool { return r.inFiles(own.names, word, isPiece) })
		}
		return known[key]
	}
	isOpaque := m.HasCharts || m.Dir == "" || own.isOpaque
	composes := isOpaque || m.Delivery.Substitutes || own.composes || slices.ContainsFunc(composers, func(field string) bool { return inDefinition(field, false) })
	spellsName := func(name string) bool {
		if !composes {
			return spells(name, false)
		}
		// A prefix need not end in a dash, but nearly always does.
		pieces := piecesOf(name)
		return !slices.ContainsFunc(pieces, func(piece string) bool { return !spells(piece, true) })
	}
	// Only what is applied by hand can leave its namespace unsaid.
	usesDefault := m.definition == nil || m.definition.Object.Namespace == ""
	queries := asked.all
	if !own.hasEscapes {
		queries = asked.thatMayBeIn(m.Inputs, objects)
	}
	return slices.ContainsFunc(queries, func(q manifest.Query) bool {
		if (!usesDefault || q.Namespace != r.defaultNamespace()) && !spellsName(q.Namespace) {
			return false
		}
		return q.InCharts && isOpaque || !slices.ContainsFunc(q.Words, func(word string) bool { return !spells(word, false) }) && spellsName(kube.WithoutHash(q.Name))
	})
}

func (r *Rest) defaultNamespace() string { return cmp.Or(r.Helm.Namespace, "default") }

// piecesOf returns the runs of letters and digits in a name, less its hash.
func piecesOf(name string) []string {
	return strings.FieldsFunc(kube.WithoutHash(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (r *Rest) isSpelt(s spelling) bool {
	return r.spelt.Get(s, func() bool {
		text := r.after.textOf(s.file)
		if s.word == escapes {
			return files.HasManifestExtension(s.file) && (bytes.Contains(text, []byte("!!binary")) || hasEscape(text))
		}
		return hasWord(text, s.word, s.isPiece)
	})
}

// hasEscape tries the pattern only at each backslash, which is far quicker in a large file.
func hasEscape(text []byte) bool {
	const longest = len(`\U00000041`)
	for i := bytes.IndexByte(text, '\\'); i >= 0; i = bytes.IndexByte(text, '\\') {
		if bytes.ContainsAny(text[i:min(i+2, len(text))], "xuU") && wordEscape().Match(text[i:min(i+longest, len(text))]) {
			return true
		}
		text = text[i+1:]
	}
	return false
}

func hasWord(text []byte, word string, isPiece bool) bool {
	continues := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])) || !isPiece && text[i] == '-')
	}
	for start := 0; ; start++ {
		i := bytes.Index(text[start:], []byte(word))
		if i < 0 {
			return false
		}
		// In JSON, a line of an embedded file follows \n.
		if start += i; (!continues(start-1) || start > 1 && text[start-2] == '\\') && !continues(start+len(word)) {
			return true
		}
	}
}

// withCharts adds a query for whatever names a chart of the tree which holds a CRD that is asked for.
func (r *Rest) withCharts(queries []manifest.Query) []manifest.Query {
	asked := lists.Filter(queries, func(q manifest.Query) bool { return slices.Contains(q.Words, kube.CRD.Kind) })
	if len(asked) == 0 {
		return queries
	}
	for _, dir := range slices.Sorted(maps.Keys(r.after.charts)) {
		inputs := r.chartInputs.Get(dir, func() []string { return helm.Inputs(r.after.Tree, dir) })
		lacks := func(word string) bool { return !r.inFiles(inputs, word, false) }
		if slices.ContainsFunc(asked, func(q manifest.Query) bool { return !slices.ContainsFunc(q.Words, lacks) }) {
			queries = append(slices.Clip(queries), manifest.Query{Words: []string{kube.FluxHelmRelease.Kind, path.Base(dir)}})
		}
	}
	return queries
}
